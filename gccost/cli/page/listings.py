# SPDX-License-Identifier: GPL-2.0-or-later
"""Chooses the source to show: the findings, the costliest files, and each line with a link."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..findings.finding import Finding
from ..profile.library import declared_at
from ..profile.model import Profile
from ..profile.places import Place
from ..profile.source import SourceFile, caused_by_line, read_source
from ..text import percent

_MOST_FILES = 30  # besides those of findings
_LEAST_SHARE = 0.001  # of the run or of the GC's cost, for a file
_LONGEST_WHOLE_FILE = 300  # in lines; a longer one shows what surrounds its costliest lines
_EXCERPTS = 40
_CONTEXT_LINES = 3
_LONGEST_LINE = 400  # in characters
_HOT_SHARE = 0.02


class Line(NamedTuple):
    number: int
    anchor: str
    text: str
    caused: str
    own: str
    is_hot: bool
    findings: list[int]  # their numbers


class Listing(NamedTuple):
    file: str
    lines: list[Line]
    n_lines: int  # in the whole file
    has_changed: bool
    caused: str
    own: str

    @property
    def is_notable(self) -> bool:
        return any(line.is_hot or line.findings for line in self.lines)


@dataclass
class AnnotatedSource:
    listings: list[Listing] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    n_hidden: int = 0
    anchors: dict[tuple[str | None, int | None], str] = field(default_factory=dict)

    def anchor_of(self, place: Place) -> str | None:
        return self.anchors.get((place.file, place.line))


class _Costs:
    """What is known of each line of each file."""

    def __init__(self, profile: Profile, findings: list[Finding], linked: set[Place]) -> None:
        self.total, self.gc_total = profile.total["Ir"], profile.total.get("GcIr", 0)
        self.ran = defaultdict(Counter, profile.line_instructions)
        self.caused = caused_by_line(profile)
        self.marks: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
        for number, finding in enumerate(findings, 1):
            held = declared_at(profile, finding.holder) if finding.holder else None
            for place in dict.fromkeys((finding.place, finding.caller, held)):
                if place and place.file and place.line:
                    self.marks[place.file].setdefault(place.line, []).append(number)
        self.linked: defaultdict[str, set[int]] = defaultdict(set)
        for _, file, line in linked:
            if file and line:
                self.linked[file].add(line)

    def _weight(self, ran: int, caused: int) -> float:
        return max(ran / max(self.total, 1), caused / max(self.gc_total, 1))

    def files(self) -> list[str]:
        weights = {
            file: self._weight(self.ran[file].total(), self.caused[file].total())
            for file in sorted({*self.ran, *self.caused})
        }
        costly = [file for file, weight in weights.items() if weight >= _LEAST_SHARE]
        return list(dict.fromkeys([*self.marks, *sorted(costly, key=lambda f: -weights[f])]))

    def listing(self, file: str, source: SourceFile, name: str, is_costly: bool) -> Listing:
        """Of a file that is not costly, it has only the lines that are linked to."""

        def line(n: int) -> Line:
            text = source.text_of(n)
            return Line(
                n,
                f"{name}-{n}",
                text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…",
                percent(caused[n], self.total) if caused[n] else "",
                percent(ran[n], self.total) if ran[n] else "",
                self._weight(ran[n], caused[n]) >= _HOT_SHARE,
                marks.get(n, []),
            )

        ran, caused, marks = self.ran[file], self.caused[file], self.marks.get(file, {})
        wanted = None if is_costly else self.linked[file]
        if is_costly and len(source.lines) > _LONGEST_WHOLE_FILE:
            costliest = sorted(ran | caused, key=lambda n: -self._weight(ran[n], caused[n]))
            around = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
            centres = *marks, *costliest[:_EXCERPTS]
            wanted = {n + offset for n in centres for offset in around} | self.linked[file]
        return Listing(
            file,
            [line(n) for n in source.numbers_among(wanted)],
            len(source.lines),
            source.has_changed,
            percent(caused.total(), self.total) if caused.total() else "",
            percent(ran.total(), self.total),
        )


def annotated_source(
    profile: Profile, findings: list[Finding], linked: set[Place]
) -> AnnotatedSource:
    costs, result = _Costs(profile, findings, linked), AnnotatedSource()
    costly = dict.fromkeys(costs.files())
    for file in costly | dict.fromkeys(sorted(costs.linked)):
        is_costly = file in costly and len(result.listings) < _MOST_FILES + len(costs.marks)
        if not (is_costly or costs.linked[file]):
            result.n_hidden += 1
        elif source := read_source(profile, file):
            listing = costs.listing(file, source, f"file{len(result.listings) + 1}", is_costly)
            result.listings.append(listing)
            result.anchors |= {(file, line.number): line.anchor for line in listing.lines}
        elif file in costly:
            result.unread.append(file)
    return result
