# SPDX-License-Identifier: GPL-2.0-or-later
"""The report for programs. docs/format.md lists its keys."""

from dataclasses import asdict
from typing import Any

from ..findings.finding import Finding
from ..findings.rules import findings_in
from ..findings.verdict import verdict_on
from ..profile.growth import growing_sites
from ..profile.heap import Heap, HeapPoint
from ..profile.kernel import Kernel
from ..profile.model import Function, Profile
from ..profile.ordering import (
    reasons_by_cost,
    roles_by_cost,
    sites_by_cost,
    stub_causes,
    stubs_by_cost,
)
from ..profile.timeline import Timeline
from ..terminal.pauses import PERCENTILES

FORMAT_VERSION = 1
_LONGEST_PAUSES = 10

Json = dict[str, Any]


def _function(function: Function) -> Json:
    def with_gc(cost: dict[str, int]) -> Json:
        return {**cost, "GcIr": cost.get("GcIr")}

    return {
        **function.id.as_json(),
        "calls": function.calls,
        "self": with_gc(function.self_cost),
        "inclusive": with_gc(function.inclusive_cost),
    }


def _stubs(profile: Profile) -> list[Json]:
    causes = stub_causes(profile)
    return [
        {
            "function": stub.function.name,
            "file": stub.function.file,
            "line": stub.line,
            "caller": stub.caller and stub.caller._asdict(),
            "calls": stub.calls,
            "inclusive_Ir": instructions,
            "objects": stub.objects,
            "owned_bytes": stub.owned_bytes,
            **stub.counts,
            "caused_Ir": None if causes is None else causes[stub.function.name].total(),
            "causes": None if causes is None else causes[stub.function.name],
        }
        for stub, instructions in stubs_by_cost(profile)
    ]


def finding_as_json(finding: Finding) -> Json:
    return {
        "kind": finding.kind,
        "severity": finding.severity,
        **finding.place._asdict(),
        "caller": finding.caller and finding.caller._asdict(),
        "count": finding.count,
        "cost_Ir": finding.cost,
        "message": finding.message,
        "advice": finding.advice,
    }


def _sites(heap: Heap, instructions: int) -> list[Json]:
    growing = growing_sites(heap, instructions)
    return [
        {
            **site.id._asdict(),
            **{f"{name}_words": words for name, words in site.words.items()},
            **{f"caused_{event}": site.caused.get(event) for event in ("Ir", "L1m", "LLm")},
            "causes": site.causes,
            "growing": site.id in growing if heap.history else None,
        }
        for site in sites_by_cost(heap)
    ]


def _heap_point(point: HeapPoint) -> Json:
    return {
        "cycle": point.cycle,
        "Ir": point.instructions,
        "heap_words": point.heap_words,
        "live_words": point.live_words,
        "sites": [
            {**site._asdict(), "live_words": words} for site, words in point.sites.most_common()
        ],
    }


def _pauses(timeline: Timeline) -> Json:
    return {
        "count": timeline.lengths.total(),
        "kept": len(timeline.pauses),
        "total_Ir": timeline.span_instructions.total(),
        **{name: timeline.percentile(percent) for name, percent in PERCENTILES.items()},
        "kinds": {
            kind: {"spans": timeline.span_counts[kind], "Ir": instructions}
            for kind, instructions in timeline.span_instructions.most_common()
        },
        "longest": [
            {
                "Ir": pause.length,
                "thread": pause.thread,
                "spans": [span._asdict() for span in pause.spans],
            }
            for pause in timeline.longest(_LONGEST_PAUSES)
        ],
    }


def generations_as_json(profile: Profile) -> list[Json] | None:
    if profile.generations is None:
        return None
    return [{"collections": n, "Ir": instructions} for n, instructions in profile.generations]


def _kernel(kernel: Kernel) -> list[Json]:
    times = kernel.nanoseconds
    return [
        {"role": key[0], "kind": key[1], "calls": kernel.calls[key], "cpu_ns": times.get(key)}
        for key in sorted(kernel.calls, key=lambda key: -times[key])
    ]


def report(profile: Profile) -> Json:
    runtime, roles, heap, dump = profile.runtime, profile.roles, profile.heap, profile.dump
    functions = sorted(profile.functions, key=lambda f: (-f.self_cost["Ir"], f.id.name))
    findings = findings_in(profile)
    return {
        "format": FORMAT_VERSION,
        "runtime": runtime
        and {"name": runtime.name, "version": runtime.version, "mode": runtime.mode},
        "total": {event: profile.total[event] for event in profile.machine_events},
        "gc": roles and profile.sum_of(roles.phases),
        "mutator": roles and profile.sum_of(roles.parts),
        "phases": roles and roles_by_cost(roles.phases),
        "parts": roles and roles_by_cost(roles.parts),
        "collections": profile.collections,
        "generations": generations_as_json(profile),
        "verdict": asdict(verdict_on(profile)),
        "functions": [_function(function) for function in functions],
        "sites": heap and _sites(heap, profile.total["Ir"]),
        "reasons": heap and [asdict(reason) for reason in reasons_by_cost(heap)],
        "heap": [_heap_point(point) for point in heap.history] if heap and heap.history else None,
        "pauses": profile.timeline and _pauses(profile.timeline),
        "kernel": profile.kernel and _kernel(profile.kernel),
        "dump": dump and {"part": dump.number, "thread": dump.thread, "trigger": dump.trigger},
        "stubs": None if profile.stubs is None else _stubs(profile),
        "findings": None if findings is None else list(map(finding_as_json, findings)),
        "notes": profile.notes,
    }
