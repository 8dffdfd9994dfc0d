# SPDX-License-Identifier: GPL-2.0-or-later
"""Source files, with the instructions that each line ran and the GC cost that it caused."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ..errors import UserError
from ..profile.model import Profile
from ..profile.source import caused_by_line, read_source
from ..tables.model import OF_THE_RUN
from ..text import percent
from .layout import COLLECTOR, HEADING, QUIET, Cell, aligned, styled
from .line import Text

_EXCERPTS = 5
_LEAST_SHARE = 0.02  # of the GC's cost, for an excerpt
_CONTEXT_LINES = 1


def _annotated(
    profile: Profile, file: str, copy: Path | None, wanted: Iterable[int] | None
) -> list[Text]:
    """Shows a file's `wanted` lines, or all."""
    source = read_source(profile, file, copy)
    if source is None:
        return []
    ran = profile.line_instructions.get(file, Counter())
    caused = caused_by_line(profile)[file]

    rows: list[list[Cell]] = []
    previous = None
    for n in source.numbers_among(wanted):
        if previous and n > previous + 1:
            rows.append(["", "", "", styled("...", QUIET)])
        previous = n
        cause = percent(caused[n], profile.total["Ir"]) if caused[n] else ""
        own = percent(ran[n], profile.total["Ir"]) if n in ran else ""
        rows.append([styled(cause, COLLECTOR), own, styled(str(n), QUIET), source.text_of(n)])
    result = aligned(["GC caused" if profile.heap else "", "Self", "Line", file], rows, left={3})
    result[0] += styled(f"  ({OF_THE_RUN})", QUIET)
    if source.has_changed:
        result.append(styled("This file has changed since the profile was written.", HEADING))
    return result


def excerpts(profile: Profile) -> list[list[Text]]:
    """The lines around the costliest sites."""
    wanted: dict[str, list[int]] = {}
    for site in profile.heap.sites_by_cost[:_EXCERPTS] if profile.heap else ():
        _, file, line = site.id
        if file and line and site.caused["Ir"] > _LEAST_SHARE * profile.total["GcIr"]:
            wanted.setdefault(file, []).extend(
                range(line - _CONTEXT_LINES, line + _CONTEXT_LINES + 1)
            )
    sections = {file: _annotated(profile, file, None, n) for file, n in wanted.items()}
    unread = ", ".join(file for file, section in sections.items() if not section)
    note = [styled(f"Source that cannot be read: {unread}", QUIET)] if unread else []
    return [*sections.values(), note]


def whole_file(profile: Profile, name: Path) -> list[Text]:
    """`name` and the profile's path for the file may each be only the end of the other."""

    def shared_ending(file: str) -> int:
        pairs = zip(reversed(Path(file).parts), reversed(spelled.parts), strict=False)
        return next((n for n, (a, b) in enumerate(pairs) if a != b), len(given.parts))

    given = name.resolve() if name.exists() else name
    spelled = Path(os.fsencode(given).decode(errors="backslashreplace"))
    files = {*profile.line_instructions, *caused_by_line(profile)}
    best = max(map(shared_ending, files), default=0)
    matches = sorted(file for file in files if shared_ending(file) == best > 0)
    if not matches:
        raise UserError(f"the profile has no costs in a file named {name.name}")
    if len(matches) > 1:
        raise UserError(f"{name} could be any of: {', '.join(matches)}")
    lines = _annotated(profile, matches[0], given if given.exists() else None, None)
    if not lines:
        raise UserError(f"{matches[0]} cannot be read; give the path of a copy")
    return lines
