# SPDX-License-Identifier: GPL-2.0-or-later
"""Which lines cause the collector's work, and why collections happened."""

from rich.text import Text

from ..profile.heap import Heap, Site
from ..profile.model import Profile
from ..profile.ordering import reasons_by_cost, sites_by_cost
from ..profile.places import Place
from ..text import abbreviated, count, percent
from .layout import COLLECTOR, QUIET, Cell, styled, table

_LEAST_SHARE = 0.001  # of the GC's cost, for a row that was not asked for


def place_label(site: Place) -> Text:
    return styled(site.function).append_text(styled(f"  {site.position}", QUIET))


def cause_table(profile: Profile, heap: Heap, top: int) -> list[Text]:
    def row(site: Site) -> list[Cell]:
        shares = [percent(site.caused[key], profile.total[f"Gc{key}"]) for key in events]
        words = [abbreviated(site.words[key]) for key in ("allocated", "promoted", "major")]
        return [styled(shares[0], COLLECTOR), *shares[1:], *words, place_label(site.id)]

    events = {"Ir": "GC caused"}
    events |= {"L1m": "L1 misses", "LLm": "LL misses"} if profile.has_caches else {}
    sites = sites_by_cost(heap)
    least = _LEAST_SHARE * profile.total["GcIr"]
    shown = [site for site in sites if site.caused["Ir"] >= least][:top] if top else sites
    headings = [*events.values(), "Words allocated", "Promoted", "Direct major", "Site"]
    lines = table(headings, map(row, shown), left={len(headings) - 1})
    if hidden := len(sites) - len(shown):
        lines.append(styled(count(hidden, "more site"), QUIET))
    return lines


def reason_table(profile: Profile, heap: Heap) -> list[Text]:
    rows: list[list[Cell]] = [
        [
            styled(percent(reason.cost["Ir"], profile.total["GcIr"]), COLLECTOR),
            f"{reason.count:,}" if reason.collection else "",
            reason.collection or "",
            reason.reason,
        ]
        for reason in reasons_by_cost(heap)
        if reason.count or reason.cost["Ir"] >= _LEAST_SHARE * profile.total["GcIr"]
    ]
    return table(["GC cost", "Count", "Collection", "Reason"], rows, left={2, 3})
