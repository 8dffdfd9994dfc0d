# SPDX-License-Identifier: GPL-2.0-or-later
"""Judges a profile against the limits of `gccost check`."""

from collections.abc import Callable, Iterator
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from ..findings.rules import findings_in
from ..profile import gaps
from ..profile.heap import WORD_BYTES
from ..profile.ids import Check
from ..profile.model import Profile
from ..text import count, size
from .memory import LEAST_LIVE_GROWTH

# Of the baseline's instructions. One more collection can double a GC cost that is next to nothing.
_LEAST_GC_GROWTH = Fraction(1, 1000)


class Outcome(Enum):
    PASSED = "ok"
    FAILED = "FAIL"
    SKIPPED = "note"  # a remark, which decides nothing
    UNKNOWN = "?"


class Judgement(NamedTuple):
    outcome: Outcome
    reason: str


def _against(fact: str, value: Fraction, limit: Fraction) -> Judgement:
    """`fact` has a place for the value, which gets the digits that tell it from the limit."""
    digits = next((n for n in range(1, 9) if (round(value, n) > limit) == (value > limit)), 9)
    fact = fact.format(f"{float(abs(value)):,.{digits}f}%")
    outcome, word = (Outcome.FAILED, "over") if value > limit else (Outcome.PASSED, "within")
    return Judgement(outcome, f"{fact}, {word} the limit of {float(limit):.12g}%")


def gc_share(profile: Profile, limit: Fraction) -> Judgement:
    if not profile.roles:
        return Judgement(Outcome.UNKNOWN, f"--max-gc-share: {profile.why_no_roles}")
    value = Fraction(100 * profile.total["GcIr"], profile.total["Ir"] or 1)
    return _against("The GC runs {} of the instructions", value, limit)


def _knows_c_memory(profile: Profile) -> bool:
    return profile.memory is not None and profile.memory.peak_c_bytes is not None


def _peak_live(profile: Profile, with_c_memory: bool = True) -> int | None:
    if not (memory := profile.memory) or memory.peak_live_words is None:
        return None
    return memory.peak_live_bytes if with_c_memory else memory.peak_live_words * WORD_BYTES


def live_data(profile: Profile, limit: int) -> Judgement:
    peak = _peak_live(profile)
    if peak is None:
        return Judgement(Outcome.UNKNOWN, "--max-live: the peak of live data was not measured")
    if peak <= limit and not _knows_c_memory(profile):
        reason = "--max-live: the C memory that live data owns is known only with --ffi-audit=yes"
        return Judgement(Outcome.UNKNOWN, reason)
    shown = [size(n) if size(peak) != size(limit) else count(n, "byte") for n in (peak, limit)]
    outcome, word = (Outcome.FAILED, "over") if peak > limit else (Outcome.PASSED, "within")
    return Judgement(outcome, f"Live data peaks at {shown[0]}, {word} the limit of {shown[1]}")


def _growth(
    subject: str, old: int, new: int, limit: Fraction, shown: Callable[[int], str] = "{:,}".format
) -> Judgement:
    if old == new:
        return Judgement(Outcome.PASSED, f"{subject} stayed at {shown(new)}")
    if old == 0:
        return Judgement(Outcome.FAILED, f"{subject} rose from 0 to {shown(new)}")
    fact = f"{subject} {'rose' if new > old else 'fell'} by {{}}, from {shown(old)} to {shown(new)}"
    return _against(fact, Fraction(100 * (new - old), old), limit)


