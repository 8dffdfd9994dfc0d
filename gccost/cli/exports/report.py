# SPDX-License-Identifier: GPL-2.0-or-later
"""The report for programs. docs/json.md lists its keys."""

from dataclasses import asdict

from ..findings.finding import Finding
from ..findings.focus import Entry, focus_of
from ..findings.rules import findings_in
from ..findings.verdict import verdict_on
from ..profile import gaps
from ..profile.analyses.heap_json import site_as_json
from ..profile.analyses.holders import holder_as_json
from ..profile.analyses.table import ANALYSES
from ..profile.groups import grouped_by
from ..profile.model import Function, Profile
from ..profile.ordering import functions_by_cost, roles_by_cost
from ..profile.values import Json

FORMAT_VERSION = 1
# The keys come in this order, so that reports can be compared as text. Any others follow.
_ORDER = (
    *("format", "runtime", "total", "gc", "mutator", "phases", "parts", "collections"),
    *("generations", "verdict", "functions", "sites", "reasons", "heap", "pauses", "kernel"),
    *("dump", "stubs", "findings", "notes"),
)


def _function(function: Function) -> Json:
    def with_gc(cost: dict[str, int]) -> Json:
        return {**cost, "GcIr": cost.get("GcIr")}

    return {
        **function.id.as_json(),
        "calls": function.calls,
        "self": with_gc(function.self_cost),
        "inclusive": with_gc(function.inclusive_cost),
    }


def _entry(entry: Entry) -> Json:
    caller = entry.caller and entry.caller._asdict()
    return {"kind": entry.kind, **entry.place._asdict(), "caller": caller, "caused_Ir": entry.cost}


def finding_as_json(finding: Finding) -> Json:
    return {
        "kind": finding.kind,
        "severity": finding.severity,
        **finding.place._asdict(),
        "caller": finding.caller and finding.caller._asdict(),
        "holder": finding.holder and holder_as_json(finding.holder),
        "count": finding.count,
        "cost_Ir": finding.cost,
        "message": finding.message,
        "advice": finding.advice,
    }


def processes_as_json(profile: Profile) -> Json:
    return {
        "processes": len(profile.commands),
        "mishaps": gaps.mishaps(profile) if profile.processes else None,
    }


def report(profile: Profile, group_by: str = "line") -> Json:
    runtime, roles, dump = profile.runtime, profile.roles, profile.dump
    findings = findings_in(profile)
    whole: Json = {
        "format": FORMAT_VERSION,
        "runtime": runtime and runtime.as_json(),
        "total": {event: profile.total[event] for event in profile.machine_events},
        "gc": roles and profile.sum_of(roles.phases),
        "mutator": roles and profile.sum_of(roles.parts),
        "phases": roles and roles_by_cost(roles.phases),
        "parts": roles and roles_by_cost(roles.parts),
        "verdict": asdict(verdict_on(profile)),
        "functions": list(map(_function, functions_by_cost(profile))),
        "dump": dump and {"part": dump.number, "thread": dump.thread, "trigger": dump.trigger},
        "findings": None if findings is None else list(map(finding_as_json, findings)),
        "focus": profile.heap and list(map(_entry, focus_of(profile, findings or []))),
        "notes": profile.notes,
        **processes_as_json(profile),
    }
    for analysis in ANALYSES:
        whole |= analysis.as_json(profile)
    if group_by != "line":
        groups = grouped_by(group_by, profile).heap
        whole["groups"] = groups and list(map(site_as_json, groups.sites_by_cost))
    return dict.fromkeys(_ORDER) | whole
