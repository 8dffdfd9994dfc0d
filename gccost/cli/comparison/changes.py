# SPDX-License-Identifier: GPL-2.0-or-later
"""What differs between two profiles. Each list has the largest change first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ..findings.finding import Finding
from ..findings.rules import findings_in
from ..profile import gaps
from ..profile.analyses.table import evidence_in
from ..profile.groups import grouped_by
from ..profile.heap import Site
from ..profile.ids import ERRORS, LASTING_ERRORS, Check
from ..profile.model import Cost, Function, Profile
from .alignment import Pair
from .matching import match_findings, match_functions, match_sites
from .memory import MemoryComparison, compare_memory
from .sides import Sides

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Change(Sides[_Item]):
    instructions: int | None  # None if the change is unknown


@dataclass(frozen=True)
class FindingChange(Change[Finding]):
    status: str  # new, gone, kept, or unknown if the other run may not have looked for it


@dataclass(frozen=True)
class Comparison:
    old: Profile
    new: Profile
    events: list[str]  # the machine's events that both have
    total: Change[Cost]
    gc: Change[Cost]
    mutator: Change[Cost]
    phases: dict[str, Change[Cost]] | None
    parts: dict[str, Change[Cost]] | None
    functions: list[Change[Function]]
    sites: list[Change[Site]] | None
    findings: list[FindingChange] | None
    memory: MemoryComparison
    notes: list[str]


def _size(change: Change[_Item]) -> int:
    return abs(change.instructions or 0)


def _changes(pairs: list[Pair[_Item]], cost: Callable[[_Item], int]) -> list[Change[_Item]]:
    changes = [Change(a, b, (cost(b) if b else 0) - (cost(a) if a else 0)) for a, b in pairs]
    return sorted(changes, key=lambda change: (-_size(change), -cost(change.latest)))


def _cost_change(old: Cost | None, new: Cost | None) -> Change[Cost]:
    return Change(old, new, new["Ir"] - old["Ir"] if old and new else None)


def _role_changes(old: dict[str, Cost], new: dict[str, Cost]) -> dict[str, Change[Cost]]:
    """A role that one runtime lacks is not told apart there, which is not to say that it is 0."""
    changes = {name: _cost_change(old.get(name), new.get(name)) for name in old | new}
    return dict(sorted(changes.items(), key=lambda entry: -_size(entry[1])))


def _lacking(profile: Profile, other: Profile) -> list[str]:
    """The titles of the analyses whose findings only `other` can have."""
    return [title for title in evidence_in(other) if title not in evidence_in(profile)]


def _may_have_missed(profile: Profile, other: Profile, finding: Finding) -> bool:
    """Whether `profile` may lack a finding of `other` only for not having looked."""
    check = Check.RULES if finding.kind in ERRORS else Check.SITES
    check = Check.LEAKS if finding.kind in LASTING_ERRORS else check
    is_unchecked = any(each.check == check for each in profile.unchecked)
    is_unchecked |= finding.severity == "memory" and not profile.holders
    is_unchecked |= finding.is_leak and gaps.lacks_last_walk(profile)
    return is_unchecked or bool(_lacking(profile, other) or gaps.cut_short(profile))


def _finding_changes(
    old: Profile, new: Profile, functions: list[Pair[Function]]
) -> list[FindingChange] | None:
    def change(a: Finding | None, b: Finding | None) -> FindingChange:
        if a and b:
            status = "kept"
        elif a:
            status = "unknown" if after is None or _may_have_missed(new, old, a) else "gone"
        else:
            assert b
            status = "unknown" if before is None or _may_have_missed(old, new, b) else "new"
        was, now = a.cost if a else 0, b.cost if b else 0
        if was is None or now is None or status == "unknown":
            return FindingChange(a, b, None, status)
        return FindingChange(a, b, now - was, status)

    before, after = findings_in(old), findings_in(new)
    if before is None and after is None:
        return None
    changes = [change(*pair) for pair in match_findings(before or [], after or [], functions)]
    return sorted(changes, key=lambda each: -_size(each))


def _remarks(profile: Profile) -> list[str]:
    return [*gaps.mishaps(profile), *gaps.not_checked(profile), *gaps.other_notes(profile)]


def _notes(old: Profile, new: Profile) -> list[str]:
    notes = []
    for name, one, other in ("old", old, new), ("new", new, old):
        lacks = {
            "collector": other.roles and not one.roles,
            "cache events": other.has_caches and not one.has_caches,
            "holders": other.holders and not one.holders and one.heap,
        }
        missing = [what for what, is_lacking in lacks.items() if is_lacking] + _lacking(one, other)
        if missing:
            notes.append(f"Not compared, since the {name} profile has none: {', '.join(missing)}.")
    if not old.roles and not new.roles:
        reasons = dict.fromkeys(profile.why_no_roles for profile in (old, new))
        notes.append(f"The GC's cost is unknown: {'; '.join(reasons)}.")
    for name, one, other in ("Old", old, new), ("New", new, old):
        shared = _remarks(other)
        notes += (note if note in shared else f"{name}: {note}" for note in _remarks(one))
    return list(dict.fromkeys(notes))


def compare(old: Profile, new: Profile, group_by: str = "line") -> Comparison:
    def side(which: str) -> Change[Cost]:
        return _cost_change(
            *(p.sum_of(getattr(p.roles, which)) if p.roles else None for p in (old, new))
        )

    functions = match_functions(old, new)
    before, after = grouped_by(group_by, old), grouped_by(group_by, new)
    groups = functions if before.functions is old.functions else match_functions(before, after)
    phases = parts = sites = pairs = None
    if old.roles and new.roles:
        phases = _role_changes(old.roles.phases, new.roles.phases)
        parts = _role_changes(old.roles.parts, new.roles.parts)
    if before.heap and after.heap:
        pairs = match_sites(before.heap.sites, after.heap.sites, groups)
        sites = _changes(pairs, lambda site: site.caused["Ir"])
    return Comparison(
        old,
        new,
        [event for event in old.machine_events if event in new.events],
        _cost_change(old.total, new.total),
        side("phases"),
        side("parts"),
        phases,
        parts,
        _changes(groups, lambda function: function.self_cost["Ir"]),
        sites,
        _finding_changes(old, new, functions),
        compare_memory(old, new, functions, pairs),
        _notes(old, new),
    )
