# SPDX-License-Identifier: GPL-2.0-or-later
"""A comparison, for people."""

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple, TextIO, TypeVar

from ..comparison.changes import Change, Comparison, FindingChange
from ..findings.finding import Finding
from ..profile.generations import UNCOLLECTED
from ..profile.heap import WORD_BYTES, Site
from ..profile.model import COLLECTION_KINDS, L1_MISSES, LL_MISSES, Cost, Function, Profile
from ..profile.places import shown
from ..text import count, percent, relative, size
from . import memory_diff
from .layout import COLLECTOR, HEADING, QUIET, WARNING, Cell, aligned, show, styled
from .line import Text
from .table import function_label, place_label

_Item = TypeVar("_Item")

_FIGURES = ["Old", "New", "Change", "%"]
_ABSENT = "-"


def _signed(change: int | None) -> Text:
    if not change:
        return styled("?" if change is None else "0", QUIET)
    return styled(f"{change:+,}", "red" if change > 0 else "green")


def _figures(old: int | None, new: int | None) -> list[Cell]:
    if old is None or new is None:
        return [*("?" if n is None else f"{n:,}" for n in (old, new)), _signed(None), ""]
    return [f"{old:,}", f"{new:,}", _signed(new - old), relative(old, new)]


def _run(name: str, profile: Profile) -> Text:
    facts = []
    if runtime := profile.runtime:
        facts.append(runtime.description)
    if profile.roles:
        facts.append(f"GC {percent(profile.total['GcIr'], profile.total['Ir'])}")
    return styled("    ").join(
        [styled(f"{name}: {profile.commands[0]}", HEADING), *map(styled, facts)]
    )


def _cost_row(title: Cell, change: Change[Cost], events: tuple[str, ...] = ("Ir",)) -> list[Cell]:
    sums = (sum(cost[e] for e in events) if cost else None for cost in (change.old, change.new))
    return [title, *_figures(*sums)]


def _role_rows(roles: dict[str, Change[Cost]] | None, style: str) -> list[list[Cell]]:
    return [
        _cost_row(styled(f"  {name}", style), change)
        for name, change in (roles or {}).items()
        if any(cost and cost["Ir"] for cost in (change.old, change.new))
    ]


def _totals(comparison: Comparison) -> list[Text]:
    old, new = comparison.old, comparison.new
    rows = [_cost_row(styled("Instructions", HEADING), comparison.total)]
    if old.roles or new.roles:
        rows.append(_cost_row(styled("GC", f"{HEADING} {COLLECTOR}"), comparison.gc))
        rows += _role_rows(comparison.phases, COLLECTOR)
        rows.append(_cost_row(styled("Mutator", HEADING), comparison.mutator))
        rows += _role_rows(comparison.parts, "")
    if old.has_caches and new.has_caches:
        rows.append(_cost_row("L1 misses", comparison.total, L1_MISSES))
        rows.append(_cost_row("LL misses", comparison.total, LL_MISSES))
    for kind in COLLECTION_KINDS:
        counts = [(profile.collections or {}).get(kind) for profile in (old, new)]
        if any(counts):
            title = kind if kind == "compactions" else f"{kind} collections"
            rows.append([title.capitalize(), *_figures(*counts)])
    if old.generations and new.generations:
        pairs = zip_longest(old.generations, new.generations, fillvalue=UNCOLLECTED)
        for age, (was, now) in enumerate(pairs):
            rows.append(
                [f"Generation {age} collections", *_figures(was.collections, now.collections)]
            )
            rows.append(["  instructions", *_figures(was.instructions, now.instructions)])
    rows += memory_diff.total_rows(comparison.memory)
    return aligned(["", *_FIGURES], rows, left={0})


class _Measure(NamedTuple):
    """What a finding is compared by."""

    of: Callable[[Finding], int | None]
    written: Callable[[int], str]
    signed: Callable[[int], Text] = _signed


_SIZE = _Measure(lambda finding: finding.bytes, size, memory_diff.signed_size)
_COST = _Measure(lambda finding: finding.cost, "{:,}".format)
_COUNT = _Measure(lambda finding: finding.count, "count {:,}".format)


