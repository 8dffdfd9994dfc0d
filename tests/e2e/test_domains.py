# SPDX-License-Identifier: GPL-2.0-or-later
"""OCaml 5's domains: steady figures, their number, and the reasons for their collections."""

import re
from collections import Counter

import pytest
from harness import NO_CACHES, each_ocaml_5, profile, totals_in, valgrind
from toolchains import output_of


def minor_reasons(result):
    reasons = [reason for reason in result.json["reasons"] if reason["collection"] == "minor"]
    counts = Counter({reason["reason"]: reason["count"] for reason in reasons})
    assert counts.total() == result.json["collections"]["minor"]
    return +counts


@each_ocaml_5
@pytest.mark.parametrize("runs", [3, pytest.param(10, marks=pytest.mark.long)])
@pytest.mark.parametrize("mode", ["pool", "waves"])
def test_the_same_work_gives_the_same_figure(build, ocaml, tmp_path, mode, runs):
    program = ocaml.compile("ocaml/domain_spin.ml", tmp_path)

    def totals(mode):
        valgrind(build, tmp_path, [*NO_CACHES, "--gccost-out-file=out", program, mode])
        return totals_in(tmp_path / "out")

    alone, all_runs = totals("alone"), [totals(mode) for _ in range(runs)]
    collector = [run["GcIr"] for run in all_runs]
    assert max(collector) < 1.05 * min(collector)
    # Spinning made it a fifth of the run, and added as much again to the mutator.
    assert max(collector) < 0.04 * alone["Ir"]
    assert max(run["MutIr"] for run in all_runs) < 1.05 * alone["MutIr"]


@each_ocaml_5
@pytest.mark.parametrize(("mode", "domains"), [("alone", 1), ("pool", 8)])
def test_several_domains_are_counted_and_not_judged(build, ocaml, tmp_path, mode, domains):
    program = ocaml.compile("ocaml/domain_spin.ml", tmp_path)
    result = profile(build, tmp_path, [program, mode], NO_CACHES)
    assert result.json["domains"] == domains
    assert result.json["verdict"]["kind"] == ("normal" if domains == 1 else None)
    head = output_of([build.gccost, "annotate", result.path]).split("GC ")[0]
    for text in head, result.done.stderr.split("GC ")[0]:
        assert re.findall(r"(\d+) domains", text) == (["8"] if domains > 1 else [])


@each_ocaml_5
@pytest.mark.parametrize("bytecode", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_domain_that_ends_forces_a_collection(build, ocaml, tmp_path, bytecode):
    program = ocaml.compile("ocaml/domain_per_task.ml", tmp_path, bytecode=bytecode)
    result = profile(build, tmp_path, [program, "bad"], NO_CACHES)
    assert result.json["domains"] == 151
    reasons = minor_reasons(result)
    # OCaml 5.0 counts a collection once for each domain.
    assert reasons.pop("a domain ended") == (300 if ocaml.version == "5.0" else 150)
    assert reasons.total() < 10


@each_ocaml_5
@pytest.mark.parametrize("ending", ["join", "abandon"])
def test_a_request_keeps_its_reason_among_other_domains(build, ocaml, tmp_path, ending):
    program = ocaml.compile("ocaml/domain_requests.ml", tmp_path)
    result = profile(build, tmp_path, [program, ending], NO_CACHES)
    reasons = minor_reasons(result)
    # One collection may serve the requests of several domains, and so may a major cycle's.
    assert reasons.total() >= 20
    per_cycle = 3 if ocaml.version == "5.0" else 1
    assert reasons.pop("major cycle", 0) <= per_cycle * (result.json["collections"]["major"] + 1)
    assert reasons.pop("large array of a young value") > reasons.total()
    assert set(reasons) <= {"a domain ended", "another domain", "explicit call"}
