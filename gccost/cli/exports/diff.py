# SPDX-License-Identifier: GPL-2.0-or-later
"""A comparison, for programs. docs/json.md lists its keys."""

from collections.abc import Callable
from typing import TypeVar

from ..comparison.changes import Change, Comparison, FindingChange
from ..comparison.memory import MemoryComparison, SizeChange
from ..profile.analyses.checks import CHECKS
from ..profile.analyses.counts import COLLECTIONS, GENERATIONS
from ..profile.analyses.heap_json import site_as_json
from ..profile.analyses.holders import holder_as_json
from ..profile.analyses.memory import MEMORY
from ..profile.heap import Site
from ..profile.model import Cost, Function, Profile
from ..profile.places import Place
from ..profile.values import Json
from .report import FORMAT_VERSION, finding_as_json, processes_as_json

_Item = TypeVar("_Item")


def _sides(change: Change[_Item], describe: Callable[[_Item], Json]) -> Json:
    return {
        "old": None if change.old is None else describe(change.old),
        "new": None if change.new is None else describe(change.new),
        "change_Ir": change.instructions,
    }


def _run(profile: Profile) -> Json:
    return {
        "command": profile.commands[0],
        "runtime": profile.runtime and profile.runtime.as_json(),
        **COLLECTIONS.as_json(profile),
        **GENERATIONS.as_json(profile),
        **MEMORY.as_json(profile),
        **CHECKS.as_json(profile),
        **processes_as_json(profile),
    }


def _site_change(change: Change[Site]) -> Json:
    return {**change.latest.id._asdict(), **_sides(change, site_as_json)}


def _finding_change(change: FindingChange) -> Json:
    return {
        "kind": change.latest.kind,
        "severity": change.latest.severity,
        "function": change.latest.place.function,
        "status": change.status,
        **_sides(change, finding_as_json),
    }


def _sizes(
    changes: list[SizeChange[_Item]] | None,
    place: Callable[[_Item], Place],
    describe: Callable[[_Item], Json],
) -> list[Json] | None:
    def entry(change: SizeChange[_Item]) -> Json:
        old, new = (None if item is None else describe(item) for item in (change.old, change.new))
        return {
            **place(change.latest)._asdict(),
            "old": old,
            "new": new,
            "change_bytes": change.bytes,
        }

    return None if changes is None else list(map(entry, changes))


def _memory(memory: MemoryComparison) -> Json:
    def level(old: int | None, new: int | None) -> Json:
        change = None if old is None or new is None else new - old
        return {"old": old, "new": new, "change_bytes": change}

    return {
        "at": "end" if memory.at_ends else "peak",
        "resident": level(*memory.resident),
        "live": level(*memory.live),
        "sites": _sizes(memory.sites, lambda site: site.id, site_as_json),
    }


def report(comparison: Comparison) -> Json:
    def cost(counts: Cost) -> Json:
        return {event: counts[event] for event in comparison.events}

    def roles(changes: dict[str, Change[Cost]] | None) -> Json | None:
        if changes is None:
            return None
        return {name: _sides(change, cost) for name, change in changes.items()}

    def function(each: Function) -> Json:
        costs = {"self": cost(each.self_cost), "inclusive": cost(each.inclusive_cost)}
        return {**each.id.as_json(), "calls": each.calls, **costs}

    sites, findings = comparison.sites, comparison.findings
    return {
        "format": FORMAT_VERSION,
        "old": _run(comparison.old),
        "new": _run(comparison.new),
        "total": _sides(comparison.total, cost),
        "gc": _sides(comparison.gc, cost),
        "mutator": _sides(comparison.mutator, cost),
        "phases": roles(comparison.phases),
        "parts": roles(comparison.parts),
        "functions": [
            {"name": change.latest.id.name, **_sides(change, function)}
            for change in comparison.functions
        ],
        "sites": None if sites is None else list(map(_site_change, sites)),
        "findings": None if findings is None else list(map(_finding_change, findings)),
        "memory": _memory(comparison.memory),
        "holders": _sizes(comparison.memory.holders, lambda each: each.place, holder_as_json),
        "notes": comparison.notes,
    }
