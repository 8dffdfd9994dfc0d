# SPDX-License-Identifier: GPL-2.0-or-later
"""The timeline agrees with the runtime's counters and the profile's totals, at any length."""

import json
import math
from collections import Counter
from itertools import pairwise

import pytest
from harness import (
    NO_CACHES,
    PRINT_COUNTERS,
    each_ocaml,
    each_ocaml_5,
    execute,
    main_build_ocamls,
    profile,
    runtime_counters,
)
from toolchains import BUILDS, DEBIAN_PYTHON, OCAMLS, PROGRAMS, output_of


def trace_of(result):
    path = result.path.with_name("trace.json")
    output_of([result.build.gccost, "trace", result.path, "-o", path])
    trace = json.loads(path.read_text())
    return trace, [event for event in trace["traceEvents"] if event["ph"] == "X"]


def check_order(spans):
    for before, after in pairwise(sorted(spans, key=lambda span: (span["tid"], span["ts"]))):
        assert before["tid"] != after["tid"] or before["ts"] + before["dur"] <= after["ts"]


def pause_lengths(spans):
    """On one thread, the spans of a pause touch."""
    lengths, end = [], None
    for span in spans:
        lengths.append(span["dur"] + (lengths.pop() if span["ts"] == end else 0))
        end = span["ts"] + span["dur"]
    return sorted(lengths)


@each_ocaml
def test_every_collection_is_on_it(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/maps.ml", tmp_path), 50000]
    result = profile(build, tmp_path, command, NO_CACHES, variables=PRINT_COUNTERS)
    trace, spans = trace_of(result)
    check_order(spans)
    minors = [span["args"]["reason"] for span in spans if span["name"] == "minor"]
    assert len(minors) == runtime_counters(result.done.stderr)["minor_collections"]
    reasons = result.json["reasons"]
    assert Counter(minors) == {
        r["reason"]: r["count"] for r in reasons if r["collection"] == "minor"
    }
    assert sum(span["dur"] for span in spans) == pytest.approx(result.json["gc"]["Ir"], rel=0.002)
    assert spans[-1]["ts"] < result.total
    assert {span["args"]["phase"] for span in spans} >= {"minor", "mark", "sweep"}
    assert spans[0]["args"]["heap_words"] < spans[-1]["args"]["heap_words"]
    assert "instruction" in trace["traceEvents"][0]["args"]["name"]

    lengths, pauses = pause_lengths(spans), result.json["pauses"]
    assert (pauses["count"], pauses["max"]) == (len(lengths), lengths[-1])
    assert pauses["p90"] == lengths[math.ceil(0.9 * len(lengths)) - 1]
    assert [pause["Ir"] for pause in pauses["longest"]] == lengths[:-11:-1]
    assert f"{len(lengths)} pauses, in instructions" in output_of(
        [build.gccost, "annotate", result.path]
    )


@each_ocaml_5
def test_each_domain_has_its_own_track(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/domains.ml", tmp_path)], NO_CACHES)
    _, spans = trace_of(result)
    check_order(spans)
    assert len({span["tid"] for span in spans if span["name"] == "minor"}) > 2
    assert sum(span["dur"] for span in spans) <= result.json["gc"]["Ir"]


def test_thinning_keeps_the_longest_and_the_totals(cc, tmp_path):
    command, options = [cc("many_pauses.c", "-O1")], [*NO_CACHES, "--gc-fn=collect:minor"]
    result = profile(BUILDS[0], tmp_path, command, options)
    pauses, (trace, spans) = result.json["pauses"], trace_of(result)
    assert pauses["count"] == result.functions["collect"]["calls"] == 200_000
    assert pauses["total_Ir"] == result.json["gc"]["Ir"]
    assert 5000 < len(spans) == pauses["kept"] <= 20_000
    assert f"{len(spans):,} of 200,000 pauses" in trace["traceEvents"][0]["args"]["name"]

    lengths = sorted(span["dur"] for span in spans)
    short, step = lengths[0], lengths[-1] - lengths[-2]
    assert [round((length - short) / step) for length in lengths[-100:]] == list(range(1, 101))
    assert pauses["median"] == pytest.approx(short, rel=0.004)
    assert pauses["max"] == lengths[-1]


def test_a_signal_handler_does_not_split_a_pause(cc, tmp_path):
    command, options = [cc("interrupted_pauses.c")], [*NO_CACHES, "--gc-fn=collect:mark"]
    report = profile(BUILDS[0], tmp_path, command, options).json
    assert (report["pauses"]["count"], report["pauses"]["total_Ir"]) == (10, report["gc"]["Ir"])


@pytest.mark.parametrize(
    "command",
    [
        ["lua5.4", PROGRAMS / "lua/steps.lua", 3, 4],
        [DEBIAN_PYTHON, PROGRAMS / "cpython/trees.py", 1],
    ],
    ids=["lua", "cpython"],
)
def test_minor_collections_are_those_that_the_runtime_counts(tmp_path, command):
    result = profile(BUILDS[0], tmp_path, command, NO_CACHES)
    _, spans = trace_of(result)
    assert sum(span["name"] == "minor" for span in spans) == result.json["collections"]["minor"] > 0


@main_build_ocamls
def test_heap_growth_shows_as_kernel_work(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/maps.ml", tmp_path), 50000]
    result = profile(build, tmp_path, command, [*NO_CACHES, "--trace-syscalls=yes"])
    traced = Counter(
        line.split()[1] for line in result.done.stderr.splitlines() if ") sys_" in line
    )
    memory = [work for work in result.json["kernel"] if work["kind"] in ("memory", "mapping")]
    names = "mmap", "munmap", "mremap", "mprotect", "madvise", "brk"
    assert sum(work["calls"] for work in memory) == sum(traced[f"sys_{name}"] for name in names)
    (growth,) = (work for work in memory if work["role"] == "heap")
    assert growth["calls"] > 2
    assert growth["cpu_ns"] > 0


def test_trace_names_what_is_missing(cc, tmp_path):
    result = profile(BUILDS[0], tmp_path, ["true"])
    done = execute([BUILDS[0].gccost, "trace", result.path, "-o", "t.json"], tmp_path)
    assert (done.returncode, "no collector was recognised" in done.stderr) == (2, True)

    result = profile(BUILDS[0], tmp_path, [OCAMLS[0].compile("ocaml/maps.ml", tmp_path), 10])
    done = execute([BUILDS[0].gccost, "trace", result.path, "-o", result.path], tmp_path)
    assert (done.returncode, "is a profile" in done.stderr) == (2, True)
