# SPDX-License-Identifier: GPL-2.0-or-later
"""Major cycles that mark data which stays. docs/findings.md has the rules.

Their cost has two factors: the data that each one marks, and whatever makes them run.
"""

from collections.abc import Iterator

from ...profile.heap import BYTECODE, WORD_BYTES, Site
from ...profile.holders import holder_of
from ...profile.ids import Cause
from ...profile.model import Profile
from ...text import percent, size
from ..costs import LEAST_BLAMELESS_INSTRUCTIONS, caused_by, is_a_fifth, matters, worst_site
from ..finding import Diagnosis
from .blocks import by_callee, words_of
from .growth import is_growing, leaks_roots
from .settings import NEVER_COMPACT, NO_FAULT, in_force, set_to
from .slack import heap_slack

_FEWEST_CYCLES = 2
_LEAST_INTEGERS = 0.6  # of all marked words
# Of the run. For less, the advice does not pay: scanning is fast, and Bytes are slower to index.
_LEAST_SCANNING = 0.25
_NEARLY_ALL = 0.9
_FEW_FREED, _NEXT_TO_NONE_FREED = 0.25, 0.1  # of the words that cycles keep
_LEAST_SHARE, _LEAST_SHARE_IF_FREE = 0.2, 0.15  # of the run; see fruitless_cycles
_ADVISED_OVERHEAD = 400
_PACING: dict[Cause, str] = {
    Cause.PROMOTION: "promotion",
    Cause.MAJOR_ALLOCATION: "large blocks",
    Cause.PRESSURE: "the declared size of custom blocks",
}
_UNSCANNED = (
    "Keep the integers in Bytes, with Bytes.get_int64_ne and its kin, or in a Bigarray. "
    "The collector scans neither. If they are empty slots, such as None, make the array smaller."
)
_EMPTY_TABLE = {
    r"Stdlib\.Hashtbl\.create": "The table is nearly empty. Create it small; it grows by itself."
}


def _phase(name: str, profile: Profile) -> int:
    return profile.roles.phases.get(name, {}).get("Ir", 0) if profile.roles else 0


def _marking(profile: Profile) -> int:
    """The instructions, if there were cycles enough to judge by."""
    evidence = profile.evidence
    if not (evidence and profile.heap and profile.heap.words("marked")):
        return 0
    is_repeated = evidence.all_cycles.number >= _FEWEST_CYCLES
    return _phase("mark", profile) - evidence.ephemeron_marking if is_repeated else 0


def _pacer(profile: Profile) -> tuple[Cause, Site]:
    cause = max(_PACING, key=lambda each: caused_by(profile.owned_sites, each))
    return cause, worst_site(profile.owned_sites, cause)


def _paced_by(profile: Profile) -> str:
    cause, site = _pacer(profile)
    if site.id.function == BYTECODE:
        return f"The cycles are paced by {_PACING[cause]}."
    is_most = 2 * site.causes[cause] > caused_by(profile.owned_sites, cause)
    lead = "mostly from" if is_most else "led by"
    return f"The cycles are paced by {_PACING[cause]}, {lead} {site.id.located}."