def _live_growth(baseline: Profile, profile: Profile, limit: Fraction) -> Iterator[Judgement]:
    with_c_memory = _knows_c_memory(baseline) and _knows_c_memory(profile)
    old, new = (_peak_live(each, with_c_memory) for each in (baseline, profile))
    subject = "The peak of live data"
    if old is not None and new is not None:
        subject += "" if with_c_memory else ", without C memory,"
        growth = _growth(subject, old, new, limit, size)
        if growth.outcome is Outcome.FAILED and new - old < LEAST_LIVE_GROWTH:
            reason = f"rose from {size(old)} to {size(new)}, by under {size(LEAST_LIVE_GROWTH)}"
            growth = Judgement(Outcome.PASSED, f"{subject} {reason}")
        yield growth
    elif new is not None and baseline.memory is None:
        yield Judgement(Outcome.SKIPPED, f"{subject} is not compared: the baseline is too old")
    elif (old, new) != (None, None):
        which = "baseline" if old is None else "profile"
        yield Judgement(Outcome.UNKNOWN, f"--max-increase: the {which} has no peak of live data")


def _stack_growth(baseline: Profile, profile: Profile, limit: Fraction) -> Iterator[Judgement]:
    """Dropped fibers are not live. The whole resident peak would vary with the cycles' timing."""
    old, new = (
        (each.memory.resident or {}).get("stacks") if each.memory else None
        for each in (baseline, profile)
    )
    if old is not None and new is not None and new - old >= LEAST_LIVE_GROWTH:
        yield _growth("Stacks and fibers", old, new, limit, size)


def _unsound(subject: str, profile: Profile) -> Iterator[Judgement]:
    if sentences := gaps.cut_short(profile):
        yield Judgement(Outcome.UNKNOWN, f"{subject}: {' '.join(sentences).removesuffix('.')}")


def soundness(profile: Profile) -> Iterator[Judgement]:
    """What the profile covers, and whether that is enough for a pass to mean anything."""
    yield from _unsound("the run", profile)
    if extent := gaps.extent(profile):
        yield Judgement(Outcome.SKIPPED, f"This covers {extent}")
    for sentence in gaps.mishaps(profile):
        if sentence not in gaps.cut_short(profile):
            yield Judgement(Outcome.SKIPPED, sentence)
    for check, why in profile.unchecked:
        option = "--alloc-sites=no" if check == Check.SITES else "--ffi-audit=no"
        yield Judgement(Outcome.UNKNOWN, f"{check}: not checked, as {why} ({option} waives this)")


def increases(baseline: Profile, profile: Profile, limit: Fraction) -> Iterator[Judgement]:
    yield from _unsound("the baseline", baseline)
    yield _growth("All instructions", baseline.total["Ir"], profile.total["Ir"], limit)
    if baseline.roles and profile.roles:
        old, new = baseline.total["GcIr"], profile.total["GcIr"]
        growth = _growth("The GC's instructions", old, new, limit)
        if growth.outcome is Outcome.FAILED and new - old < _LEAST_GC_GROWTH * baseline.total["Ir"]:
            reason = f"The GC's instructions rose from {old:,} to {new:,}, by under 0.1% of the run"
            growth = Judgement(Outcome.PASSED, reason)
        yield growth
    elif baseline.roles or profile.roles:
        which, blind = ("profile", profile) if baseline.roles else ("baseline", baseline)
        yield Judgement(Outcome.UNKNOWN, f"--max-increase: {blind.why_no_roles} in the {which}")
    else:
        yield Judgement(Outcome.SKIPPED, f"Since {profile.why_no_roles}, only the total counts")
    yield from _stack_growth(baseline, profile, limit)
    yield from _live_growth(baseline, profile, limit)


def errors(profile: Profile) -> Iterator[Judgement]:
    found = [
        f"{finding.kind} in {finding.place.located}: {finding.message}"
        for each in (*profile.predecessors.values(), profile)
        for finding in findings_in(each) or []
        if finding.severity == "error"
    ]
    for reason in dict.fromkeys(found):
        yield Judgement(Outcome.FAILED, reason)
    if found:
        return
    if profile.stubs is None:
        yield Judgement(Outcome.SKIPPED, "The FFI was not audited, so errors were not looked for")
    elif all(each.check == Check.SITES for each in profile.unchecked):
        yield Judgement(Outcome.PASSED, "No finding is an error")