def _finding_figures(change: FindingChange) -> list[Cell]:
    """Old, new and the change, all in one unit."""
    sides, latest = (change.old, change.new), change.latest
    has_cost = latest.severity == "cost" and latest.cost is not None
    measure = _SIZE if latest.bytes is not None else _COST if has_cost else _COUNT
    if_absent = None if change.status == "unknown" else 0
    old, new = values = [measure.of(each) if each else if_absent for each in sides]
    texts = (
        "?" if value is None else measure.written(value) if finding else _ABSENT
        for finding, value in zip(sides, values, strict=True)
    )
    return [*texts, _signed(None) if old is None or new is None else measure.signed(new - old)]


def _findings(changes: list[FindingChange] | None) -> list[Text]:
    def row(change: FindingChange) -> list[Cell]:
        finding = change.latest
        return [
            styled(change.status, {"new": WARNING, "gone": "green"}.get(change.status, "")),
            *_finding_figures(change),
            finding.kind + ("" if finding.severity == "cost" else f" ({finding.severity})"),
            place_label(finding.place),
        ]

    if not changes:
        return [] if changes is None else [styled("Neither profile has a finding.")]
    return aligned(["Finding", *_FIGURES[:3], "Kind", "Where"], map(row, changes), left={0, 4, 5})


def _changed(
    changes: list[Change[_Item]],
    noun: str,
    headings: list[str],
    row: Callable[[Change[_Item]], list[Cell]],
    top: int,
) -> list[Text]:
    changed = [change for change in changes if change.instructions]
    if not changed:
        return [styled(f"No {noun}'s cost changed.")]
    first = changed[: top or None]
    lines = aligned(headings, map(row, first), left={len(headings) - 1})
    if hidden := len(changed) - len(first):
        lines.append(styled(f"{count(hidden, f'more {noun}')} changed; see --top", QUIET))
    return lines


def _item_figures(change: Change[_Item], cost: Callable[[_Item], int]) -> list[Cell]:
    if change.old and change.new:
        return _figures(cost(change.old), cost(change.new))
    sides = [f"{cost(item):,}" if item else _ABSENT for item in (change.old, change.new)]
    return [*sides, _signed(change.instructions), "new" if change.new else "gone"]


def _was(text: Text, old_name: str | None, name: str) -> Text:
    if old_name is None or shown(old_name) == shown(name):
        return text
    return text + styled(f"  (was {shown(old_name)})", QUIET)


def _site_row(change: Change[Site]) -> list[Cell]:
    sides = change.old, change.new
    words = (size(WORD_BYTES * site.all_words) if site else _ABSENT for site in sides)
    place = change.latest.id
    return [
        *_item_figures(change, lambda site: site.caused["Ir"]),
        " > ".join(words),
        _was(place_label(place), change.old.id.function if change.old else None, place.function),
    ]


def _function_row(change: Change[Function]) -> list[Cell]:
    function = change.latest.id
    return [
        *_item_figures(change, lambda each: each.self_cost["Ir"]),
        _was(
            function_label(function, change.latest.line),
            change.old.id.name if change.old else None,
            function.name,
        ),
    ]


def print_comparison(comparison: Comparison, top: int, out: TextIO) -> None:
    """`top` is the number of sites and of functions, or 0 for all."""
    sections = [
        [_run("Old", comparison.old), _run("New", comparison.new), *map(styled, comparison.notes)],
        memory_diff.warning(comparison.memory, (comparison.total.instructions or 0) < 0),
        _totals(comparison),
        _findings(comparison.findings),
        *memory_diff.tables(comparison.memory, top),
    ]
    if comparison.sites is not None:
        headings = ["Old GC caused", *_FIGURES[1:], "Allocated", "Site"]
        sections.append(_changed(comparison.sites, "site", headings, _site_row, top))
    headings = ["Old self Ir", *_FIGURES[1:], "Function"]
    sections.append(_changed(comparison.functions, "function", headings, _function_row, top))
    show(sections, out)
