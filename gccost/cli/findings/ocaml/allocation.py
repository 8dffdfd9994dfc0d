# SPDX-License-Identifier: GPL-2.0-or-later
"""Blocks that reach the major heap only to die there. docs/findings.md has the rules."""

import re
from collections import Counter
from collections.abc import Iterator

from ...profile.evidence import store_count
from ...profile.heap import Site
from ...profile.ids import BlockKind, Cause
from ...profile.library import uses_of
from ...profile.model import Profile
from ...profile.places import Place
from ...text import abbreviated, percent
from ..callers import main_caller
from ..costs import (
    HONEST_MARGIN,
    caused_by,
    matters,
    notable_functions,
    sites_by_function,
    those_that_matter,
    worst_site,
)
from ..finding import Diagnosis
from .blocks import by_callee, kind_of, what_they_are, words_of
from .chains import KEEP_TABLE, finalised_values, is_chained, promotion_chain
from .mutation import barrier_cost_of, stores_in
from .settings import TUNE, in_force

# Data that is built once and dropped at the end has not churned, though all of it died.
_LEAST_TURNOVER = 2
_FEWEST_CYCLES = 2
# No copy takes more instructions for a word, so a site with few words needs no search of its calls.
_MOST_PER_WORD = 100

_IN_PLACE = "Update old blocks in place, or drop the new ones sooner."
_FINALISED = "Gc.finalise gets each value promoted. Use Gc.finalise_last, or release it by hand."
_SORTS = r"Stdlib\.List\.(stable_|fast_)?sort"
_SORT_ARRAY = "Sort an array, with Array.stable_sort, in place of so long a list."
_SORT_LESS = "Sort less often, or fewer items. At this length an array would sort no faster."
# Until a list's live cells fill this many minor heaps, promoting them costs less than the write
# barrier would in sorting an array.
_MINOR_HEAPS_TO_SORT_ARRAY = 2
_BUILDERS = "map|rev|init|filter|find_all|concat|flatten|fold_right|partition|split|combine"
# For the library's functions that make cells or nodes, and not those that only read them.
_PROMOTION_BY_CALLEE = {
    r"Stdlib\.(Map|Set)\.(add|remove|update)": "Each change copies part of the tree. Use a "
    "Hashtbl, unless order or old versions matter.",
    rf"Stdlib\.List\.({_BUILDERS})": "Work through long lists in one pass, or in an array that "
    "you use again.",
    r"Stdlib\.@": "@ copies its first list. Add to the front, and reverse once at the end.",
}
_PROMOTION_BY_KIND: dict[str, str] = {
    BlockKind.STRING: "Keep the text in Bytes that you use again, or drop it sooner.",
    BlockKind.CLOSURE: "Make each closure once, and pass it what changes; or drop them sooner.",
}
_USE_AGAIN = "Use one block again, or keep blocks within 256 words."
_UNMARSHAL = "Unmarshal the data once and keep it, or send it in pieces of under 256 words."
_UNMARSHALS = {r"Stdlib\.Marshal\.from|caml_input_value": _UNMARSHAL}
# Functions that copy into each new block, by its kind. Their advice saves the copying too, so the
# finding's cost includes it.
_COPIERS: dict[str, dict[str, str]] = {
    BlockKind.STRING: {
        r"Stdlib\.\^$": "^ copies both strings. Add to one Buffer, and take its contents once.",
        r"Stdlib\.(String|Bytes)\.sub$": "Each is a copy. Pass the whole string with offsets; or "
        "in place of Buffer.contents, use the buffer itself, as Buffer.output_buffer does.",
    },
    BlockKind.ARRAY: {
        r"Stdlib\.Array\.append$": "Array.append copies both arrays. Keep one with room to spare, "
        "and double it when it is full.",
    },
}
_CONTAINERS: dict[str, dict[str, str]] = {
    BlockKind.STRING: {
        r"Stdlib\.Buffer\.(add|resize)": "Keep one buffer, and call Buffer.clear for each use.",
        r"Stdlib\.Buffer\.create": "Create the buffer small, or keep one and call Buffer.clear.",
    },
    BlockKind.ARRAY: {
        **KEEP_TABLE,
        r"Stdlib\.Hashtbl\.create": "Create the table small, or keep one and call Hashtbl.clear.",
    },
}
_MAJOR_BY_KIND: dict[str, str] = {
    BlockKind.STRING: "Make one buffer outside the loop and use it again, or pass offsets.",
    BlockKind.ARRAY: "Make one array outside the loop, and update it in place.",
    BlockKind.FLOAT_ARRAY: "Make one array outside the loop, and update it in place.",
    BlockKind.CLOSURE: "A large 'let rec' is one closure. Make it once, outside the loop: apply "
    "its functor once, or pass what it captures as arguments.",
}


def churns(site: Site, died: str) -> bool:
    return site.died_before_end(died) > _LEAST_TURNOVER * (site.words["peak_live"] or 0)


