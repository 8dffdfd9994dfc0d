# SPDX-License-Identifier: GPL-2.0-or-later
"""The checks that apply to a program and were wanted, but were not made."""

from collections.abc import Iterator

from ..ids import Capability, Check
from ..model import Profile, Unchecked
from ..values import Record
from .analysis import Analysis, Reading


def _read(record: Record, reading: Reading) -> list[Unchecked]:
    entries = record["unchecked"]
    return [Unchecked(reading.id("check", each["check"]), str(each["why"])) for each in entries]


def _implied_by_first_release(profile: Profile, sites: Record | None) -> Iterator[Unchecked]:
    """Its profiles have no `audit` record, and gave no reason for unknown fates."""
    if not profile.stubs:
        return
    if sites and sites["off_id"] == "unknown-layout":
        yield from (Unchecked(check, str(sites["off"])) for check in (Check.LEAKS, Check.RULES))
    elif any(stub.counts["leaked"] is None for stub in profile.stubs):
        yield Unchecked(Check.LEAKS, "the heap could not be searched")


def _wanted_in(profile: Profile, process: Record) -> Iterator[str]:
    """The checks that apply to the runtime, unless the user turned them off."""
    if process.get("wants_sites") and Capability.SITES in profile.can_measure:
        yield Check.SITES
    if process.get("wants_audit") and Capability.STUBS in profile.can_measure:
        yield from (Check.LEAKS, Check.RULES)


def _left_to_others(profile: Profile, record: Record) -> Iterator[Unchecked]:
    """A script that runs the user's program without exec has had nothing audited."""
    if profile.runtime or profile.roles or not record.get("wants_audit"):
        return
    if any(each.only_started_others for each in profile.processes):
        why = "it only started other programs, which need --trace-children=yes"
        yield from (Unchecked(check, why) for check in (Check.LEAKS, Check.RULES))


def complete(profile: Profile, records: list[Record]) -> None:
    """Adds to the `audit` record's list what the other records show, by being there or not."""
    by_kind = {str(record["record"]): record for record in records}
    sites, found = by_kind.get("sites"), list(profile.unchecked)
    if sites and sites["off_id"] is not None:
        found.insert(0, Unchecked(Check.SITES, str(sites["off"])))
    if "audit" not in by_kind:
        found += _implied_by_first_release(profile, sites)
    why = profile.why_no_roles if not profile.roles else "the runtime did not report to the tool"
    for check in _wanted_in(profile, by_kind.get("process", {})):
        has_run = profile.heap is not None if check == Check.SITES else profile.stubs is not None
        if not has_run and check not in (each.check for each in found):
            found.append(Unchecked(check, why))
    profile.unchecked = [*found, *_left_to_others(profile, by_kind.get("process", {}))]


CHECKS: Analysis[list[Unchecked]] = Analysis(
    name="unchecked",
    record="audit",
    read=_read,
    add=lambda terms, _: list(dict.fromkeys(each for term in terms for each in term)),
    nothing=list,
    as_json=lambda profile: {"unchecked": [each._asdict() for each in profile.unchecked]},
    # The search for leaks at a later dump covers all that an earlier one would have.
    without_state=lambda entries: [each for each in entries if each.check != Check.LEAKS],
)
