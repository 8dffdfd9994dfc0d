# SPDX-License-Identifier: GPL-2.0-or-later
"""The page's tables. Each is None where the profile does not measure its subject."""

from typing import NamedTuple

from ..profile import ordering
from ..profile.growth import growing_sites
from ..profile.heap import Site
from ..profile.model import L1_MISSES, LL_MISSES, Cost, Function, Profile
from ..profile.places import FunctionId, Place
from ..profile.stubs import FATES, Stub
from ..terminal.stubs import absent_columns
from .cells import Cell, Row, Table, number, share, table

_SITE_WORDS = {
    "allocated": "Words allocated",
    "promoted": "Promoted",
    "major": "Direct major",
    "peak_live": "Peak live",
    "live_at_exit": "Live at exit",
}
_STUB_COUNTS = {
    "bytes_to_ocaml": "Bytes in",
    "bytes_from_ocaml": "Bytes out",
    "plain_roots": "Plain roots",
    "generational_roots": "Generational roots",
}


class Role(NamedTuple):
    name: str
    fraction: float  # of the run
    cells: list[Cell]


class Roles(NamedTuple):
    headings: list[str]
    collector: list[Role]  # the sum comes first
    mutator: list[Role]


def _miss_columns(profile: Profile) -> dict[str, tuple[str, ...]]:
    return {"L1 misses": L1_MISSES, "LL misses": LL_MISSES} if profile.has_caches else {}


def _misses(cost: Cost, profile: Profile) -> list[Cell]:
    columns = _miss_columns(profile).values()
    return [number(sum(cost[event] for event in events)) for events in columns]


def _place(function: FunctionId, line: int | None = None) -> Place:
    return Place(function.name, function.file or function.binary, line if function.file else None)


def roles(profile: Profile) -> Roles | None:
    def role(name: str, cost: Cost) -> Role:
        cells = [share(cost["Ir"], total), number(cost["Ir"]), *_misses(cost, profile)]
        return Role(name, cost["Ir"] / max(total, 1), cells)

    def side(title: str, costs: dict[str, Cost]) -> list[Role]:
        each = [role(name, c) for name, c in ordering.roles_by_cost(costs).items() if c["Ir"]]
        return [role(title, profile.sum_of(costs)), *each]

    if not profile.roles:
        return None
    total = profile.total["Ir"]
    headings = ["Share", "Instructions", *_miss_columns(profile)]
    return Roles(headings, side("GC", profile.roles.phases), side("Mutator", profile.roles.parts))


def generations(profile: Profile) -> Table | None:
    def row(age: int, collections: int, instructions: int | None) -> Row:
        cells = [number(collections), share(instructions, profile.total["Ir"], "gc")]
        return Row(Place(str(age), None, None), [*cells, number(instructions)])

    if not profile.generations:
        return None
    rows = (row(age, *generation) for age, generation in enumerate(profile.generations))
    return table("Generation", ["Collections", "Share", "Instructions"], rows)


def reasons(profile: Profile) -> Table | None:
    if not profile.heap:
        return None
    rows = [
        Row(
            Place(": ".join(filter(None, (reason.collection, reason.reason))), None, None),
            [
                share(reason.cost["Ir"], profile.total["GcIr"], "gc"),
                number(reason.count) if reason.collection else Cell(""),
            ],
        )
        for reason in ordering.reasons_by_cost(profile.heap)
        if reason.count or reason.cost["Ir"]
    ]
    return table("Reason", ["GC cost", "Collections"], rows)


def sites(profile: Profile) -> Table | None:
    def row(site: Site) -> Row:
        cells = [share(site.caused[key], profile.total[f"Gc{key}"], "gc") for key in events]
        cells += [number(site.words[key]) for key in _SITE_WORDS]
        return Row(site.id, cells, "keeps growing" if site.id in growing else "")

    if not profile.heap:
        return None
    growing = growing_sites(profile.heap, profile.total["Ir"])
    events = {"Ir": "GC caused"}
    events |= {"L1m": "L1 misses", "LLm": "LL misses"} if profile.has_caches else {}
    headings = [*events.values(), *_SITE_WORDS.values()]
    return table("Site", headings, map(row, ordering.sites_by_cost(profile.heap)))


def functions(profile: Profile) -> Table:
    def row(function: Function) -> Row:
        costs = function.self_cost, function.inclusive_cost
        cells = [
            number(function.self_cost["Ir"]),
            *(share(cost["Ir"], total) for cost in costs),
            *(share(cost["GcIr"], total, "gc") for cost in costs if profile.roles),
            number(function.calls),
            *_misses(function.self_cost, profile),
        ]
        return Row(_place(function.id), cells)

    total = profile.total["Ir"]
    gc_headings = ["GC self", "GC incl."] if profile.roles else []
    headings = ["Self Ir", "Self", "Incl.", *gc_headings, "Calls", *_miss_columns(profile)]
    ordered = sorted(profile.functions, key=lambda f: (-f.self_cost["Ir"], f.id.name))
    return table("Function", headings, map(row, ordered))


def stubs(profile: Profile) -> Table | None:
    def row(stub: Stub, cost: int) -> Row:
        caused = None if causes is None else causes[stub.function.name].total()
        cells = [share(cost, total), share(caused, total, "gc"), number(stub.calls)]
        cells += [number(stub.counts[name]) for name in _STUB_COUNTS]
        return Row(_place(stub.function, stub.line), cells, caller=stub.caller)

    if profile.stubs is None:
        return None
    total, causes = profile.total["Ir"], ordering.stub_causes(profile)
    headings = ["Incl.", "GC caused", "Calls", *_STUB_COUNTS.values()]
    rows = (row(*entry) for entry in ordering.stubs_by_cost(profile))
    return table("Stub", headings, rows).without(absent_columns(profile))


def objects(profile: Profile) -> Table | None:
    def row(stub: Stub) -> Row:
        declared = stub.counts["declared_bytes"]
        cells = [
            number(stub.objects),
            *(number(stub.counts[fate], "bad" if fate == "leaked" else "") for fate in FATES),
            number(stub.owned_bytes),
            Cell("a ratio") if declared is None else number(declared),
            number(stub.counts["peak_dead_bytes"]),
            number(stub.counts["finaliser_Ir"]),
        ]
        return Row(_place(stub.function, stub.line), cells)

    if profile.stubs is None:
        return None
    headings = ["C objects", "Live", "Awaiting GC", "Freed", "Leaked", "Bytes owned", "Declared"]
    headings += ["Peak dead", "Finaliser Ir"]
    makers = sorted((stub for stub in profile.stubs if stub.objects), key=lambda s: -s.objects)
    return table("Stub", headings, map(row, makers)).without(absent_columns(profile))
