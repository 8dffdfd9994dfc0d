# SPDX-License-Identifier: GPL-2.0-or-later
"""Code that causes a fifth of the run, and that no other rule explains."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...profile.heap import BYTECODE, WORD_BYTES, Site
from ...profile.ids import Cause
from ...profile.model import Profile
from ...profile.paths import CallPath
from ...profile.places import Place
from ...text import size
from ..costs import LEAST_BLAMELESS_INSTRUCTIONS, is_a_fifth, notable_functions
from ..finding import Diagnosis
from .allocation import major_advice, promotion_advice
from .blocks import noun_for, words_of
from .growth import is_growing, leaks_roots
from .settings import NO_FAULT, TUNE

_IF_GROWING = f"If this is what grows, mend that. Otherwise nothing is at fault. {TUNE}"
# What the line does, and the change, by its main cause.
_OTHER_CAUSES: dict[str, tuple[str, str]] = {
    Cause.ALLOCATION: ("Its blocks die young, which is the cheapest that they can.", NO_FAULT),
    Cause.FINALISERS: ("The finalisers of its custom blocks run.", "Use the blocks again."),
    Cause.PRESSURE: ("The sizes that its custom blocks declare hurry the collector.", NO_FAULT),
    Cause.GENERATIONAL_ROOTS: (
        "Every major cycle scans the roots that it registers.",
        "Keep the values in one OCaml table, which needs a single root.",
    ),
    Cause.REMEMBERED_SET: (
        "It stores so many young values in old blocks that minor collections come early.",
        f"Store into old blocks less often. {TUNE}",
    ),
}


def _explanation(sites: list[Site], profile: Profile) -> tuple[str, str]:
    """The message and the advice."""
    site = max(sites, key=lambda each: each.caused["Ir"])
    cause = site.main_cause
    if cause not in (Cause.PROMOTION, Cause.MAJOR_ALLOCATION):
        return _OTHER_CAUSES.get(cause, ("It has several small costs.", NO_FAULT))
    entered = size(WORD_BYTES * words_of(sites, "promoted", "major"))
    block = site.promoted_block if cause == Cause.PROMOTION else site.major_block
    message = f"{entered} of its {noun_for(block)} reach the major heap"
    if site.words["peak_live"] is None:
        return f"{message}.", TUNE
    live = words_of(sites, "peak_live")
    message += f", and up to {size(WORD_BYTES * live)} are live at once."
    if 2 * live >= words_of(sites, "promoted", "major"):
        advice = _IF_GROWING if is_growing(profile) else NO_FAULT
        return f"{message} Data that is kept has to be copied and marked.", advice
    advise = promotion_advice if cause == Cause.PROMOTION else major_advice
    return message, advise(site, profile)


def _is_costly(cost: int, profile: Profile) -> bool:
    """What leaked roots keep alive is no news beside that error."""
    is_judged = profile.evidence is not None and not leaks_roots(profile)
    return is_judged and cost >= LEAST_BLAMELESS_INSTRUCTIONS and is_a_fifth(cost, profile)


def _diagnosis(place: Place, cost: int, message: str, advice: str) -> Diagnosis:
    saving = 0 if advice in (NO_FAULT, _IF_GROWING) else None
    return Diagnosis(place, None, cost, message, advice, saving=saving)


def _costly_functions(profile: Profile) -> Iterator[Diagnosis]:
    for sites in notable_functions(profile):
        cost, worst = sum(s.caused["Ir"] for s in sites), max(sites, key=lambda s: s.caused["Ir"])
        if worst.id.function != BYTECODE and _is_costly(cost, profile):
            yield _diagnosis(worst.id, cost, *_explanation(sites, profile))


def wasteful_functions(profile: Profile) -> Iterator[Diagnosis]:
    return (each for each in _costly_functions(profile) if each.saving is None)


def blameless_functions(profile: Profile) -> Iterator[Diagnosis]:
    return (each for each in _costly_functions(profile) if each.saving is not None)


def costly_callers(profile: Profile) -> Iterator[Diagnosis]:
    """A line may call several functions that each cause little."""
    if not (profile.heap and _is_costly(sum(profile.heap.caused_by_function), profile)):
        return
    by_caller: defaultdict[Place, list[CallPath]] = defaultdict(list)
    for path in profile.heap.paths or []:
        for frame in reversed(path.frames_to_site) if path.caused else ():
            if frame.function != path.site.function and frame.function not in profile.packages:
                by_caller[frame].append(path)
                break
    for caller, paths in by_caller.items():
        if not _is_costly(cost := sum(path.caused for path in paths), profile):
            continue
        costs: Counter[Place] = Counter()
        for path in paths:
            costs[path.site] += path.caused
        site = profile.heap.by_place.get(max(costs, key=costs.__getitem__))
        if site:
            message, advice = _explanation([site], profile)
            lead = f"It calls the lines that cause this, led by {site.id.located}. "
            yield _diagnosis(caller, cost, lead + message, advice)._replace(maker=site.id)
