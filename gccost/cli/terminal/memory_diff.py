# SPDX-License-Identifier: GPL-2.0-or-later
"""The part of a comparison that is about memory."""

from collections.abc import Callable
from typing import TypeVar

from ..comparison.memory import MemoryComparison, SizeChange
from ..profile.holders import Container
from ..tables.memory import held_by
from ..text import count, relative, size
from .layout import QUIET, WARNING, Cell, aligned, styled, wrapped
from .line import Text
from .table import place_label

_Item = TypeVar("_Item")

_LEAST_SHARE = 0.001  # of the live data, for a change that is shown unless all are asked for


def signed_size(change: int) -> Text:
    if not change:
        return styled("0", QUIET)
    return styled(f"+{size(change)}", "red") if change > 0 else styled(f"-{size(-change)}", "green")


def warning(memory: MemoryComparison, has_fewer_instructions: bool) -> list[Text]:
    """A leak saves the collector the work of freeing, so it must not pass for a gain."""
    if memory.has_more_live:
        subject, (old, new) = "live data", memory.live
    elif memory.has_more_resident:
        subject, (old, new) = "resident memory", memory.resident
    else:
        return []
    subject = subject if memory.at_ends else f"the peak of {subject}"
    line = f"More memory: {subject} rose from {size(old or 0)} to {size(new or 0)}."
    may_be_live = memory.has_more_live or None in memory.live
    if has_fewer_instructions and may_be_live and not memory.at_ends:
        line += " Fewer instructions ran, but a collector does less for data that is never freed."
    return wrapped(styled(line, WARNING))


def total_rows(memory: MemoryComparison) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for title, (old, new) in ("resident", memory.resident), ("live", memory.live):
        title = f"{title.capitalize()} at the dump" if memory.at_ends else f"Peak {title}"
        if old is not None and new is not None:
            rows.append([title, size(old), size(new), signed_size(new - old), relative(old, new)])
        elif (old, new) != (None, None):
            sides = ("?" if n is None else size(n) for n in (old, new))
            rows.append([title, *sides, styled("?", QUIET), ""])
    return rows


def _table(
    changes: list[SizeChange[_Item]] | None,
    headings: tuple[str, str],
    label: Callable[[_Item], Text],
    least: float,
    top: int,
) -> list[Text]:
    def row(change: SizeChange[_Item]) -> list[Cell]:
        sides = ("-" if n is None else size(n) for n in (change.old_bytes, change.new_bytes))
        return [*sides, signed_size(change.bytes), label(change.latest)]

    changed = [change for change in changes or [] if change.bytes]
    shown = [change for change in changed if abs(change.bytes) >= least][:top] if top else changed
    if not shown:
        return []
    lines = aligned([headings[0], "New", "Change", headings[1]], map(row, shown), left={3})
    if hidden := len(changed) - len(shown):
        more = count(hidden, f"more {headings[1].lower()}")
        lines.append(styled(f"{more} changed; see --top", QUIET))
    return lines


def _holder(container: Container) -> Text:
    return place_label(container.place) + styled(f"  {held_by(container)}")


def tables(memory: MemoryComparison, top: int) -> list[list[Text]]:
    least = _LEAST_SHARE * max(n or 0 for n in memory.live)
    return [
        _table(memory.holders, ("Old retained", "Holder"), _holder, least, top),
        _table(memory.sites, ("Old live", "Site"), lambda site: place_label(site.id), least, top),
    ]