def scanned_integers(profile: Profile) -> Iterator[Diagnosis]:
    if not (marking := _marking(profile)):
        return
    assert profile.heap
    marked = profile.heap.words("marked")
    sites = [
        site
        for site in profile.owned_sites
        if (words := site.words["marked_integer"])
        and words > _NEARLY_ALL * words_of([site], "marked")
    ]
    if words_of(sites, "marked_integer") < _LEAST_INTEGERS * marked:
        return
    if marking * words_of(sites, "marked") < _LEAST_SCANNING * profile.total["Ir"] * marked:
        return
    for site in sites:
        words = words_of([site], "marked")
        if matters(cost := marking * words // marked, profile):
            yield Diagnosis(
                site.id,
                words,
                cost,
                f"Major cycles scan {size(WORD_BYTES * words)} of its arrays in all, and find next "
                f"to no pointers: {percent(words, marked)} of all marking. " + _paced_by(profile),
                by_callee(site.id, _EMPTY_TABLE, profile) or _UNSCANNED,
                holder=holder_of(site.id, profile.containers_at_peak),
            )


def _fruitless_cost(most_freed: float, profile: Profile) -> int:
    """That of marking and sweeping, if the cycles free at most this share of what they keep."""
    if not (profile.evidence and profile.owned_sites and (marking := _marking(profile))):
        return 0
    cycles = profile.evidence.all_cycles
    is_fruitless = cycles.freed_words <= most_freed * cycles.kept_words and not leaks_roots(profile)
    return marking + _phase("sweep", profile) if is_fruitless else 0


def _share_of_marking(site: Site, profile: Profile) -> str:
    return percent(words_of([site], "marked"), profile.heap.words("marked") if profile.heap else 0)


def kept_custom_blocks(profile: Profile) -> Iterator[Diagnosis]:
    """Their sizes are honest, and no setting has made such a program faster."""
    if not is_a_fifth(cost := _fruitless_cost(_FEW_FREED, profile), profile):
        return
    assert profile.evidence
    cycles, (cause, site) = profile.evidence.all_cycles, _pacer(profile)
    live, made = words_of([site], "peak_live"), words_of([site], "promoted", "major")
    if cause == Cause.PRESSURE and site.promoted_block and live >= _NEARLY_ALL * made > 0:
        blocks = live // max(site.promoted_block.words, 1)
        message = (
            f"Major cycles are paced by {_PACING[cause]} from this line, "
            f"which made {_share_of_marking(site, profile)} of what they mark. They free little: "
            f"{'all' if live >= made else 'nearly all'} {blocks:,} are live."
        )
        holder = holder_of(site.id, profile.containers_at_peak)
        yield Diagnosis(
            site.id, cycles.marked_words, cost, message, NO_FAULT, holder=holder, saving=0
        )


def _fewer_cycles(overhead: int, freed: int, profile: Profile) -> str:
    """OCaml 4 would take the larger overhead as a reason to check whether to compact."""
    changes = {"space_overhead": _ADVISED_OVERHEAD}
    if (in_force("max_overhead", profile) or NEVER_COMPACT) < NEVER_COMPACT:
        changes["max_overhead"] = NEVER_COMPACT
    blame = "Unless the data is a leak, no line" if is_growing(profile) else "No line"
    price = f" Up to about {size(WORD_BYTES * freed)} of garbage then waits longer."
    return (
        f"{blame} is at fault. {set_to(profile, **changes)}, for fewer cycles; space_overhead is "
        f"{overhead} now.{price if freed else ''}"
    )


def fruitless_cycles(profile: Profile) -> Iterator[Diagnosis]:
    """Fewer cycles are worth having sooner where they would take next to no memory."""
    least = _LEAST_SHARE_IF_FREE if _fruitless_cost(_NEXT_TO_NONE_FREED, profile) else _LEAST_SHARE
    cost, overhead = _fruitless_cost(_FEW_FREED, profile), in_force("space_overhead", profile)
    if not (overhead and 2 * overhead <= _ADVISED_OVERHEAD and profile.evidence):
        return
    saving = cost - cost * overhead // _ADVISED_OVERHEAD
    if cost < least * profile.total["Ir"] or saving < LEAST_BLAMELESS_INSTRUCTIONS:
        return
    if heap_slack(profile) or _pacer(profile)[0] == Cause.PRESSURE:
        return
    cycles = profile.evidence.all_cycles
    data = max(profile.owned_sites, key=lambda site: site.words["marked"] or 0)
    holder = holder_of(data.id, profile.containers_at_peak)
    held = f"; its holder is {holder.held_by}" if holder else ""
    maker = f" This line made {_share_of_marking(data, profile)} of what they mark{held}."
    yield Diagnosis(
        data.id,
        cycles.marked_words,
        cost,
        f"Major cycles mark {size(WORD_BYTES * cycles.marked_words)} in all, and free "
        f"{size(WORD_BYTES * cycles.freed_words)}.{'' if data.id.function == BYTECODE else maker} "
        + _paced_by(profile),
        _fewer_cycles(overhead, cycles.freed_words, profile),
        holder=holder,
        saving=saving,
    )