def _churning(profile: Profile, functions: list[list[Site]], died: str) -> list[list[Site]]:
    """The sites of each function whose words have died over and over."""
    if ((profile.collections or {}).get("major") or 0) < _FEWEST_CYCLES:
        return []
    groups = ([s for s in sites if s.words[died] and churns(s, died)] for sites in functions)
    return list(filter(None, groups))


def _sorting_advice(site: Site, profile: Profile) -> str:
    least = _MINOR_HEAPS_TO_SORT_ARRAY * (in_force("minor_heap_size", profile) or 0)
    return _SORT_ARRAY if words_of([site], "peak_live") >= least > 0 else _SORT_LESS


def promotion_advice(site: Site, profile: Profile) -> str:
    if is_chained(site) and finalised_values(profile):
        return _FINALISED
    kind = kind_of(site.promoted_block)
    choices = {_SORTS: _sorting_advice(site, profile), **_PROMOTION_BY_CALLEE}
    advice = by_callee(site.id, choices, profile) if kind in (BlockKind.RECORD, "") else None
    return f"{advice or _PROMOTION_BY_KIND.get(kind, _IN_PLACE)} {TUNE}"


def major_advice(site: Site, profile: Profile) -> str:
    kind = kind_of(site.major_block)
    choices = _UNMARSHALS | _CONTAINERS.get(kind, {}) | _COPIERS.get(kind, {})
    by_kind = _MAJOR_BY_KIND.get(kind, _USE_AGAIN)
    return by_callee(site.id, choices, profile) or by_kind


def promotion(profile: Profile) -> Iterator[Diagnosis]:
    """What a chain gets promoted is not its maker's fault."""
    groups = _churning(profile, notable_functions(profile), "died_promoted")
    if any(promotion_chain(profile)):
        groups = [[site for site in sites if not is_chained(site)] for sites in groups]
    costs = ((sites, caused_by(sites, Cause.PROMOTION)) for sites in groups)
    for sites, cost in those_that_matter(costs, profile, HONEST_MARGIN):
        site, promoted = worst_site(sites, Cause.PROMOTION), words_of(sites, "promoted")
        # A dump also has the promotion of blocks that were allocated before its interval.
        own = max(words_of(sites, "allocated"), promoted)
        yield Diagnosis(
            site.id,
            promoted,
            cost,
            f"{abbreviated(promoted)} words, {percent(promoted, own)} of "
            f"its own, are promoted; at most {abbreviated(words_of(sites, 'peak_live'))} are live."
            + what_they_are(site.promoted_block),
            promotion_advice(site, profile),
        )


def _applier(site: Site, profile: Profile) -> Place | None:
    """The line that applies the site's function again and again, if that is a functor."""
    if not site.id.function.rpartition(".")[2][:1].isupper():
        return None
    uses = uses_of(profile, (f for f in profile.functions if f.id.name == site.id.function))
    return main_caller(Counter({use.place: cost for use, cost in uses.items()}))


def _copying(site: Site, profile: Profile) -> int:
    """The instructions of this line's calls that copy into large blocks, less their collections."""
    patterns, large = _COPIERS.get(kind_of(site.major_block)), words_of([site], "major")
    if not (patterns and site.id.line and matters(_MOST_PER_WORD * large, profile)):
        return 0
    copiers = (f for f in profile.functions if re.match("|".join(patterns), f.id.name))
    cost = sum(n for f in copiers for call, n in f.callers.items() if call[1:] == site.id[1:])
    return max(cost - site.caused["Ir"], 0) * large // (large + words_of([site], "allocated"))


def _filling(sites: list[Site], profile: Profile) -> int:
    """A large closure is filled through the write barrier."""
    site = worst_site(sites, Cause.MAJOR_ALLOCATION)
    if kind_of(site.major_block) == BlockKind.CLOSURE:
        return barrier_cost_of(store_count(stores_in(site.id.function, profile)), profile)
    return _copying(site, profile)


def major_allocation(profile: Profile) -> Iterator[Diagnosis]:
    def cost_of(sites: list[Site]) -> int:
        return caused_by(sites, Cause.MAJOR_ALLOCATION) + _filling(sites, profile)

    groups = _churning(profile, sites_by_function(profile), "died_major")
    costs = ((sites, cost_of(sites)) for sites in groups)
    for sites, cost in those_that_matter(costs, profile, HONEST_MARGIN):
        site, words = worst_site(sites, Cause.MAJOR_ALLOCATION), words_of(sites, "major")
        message = (
            f"{abbreviated(words)} words go straight to the major heap; at most "
            f"{abbreviated(words_of(sites, 'peak_live'))} are live."
            + what_they_are(site.major_block)
        )
        applier = (
            _applier(site, profile) if kind_of(site.major_block) == BlockKind.CLOSURE else None
        )
        if applier:
            message += f" Each application of {site.id.located} makes one."
        advice = major_advice(site, profile)
        yield Diagnosis(applier or site.id, words, cost, message, advice, maker=site.id)
