# SPDX-License-Identifier: GPL-2.0-or-later
"""The flat profile."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from rich.text import Text

from ..errors import UserError
from ..profile.model import Function, Profile
from ..profile.places import FunctionId
from ..text import count, percent
from .layout import COLLECTOR, QUIET, Cell, styled, table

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


def _resolve_event(profile: Profile, wanted: str) -> str:
    for event in profile.events:
        if event.lower() == wanted.lower():
            return event
    raise UserError(f"this profile has no event {wanted}; it has: {', '.join(profile.events)}")


def _select(profile: Profile, selection: Selection, event: str) -> list[Function]:
    if selection.sort.startswith("gc") and not profile.roles:
        raise UserError(f"cannot sort by {selection.sort}: {profile.why_no_roles}")
    measure = ORDERS[selection.sort]
    if selection.sort == "calls":
        whole = sum(function.calls for function in profile.functions)
    else:
        whole = profile.total["Ir" if selection.sort.startswith("gc") else event]
    kept = [f for f in profile.functions if 100 * measure(f, event) >= selection.threshold * whole]
    kept.sort(key=lambda function: (-measure(function, event), function.id.name))
    return kept[: selection.top or None]


def label(function: FunctionId) -> Text:
    """The name, then its source file, or else its binary."""
    place = PurePath(function.file or function.binary or "").name
    text = styled(function.name)
    if place not in function.name:
        text.append_text(styled(f"  {place}", QUIET))
    return text


def flat_profile(profile: Profile, selection: Selection) -> list[Text]:
    def gc_share(instructions: int) -> Text:
        share = percent(instructions, profile.total["Ir"])
        return styled(share, COLLECTOR) if instructions else styled("0", QUIET)

    def row(function: Function) -> list[Cell]:
        costs = function.self_cost, function.inclusive_cost
        return [
            f"{function.self_cost[event]:,}",
            *(percent(cost[event], profile.total[event]) for cost in costs),
            *(gc_share(cost["GcIr"]) for cost in costs if profile.roles),
            f"{function.calls:,}",
            label(function.id),
        ]

    event = _resolve_event(profile, selection.event)
    shown = _select(profile, selection, event)
    gc_headings = ["GC self", "GC incl."] if profile.roles else []
    headings = [f"Self {event}", "Self", "Incl.", *gc_headings, "Calls", "Function"]
    lines = table(headings, map(row, shown), left={len(headings) - 1})
    if hidden := len(profile.functions) - len(shown):
        more = count(hidden, "more function")
        lines.append(styled(f"{more}; see gccost annotate --top, --threshold and --sort", QUIET))
    return lines
