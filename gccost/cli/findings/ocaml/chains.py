# SPDX-License-Identifier: GPL-2.0-or-later
"""Dead blocks in the major heap that get others promoted. docs/findings.md has the rule."""

from collections import Counter
from collections.abc import Iterator

from ...profile.heap import Site
from ...profile.ids import Cause
from ...profile.library import use_of_package
from ...profile.model import Profile
from ...profile.places import Place
from ...text import abbreviated, percent
from ..costs import HONEST_MARGIN, matters
from ..finding import Diagnosis
from .blocks import by_callee

_STREAM = (
    "Each forced cell points to the next for ever. Use mutable cells, and empty each once it has "
    "been read; or use a Seq, if each is read only once."
)
_ADVICE_BY_CALLEE = {
    r"Stdlib\.Queue\.": "Queue.take leaves a cell pointing to the next. Use a ring in an array, or "
    "a queue of your own that clears that field.",
    r"(Camlinternal|Stdlib\.)Lazy\.": _STREAM,
}
KEEP_TABLE = {
    r"Stdlib\.Hashtbl\.(add|replace)": "Keep one table, and call Hashtbl.clear for each use."
}
_CLEAR_LINK = "Clear the field that this line sets, when a block is taken out of the structure."
_CLEAR_BLOCK = "Use one block again, or clear its fields, as with Array.fill, before dropping it."


def is_chained(site: Site) -> bool:
    return 2 * (site.words["promoted_dead"] or 0) > (site.words["promoted"] or 0)


def finalised_values(profile: Profile) -> int:
    return sum(f.calls for f in profile.functions if f.id.name == "caml_final_register")


def _cost(site: Site) -> int:
    dead, promoted = site.words["promoted_dead"] or 0, site.words["promoted"] or 1
    return site.causes[Cause.PROMOTION] * dead // promoted


def _diagnosis(place: Place, counts: Counter[str], cost: int, profile: Profile) -> Diagnosis:
    assert profile.heap
    dead, promoted = profile.heap.words("promoted_dead"), profile.heap.words("promoted")
    is_whole = all(
        site.words["promoted_dead"] is not None
        for site in profile.heap.sites
        if site.words["promoted"]
    )
    words = abbreviated(dead) if is_whole else f"At least {abbreviated(dead)}"
    message = (
        f"{words} words, {percent(dead, promoted)} of all that are promoted, are "
        "already dead then. "
    )
    use = use_of_package(profile, place)
    if counts["links_from_young"] < counts["links_from_old"]:
        message += "This line stores them in a block of the major heap, which dies holding them."
        advice = by_callee(place, KEEP_TABLE, profile) or _CLEAR_BLOCK
    else:
        message += "This store links each to the next, so one old block drags in all later ones."
        advice = by_callee(place, _ADVICE_BY_CALLEE | KEEP_TABLE, profile) or _CLEAR_LINK
    if use:
        message += f" The store is in a package, at {place.located}."
        advice = "Use a structure that lets go of what is taken out, such as a ring in an array."
    return Diagnosis(use.place if use else place, dead, cost, message, advice)


def promotion_chain(profile: Profile) -> Iterator[Diagnosis]:
    """Gc.finalise too gets dead blocks promoted, so links must outnumber its calls."""
    if not (profile.heap and profile.evidence):
        return
    cost = sum(map(_cost, profile.heap.sites))
    stores = profile.evidence.stores
    links = {place: n["links_from_young"] + n["links_from_old"] for place, n in stores.items()}
    all_links = sum(links.values())
    finalised = finalised_values(profile)
    if not all_links or not matters(cost // HONEST_MARGIN, profile):
        return
    for place, number in links.items():
        if matters(own := cost * number // all_links, profile) and (
            stores[place]["pointers"] > finalised
        ):
            yield _diagnosis(place, stores[place], own, profile)
