# SPDX-License-Identifier: GPL-2.0-or-later
"""The flat profile."""

from collections.abc import Callable
from dataclasses import dataclass
from heapq import nsmallest

from ..errors import UserError
from ..profile.model import Cost, Function, Profile
from ..text import count
from .model import OF_THE_RUN, Cell, Column, Count, Label, Medium, Share, Table, Tone
from .roles import miss_events, misses

ORDERS: dict[str, Callable[[Function, str], int]] = {
    "self": lambda function, event: function.self_cost[event],
    "inclusive": lambda function, event: function.inclusive_cost[event],
    "gc": lambda function, _: function.self_cost["GcIr"],
    "gc-inclusive": lambda function, _: function.inclusive_cost["GcIr"],
    "calls": lambda function, _: function.calls,
}


@dataclass(frozen=True)
class Selection:
    sort: str = "self"
    event: str = "Ir"
    top: int = 10  # 0 for all
    threshold: float = 0  # in percent of the total of what is sorted by
    group_by: str = "line"  # see profile/groups.py
    site_order: str = "caused"

    @property
    def adds_functions(self) -> bool:
        return self.group_by in ("module", "library")


def _resolve_event(profile: Profile, wanted: str) -> str:
    for event in profile.events:
        if event.lower() == wanted.lower():
            return event
    raise UserError(f"this profile has no event {wanted}; it has: {', '.join(profile.events)}")


def _select(profile: Profile, selection: Selection, event: str) -> list[Function]:
    if selection.sort.startswith("gc") and not profile.roles:
        raise UserError(f"cannot sort by {selection.sort}: {profile.why_no_roles}")
    if selection.adds_functions and "inclusive" in selection.sort:
        raise UserError(f"cannot sort by {selection.sort}: a {selection.group_by} has no such cost")
    measure = ORDERS[selection.sort]
    if selection.sort == "calls":
        whole = sum(function.calls for function in profile.functions)
    else:
        whole = profile.total["Ir" if selection.sort.startswith("gc") else event]
    kept, least = profile.functions, selection.threshold * whole
    if least:
        kept = [function for function in kept if 100 * measure(function, event) >= least]
    return nsmallest(selection.top or len(kept), kept, lambda f: (-measure(f, event), f.id.name))


def function_table(profile: Profile, selection: Selection) -> Table[Function]:
    def gc_share(cost: Cost) -> Cell:
        gc = cost["GcIr"]
        return Share(gc, profile.total["Ir"], Tone.COLLECTOR) if gc else Count(0, Tone.QUIET)

    def miss_column(heading: str, events: tuple[str, ...]) -> Column[Function]:
        return Column(heading, lambda f: Count(misses(f.self_cost, events)), Medium.PAGE)

    event = _resolve_event(profile, selection.event)
    total = profile.total[event]
    noun = selection.group_by if selection.adds_functions else "function"
    gc_columns: list[Column[Function]] = [
        Column("GC self", lambda f: gc_share(f.self_cost)),
        Column("GC incl.", lambda f: gc_share(f.inclusive_cost)),
    ]
    columns: list[Column[Function]] = [
        Column(f"Self {event}", lambda f: Count(f.self_cost[event])),
        Column("Self", lambda f: Share(f.self_cost[event], total)),
        Column("Incl.", lambda f: Share(f.inclusive_cost[event], total)),
        *(gc_columns if profile.roles else []),
        Column("Calls", lambda f: Count(f.calls)),
        *(miss_column(*each) for each in miss_events(profile).items()),
        Column(noun.title(), lambda f: Label(f.id, line=f.line), is_subject=True),
    ]
    if selection.adds_functions:
        columns = [column for column in columns if not column.heading.lower().endswith("incl.")]
    shown, left_out = _select(profile, selection, event), ""
    if hidden := len(profile.functions) - len(shown):
        more = count(hidden, "more group" if selection.adds_functions else "more function")
        left_out = f"{more}; see gccost annotate --top, --threshold and --sort"
    return Table(columns, shown, left_out, base=OF_THE_RUN)
