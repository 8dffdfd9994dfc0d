# SPDX-License-Identifier: GPL-2.0-or-later
"""The paths that lead to one function, as a tree that grows outward from it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..errors import UserError
from ..grouping import grouped
from ..profile.model import Profile
from ..profile.paths import METRICS, CallPath, Metric, places_on, without_inner_calls
from ..profile.places import Place, shown
from ..text import count
from .model import Column, Label, Share, Table, Tone

_LEAST_SHARE = 0.01
_MOST_NAMES = 8
_WITH_POSITION = re.compile(r"(.*?)\s*\(?([^\s()]+:\d+)\)?")

Outward = tuple[CallPath, int]  # a path, and the index of one of its frames


class Caller(NamedTuple):
    place: Place
    paths: list[CallPath]
    indent: int  # it grows only where a function has several callers
    is_branch: bool
    is_direct: bool  # it calls the function itself


def _places(profile: Profile, on_paths: set[Place]) -> dict[str, Place]:
    """Each function at its first line, or failing that, the first that a path has."""
    ordered = sorted(on_paths, key=lambda place: place.line or 0, reverse=True)
    places = {place.function: place for place in ordered}
    first = (Place(f.id.name, f.id.file, f.line) for f in profile.functions)
    return places | {p.function: p for p in first if p.line or p.function not in places}


def function_named(asked: str, profile: Profile, paths: list[CallPath]) -> str:
    """It may be a title, lack its modules, be in another letter case, or end with a position."""
    frames = places_on(paths)
    places, on_paths = _places(profile, frames), {place.function for place in frames}
    names, name = set(places), asked.strip()
    if placed := _WITH_POSITION.fullmatch(name):
        name, position = placed[1], placed[2]
        first = {each for each, place in places.items() if place.position == position}
        names = first | {place.function for place in frames if place.position == position}
    ways: list[Callable[[str], bool]] = [
        lambda text: text == name or not name,
        lambda text: text.endswith((f".{name}", f"#{name}")),
        lambda text: f".{text.lower()}".endswith(f".{name.lower()}"),
    ]
    for matches in ways:
        found = {each for each in names if matches(each) or matches(shown(each))}
        if len(found := found & on_paths or found) > 1 and placed:
            found = found & first or found
        if len(found) > 1 and name in found and "." in name:
            return places[name].function  # as the JSON has it
        if len(found) > 1:
            listed = sorted(places[each].located for each in found)
            more = ", ..." * (len(found) > _MOST_NAMES)
            raise UserError(f"{asked} could be any of: {', '.join(listed[:_MOST_NAMES])}{more}")
        if found:
            function = found.pop()
            if function not in on_paths and any(f.name == function for f in profile.library):
                raise UserError(
                    f"{function} is library code, which paths leave out; "
                    "what it allocates is on the lines that call it"
                )
            return function
    raise UserError(f"no function named {asked} ran")


def through(function: str, paths: list[CallPath]) -> list[Outward]:
    """Each path that has the function, with its outermost frame there."""
    names = ((path, [place.function for place in path.frames]) for path in paths)
    return [(path, functions.index(function)) for path, functions in names if function in functions]


def shortened(outward: Outward, packages: set[str]) -> Outward:
    path, index = outward
    outer = tuple(without_inner_calls(path.frames[:index], packages))
    return path._replace(frames=outer + path.frames[index:]), len(outer)


def _rows(start: list[Outward], top: int, least: float) -> Iterator[Caller]:
    """`top` limits each function's callers, and then also how many paths are followed out."""

    def share(group: list[Outward]) -> float:
        paths = [path for path, _ in group]
        return max(((m.total(paths) or 0) / whole for m, whole in wholes if whole), default=0)

    def cost(group: list[Outward]) -> tuple[int, float]:
        return sum(path.caused for path, _ in group), share(group)

    wholes = [(metric, metric.total(path for path, _ in start)) for metric in METRICS.values()]
    pending, ends = [(start, 0, False, False)], 0
    while pending:
        group, indent, is_branch, is_direct = pending.pop()
        if group is not start:
            place = group[0][0].frames[group[0][1]]
            yield Caller(place, [p for p, _ in group], indent, is_branch, is_direct)
        outward = grouped(((p, n - 1) for p, n in group if n), lambda each: each[0].frames[each[1]])
        callers = sorted((g for g in outward.values() if share(g) >= least), key=cost, reverse=True)
        if top and group is not start and (ends >= top or indent > 2):
            callers = []
        ends += not callers
        forks = len(outward) > 1
        pending += (
            (g, indent + forks, forks, group is start) for g in reversed(callers[: top or None])
        )


def caller_table(function: str, start: list[Outward], top: int, threshold: float) -> Table[Caller]:
    def column(metric: Metric) -> Column[Caller]:
        whole = metric.total(path for path, _ in start) or 0
        tone = Tone.PLAIN if metric.is_words else Tone.COLLECTOR
        return Column(metric.title, lambda caller: Share(metric.total(caller.paths), whole, tone))

    def label(caller: Caller) -> Label:
        lead = "  " * (caller.indent - 1) + (
            "< " if caller.is_branch else "  " * (caller.indent > 0)
        )
        return Label(caller.place, lead=lead)

    columns = [*map(column, METRICS.values()), Column("Called from", label, is_subject=True)]
    least = threshold / 100 or (_LEAST_SHARE if top else 0)
    base = f"shares of the figures of {shown(function)}"
    rows = list(_rows(start, top, least))
    direct = {path.frames[n - 1] for path, n in start if n}
    hidden = len(direct - {row.place for row in rows if row.is_direct})
    return Table(columns, rows, count(hidden, "more caller") if hidden else "", base=base)
