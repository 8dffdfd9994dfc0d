# SPDX-License-Identifier: GPL-2.0-or-later
"""Applies the rules of a profile's runtime."""

from collections import Counter

from ..grouping import grouped
from ..profile.analyses.table import evidence_in
from ..profile.model import Profile
from ..profile.places import Place
from ..profile.stubs import Error
from .callers import caller_behind, main_caller
from .costs import caused_by
from .finding import Breaches, Diagnosis, FfiRule, Finding, Rule
from .runtimes import adviser_for


def _ffi_rule(error: Error) -> FfiRule:
    """A kind that only a newer tool knows is shown in that tool's words."""
    unknown = FfiRule(error.kind, lambda breaches: "; ".join(breaches.details), "")
    return adviser_for(error.runtime).ffi_rules.get(error.kind, unknown)


def _finding_of(errors: list[Error], profile: Profile, callers: dict[str, Place | None]) -> Finding:
    """The most frequent of the gravest errors gives the place and the advice."""
    errors = sorted(errors, key=lambda error: (error.severity != "error", -error.count))
    worst, rule = errors[0], _ffi_rule(errors[0])
    ways = grouped(errors, lambda error: error.detail_id)
    details = [same[0].detail for same in ways.values()]
    number, size = sum(e.count for e in errors), sum(e.bytes for e in errors)
    breaches = Breaches(number, size, details, list(ways), worst.other)
    by_caller: Counter[Place] = Counter()
    for error in errors:
        by_caller.update({error.caller: error.count} if error.caller else {})
    cost = None
    if rule.causes and profile.heap:
        cost = caused_by(profile.heap.by_stub.get(worst.place.function, []), *rule.causes)
    return Finding(
        worst.kind,
        rule.title,
        worst.severity,
        worst.place,
        breaches.number,
        cost,
        rule.message(breaches),
        rule.advice_by_detail.get(worst.detail_id, rule.advice),
        main_caller(by_caller) if by_caller else callers.get(worst.place.function),
    )


def findings_from_errors(profile: Profile) -> list[Finding]:
    """The errors of one kind in one function are one finding."""
    groups = grouped(profile.errors, lambda e: (e.kind, e.place.function, e.place.file))
    callers = {stub.function.name: stub.caller for stub in profile.stubs or []}
    return [_finding_of(errors, profile, callers) for errors in groups.values()]


def _from_rule(rule: Rule, diagnosis: Diagnosis, profile: Profile) -> Finding:
    return Finding(
        rule.kind,
        diagnosis.title or rule.title,
        rule.severity,
        diagnosis.place,
        diagnosis.number,
        diagnosis.cost,
        diagnosis.message,
        diagnosis.advice,
        caller_behind(diagnosis, profile),
        diagnosis.holder,
        diagnosis.weight,
        rule.is_leak,
        (diagnosis.cost or 0) if diagnosis.saving is None else diagnosis.saving,
        rule.symptoms,
        diagnosis.bytes,
    )


def _add_from_rules(rules: tuple[Rule, ...], profile: Profile, findings: list[Finding]) -> None:
    """A rule gives way only to what has been found before it."""
    known = [(finding.kind, finding.place.function) for finding in findings]
    for rule in rules:
        named = {function for kind, function in known if kind in rule.gives_way_to}
        explained = sum(each.cost or 0 for each in findings if each.kind in rule.explained_by)
        for diagnosis in rule.diagnose(profile):
            is_explained = explained and 2 * explained >= (diagnosis.cost or 0)
            maker = (diagnosis.maker or diagnosis.place).function
            if not (is_explained or maker in named):
                findings.append(_from_rule(rule, diagnosis, profile))
                known.append((rule.kind, maker))


def _order(finding: Finding, with_symptoms: list[Finding]) -> tuple[int, ...]:
    held = finding.holder.bytes if finding.is_leak and finding.holder else 0
    own = finding.saving if finding.severity == "cost" else finding.cost or 0
    its_causes = (each for each in with_symptoms if finding.kind in each.symptoms)
    causes = [each.saving for each in its_causes if 2 * each.saving >= own]
    rest = bool(causes), -(finding.cost or 0), -(finding.count or 0)
    return not finding.is_leak, -held, -min([own, *causes]), *rest


def findings_in(profile: Profile) -> list[Finding] | None:
    """Leaks, then by what each would save; or None if there is nothing that a rule could judge."""
    if not evidence_in(profile) and not profile.errors:
        return None
    found = findings_from_errors(profile)
    for name in dict.fromkeys(runtime.name for runtime in profile.runtimes):
        _add_from_rules(adviser_for(name).rules, profile, found)
    with_symptoms = [finding for finding in found if finding.symptoms]
    return sorted(found, key=lambda finding: _order(finding, with_symptoms))
