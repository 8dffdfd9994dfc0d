# SPDX-License-Identifier: GPL-2.0-or-later
"""The paths that lead to one function, as a tree that grows outward from it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..errors import UserError
from ..grouping import grouped
from ..profile.model import Profile
from ..profile.paths import METRICS, CallPath, Metric
from ..profile.places import Place, shown
from .model import Column, Label, Share, Table, Tone

_LEAST_SHARE = 0.01
_MOST_NAMES = 8

Outward = tuple[CallPath, int]  # a path, and the index of one of its frames


class Caller(NamedTuple):
    place: Place
    paths: list[CallPath]
    indent: int  # it grows only where a function has several callers
    is_branch: bool


def function_named(name: str, profile: Profile, paths: list[CallPath]) -> str:
    """The name may be a title, or lack its modules, or be in another letter case."""
    on_paths = {place.function for path in paths for place in path.frames}
    names = on_paths | {function.id.name for function in profile.functions}
    ways: list[Callable[[str], bool]] = [
        lambda text: text == name,
        lambda text: text.endswith(f".{name}"),
        lambda text: f".{text.lower()}".endswith(f".{name.lower()}"),
    ]
    for matches in ways:
        found = {each for each in names if matches(each)} or {n for n in names if matches(shown(n))}
        if len(found := found & on_paths or found) > 1:
            listed = ", ".join(sorted(found)[:_MOST_NAMES]) + ", ..." * (len(found) > _MOST_NAMES)
            raise UserError(f"{name} could be any of: {listed}")
        if found:
            function = found.pop()
            if function not in on_paths and any(f.name == function for f in profile.library):
                raise UserError(
                    f"{function} is library code, which paths leave out; "
                    "what it allocates is on the lines that call it"
                )
            return function
    raise UserError(f"no function named {name} ran")


def through(function: str, paths: list[CallPath]) -> list[Outward]:
    """Each path that has the function, with its outermost frame there."""
    names = ((path, [place.function for place in path.frames]) for path in paths)
    return [(path, functions.index(function)) for path, functions in names if function in functions]


def _rows(start: list[Outward], top: int, least: float) -> Iterator[Caller]:
    """`top` limits each function's callers, and then also how many paths are followed out."""

    def share(group: list[Outward]) -> float:
        paths = [path for path, _ in group]
        return max(((m.total(paths) or 0) / whole for m, whole in wholes if whole), default=0)

    def cost(group: list[Outward]) -> tuple[int, float]:
        return sum(path.caused for path, _ in group), share(group)

    wholes = [(metric, metric.total(path for path, _ in start)) for metric in METRICS.values()]
    pending, ends = [(start, 0, False)], 0
    while pending:
        group, indent, is_branch = pending.pop()
        if group is not start:
            yield Caller(group[0][0].frames[group[0][1]], [p for p, _ in group], indent, is_branch)
        outward = grouped(((p, n - 1) for p, n in group if n), lambda each: each[0].frames[each[1]])
        callers = sorted((g for g in outward.values() if share(g) >= least), key=cost, reverse=True)
        if top and group is not start and (ends >= top or indent > 2):
            callers = []
        ends += not callers
        forks = len(outward) > 1 or group is start
        pending += ((g, indent + forks, forks) for g in reversed(callers[: top or None]))


def caller_table(function: str, start: list[Outward], top: int, threshold: float) -> Table[Caller]:
    def column(metric: Metric) -> Column[Caller]:
        whole = metric.total(path for path, _ in start) or 0
        tone = Tone.PLAIN if metric.is_words else Tone.COLLECTOR
        return Column(metric.title, lambda caller: Share(metric.total(caller.paths), whole, tone))

    def label(caller: Caller) -> Label:
        lead = "  " * (caller.indent - 1) + ("< " if caller.is_branch else "  ")
        return Label(caller.place, lead=lead)

    columns = [*map(column, METRICS.values()), Column("Called from", label, is_subject=True)]
    least = threshold / 100 or (_LEAST_SHARE if top else 0)
    base = f"shares of the figures of {shown(function)}"
    return Table(columns, list(_rows(start, top, least)), base=base)
