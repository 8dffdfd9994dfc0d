# SPDX-License-Identifier: GPL-2.0-or-later
"""Each rule, on a profile of a billion instructions that holds only what the rule reads."""

from collections import Counter

import pytest
from cli.findings.focus import focus_heading, focus_of
from cli.findings.ocaml.reference import reference_shares
from cli.findings.ranking import rank
from cli.findings.rules import findings_in
from cli.findings.runtimes import ADVISERS
from cli.findings.verdict import verdict_on
from cli.profile import ids
from cli.profile.heap import LIFE_COUNTS, NO_OWNER, TRAIT_COUNTS, WORD_COUNTS, Heap, Reason, Site
from cli.profile.merge import merge
from cli.profile.model import Function, Profile, Roles, Runtime
from cli.profile.places import CallId, FunctionId, Place
from cli.profile.stubs import STUB_COUNTS, Error, Stub
from cli.terminal.first_screen import first_screen

RUN = 10**9
PERCENT = RUN // 100
MIB = 2**20
CHURN = {"allocated": 2000, "promoted": 1000, "died_promoted": 1000, "peak_live": 100}


def site(name, causes, line=7, stub=None, **words):
    """`causes` are in percent of the run."""
    costs = Counter({cause: int(share * PERCENT) for cause, share in causes.items()})
    words = dict.fromkeys(WORD_COUNTS + LIFE_COUNTS + TRAIT_COUNTS, 0) | words
    return Site(Place(name, "m.ml", line), {"Ir": costs.total()}, words, costs, stub)


def reason(collection, reason_id, count, share=0):
    return Reason(collection, reason_id, "words", count, {"Ir": share * PERCENT})


def function_id(name):
    return FunctionId(name, "m.ml", "prog")


def function(name, *callers, calls=1):
    """Each caller is a name, a line and a percentage of the run."""
    edges = Counter({CallId(function_id(n), "m.ml", at): s * PERCENT for n, at, s in callers})
    cost = {"Ir": edges.total(), "MutIr": edges.total()}
    return Function(function_id(name), calls, cost, cost, edges)


def stub(name="make", objects=1000, owned=0, **counts):
    caller = Place("M.run", "m.ml", 3)
    counts = dict.fromkeys(STUB_COUNTS, 0) | counts
    return Stub(function_id(name), 5, caller, 1000, objects, owned * objects, counts)


def run(
    *facts,
    runtime="ocaml",
    version="4.14",
    mode="native",
    minor=100,
    major=10,
    barrier=0,
    total=RUN,
):
    def each(kind):
        return [fact for fact in facts if isinstance(fact, kind)]

    gc = sum(site.caused["Ir"] for site in each(Site))
    profile = Profile(
        ["prog"],
        ["Ir"],
        {"Ir": total, "GcIr": gc},
        each(Function),
        Runtime(runtime, runtime, version, mode),
        Roles({"mark": {"Ir": gc}}, {"barrier": {"Ir": barrier * PERCENT}}),
        {"minor": minor, "major": major, "compactions": 0},
        each(Stub),
        each(Error),
        Heap(each(Site), each(Reason)),
    )
    profile.library = {f.id for f in each(Function) if f.id.name.startswith(("caml_", "Stdlib."))}
    return profile


def found(*facts, **others):
    return [(f.kind, f.place.function) for f in findings_in(run(*facts, **others))]


def only(kind, *facts, **others):
    (finding,) = findings_in(run(*facts, **others))
    assert finding.kind == kind
    return finding


def test_a_cost_needs_a_tenth_of_the_run_and_ten_million_instructions():
    assert found(site("M.f", {"stack": 10})) == [("deep-stack", "M.f")]
    assert not found(site("M.f", {"stack": 9.9}))
    assert not found(site("M.f", {"stack": 0.9}), total=PERCENT)
    assert not found(site(NO_OWNER, {"stack": 50}))


@pytest.mark.parametrize(
    ("shares", "n_found"), [([7, 7, 7], 3), ([7, 7], 0), ([4] * 9, 0), ([11, 6], 1), ([15, 6], 2)]
)
def test_a_few_functions_can_share_a_cause(shares, n_found):
    assert len(found(*(site(f"M.f{n}", {"stack": s}) for n, s in enumerate(shares)))) == n_found


def test_promotion():
    lines = [site("M.f", {"promotion": s}, line, **CHURN) for line, s in ((1, 5), (2, 16))]
    finding = only("promotion", *lines)
    assert (finding.place.line, finding.count, finding.cost) == (2, 2000, 21 * PERCENT)
    assert "lists" not in finding.advice
    assert "lists" in only("promotion", *lines, function("Stdlib.List.map", ("M.f", 2, 1))).advice
    assert not found(lines[1])
    assert not found(*lines, major=1)
    assert not found(site("M.f", {"promotion": 60}, **CHURN | {"peak_live": 500}))


def test_a_dump_does_not_promote_more_than_all_of_a_functions_words():
    line = site("M.f", {"promotion": 30}, **CHURN | {"allocated": 990})
    assert "100.0% of its own" in only("promotion", line).message


def test_major_allocation():
    def buffers(share, live):
        return site("M.f", {"major_allocation": share}, major=900, died_major=900, peak_live=live)

    finding = only("major-allocation", buffers(20, 300))
    assert finding.count == 900
    assert "OCAMLRUNPARAM" not in finding.advice
    assert not found(buffers(19, 300))
    assert not found(buffers(60, 900))


def test_write_barrier():
    stores = function("caml_modify", ("M.f", 4, 10), ("M.f", 9, 20), ("M.g", 2, 2), calls=3200)
    finding = only("write-barrier", stores, barrier=32)
    assert (finding.place, finding.count) == (("M.f", "m.ml", 9), 3000)
    assert "(a : int array)" in finding.advice
    assert "Field" in only("write-barrier", stores, stub("M.f"), barrier=32).advice
    assert not found(stores, barrier=32, mode="bytecode")
    assert not found(stores, barrier=9)  # the rest of the calls' cost was collections


def test_the_librarys_stores_are_divided_among_its_callers():
    def library(share):
        return (
            function("caml_modify", ("caml_array_blit", 1, share)),
            function("caml_array_blit", ("Stdlib.Array.blit", 1, 60)),
            function("Stdlib.Array.blit", ("M.f", 4, 40), ("M.g", 8, 20)),
        )

    findings = findings_in(run(*library(60), barrier=60))
    assert [(f.place.line, f.cost // PERCENT) for f in findings] == [(4, 40), (8, 20)]
    assert "within Stdlib.Array.blit" in findings[0].message
    assert [finding.count for finding in findings] == [None, None]
    assert not found(*library(24), barrier=24)


def test_a_stub_is_not_the_runtime_whatever_its_name():
    stores = function("caml_modify", ("caml_fill", 4, 30)), function("caml_fill", ("M.f", 1, 40))
    profile = run(*stores, stub("caml_fill"), barrier=30)
    profile.library.remove(function_id("caml_fill"))
    assert [finding.place.function for finding in findings_in(profile)] == ["caml_fill"]


def test_stores_add_up_over_profiles():
    stores = function("caml_modify", ("Stdlib.f", 1, 30)), function("Stdlib.f", ("M.f", 4, 40))
    (finding,) = findings_in(merge([run(*stores, barrier=30)] * 2))
    assert (finding.place, finding.cost) == (("M.f", "m.ml", 4), 60 * PERCENT)


def test_forced_minor():
    rows = site("M.f", {"forced_minor": 12, "major_allocation": 30}, major=9, died_major=9)
    forced = reason("minor", "large-array", 100)
    assert only("forced-minor", rows, forced).cost == 42 * PERCENT
    finding = only("forced-minor", rows, forced, version="5.3")
    assert (finding.count, finding.cost) == (100, 12 * PERCENT)
    assert not found(site("M.f", {"forced_minor": 9}), forced)
    in_c = (
        site("poke", {"forced_minor": 12}, stub="poke"),
        reason("minor", "c-request", 7),
    )
    assert only("forced-minor", *in_c).message.endswith("forced by C code.")


@pytest.mark.parametrize(
    ("minor_share", "compactions", "count"), [(1, 3, 3), (1, 0, 6), (25, 0, 5000)]
)
def test_explicit_collection_counts_the_kind_that_costs(minor_share, compactions, count):
    reasons = (
        reason("minor", "explicit", 5000, minor_share),
        reason("major", "explicit", 6, 5),
        reason("compaction", "explicit", compactions),
    )
    assert only("explicit-collection", site("M.f", {"explicit": 30}), *reasons).count == count
    assert not found(site("M.f", {"explicit": 9}), *reasons)


def test_collections_that_two_functions_force_are_not_counted_for_each():
    both = [site(name, {"forced_minor": 20, "explicit": 20}) for name in ("M.f", "M.g")]
    reasons = reason("minor", "large-array", 50), reason("major", "explicit", 6, 40)
    assert [finding.count for finding in findings_in(run(*both, *reasons))] == [None] * 4


def test_compaction():
    sites = [site(n, {"promotion": s}) for n, s in (("M.f", 5), ("M.g", 9), (NO_OWNER, 20))]
    checks = reason("major", "compaction-abandoned", 6, 15)
    finding = only("compaction", *sites, checks, reason("compaction", "fragmentation", 2, 5))
    assert (finding.place.function, finding.count, finding.cost) == ("M.g", 6, 20 * PERCENT)
    assert "O=1000000" in finding.advice
    assert not found(*sites, checks)
    assert not found(*sites, reason("major", "compaction-check", 2, 30))
    assert not found(*sites, reason("compaction", "explicit", 6, 30))


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ({"declared_microcycles": 2 * 10**6}, "1/500 of a major cycle"),
        ({"all_declared_bytes": 1000 * MIB}, "1 MiB"),
    ],
)
def test_size_overstated(declared, words):
    maker = stub(owned=64, declarations=1000, **declared)
    finding = only("size-overstated", maker, site("make", {"pressure": 10}, stub="make"))
    assert finding.message == f"1,000 blocks each declare {words}, and each own 64 bytes."
    assert "caml_alloc_custom_mem(&ops, size, 64)" in finding.advice
    in_helper = site("wrap", {"pressure": 10}, stub="make")
    assert "blocks of make" in only("size-overstated", maker, in_helper).message
    assert not found(maker, site("make", {"pressure": 9}, stub="make"))


def test_custom_churn():
    honest = stub(owned=MIB, declarations=1000, all_declared_bytes=1000 * MIB)
    finding = only("custom-churn", honest, site("make", {"pressure": 20}, stub="make"))
    assert finding.count == 1000
    assert "gccost tune" in finding.advice
    assert "channel" not in finding.advice
    assert not found(honest, site("make", {"pressure": 19}, stub="make"))
    opening = function("caml_ml_open_descriptor_in", ("M.f", 7, 1))
    assert "channel" in only("custom-churn", site("M.f", {"pressure": 20}), opening).advice


def test_size_hidden():
    finding = only("size-hidden", stub(owned=MIB, peak_dead_bytes=16 * MIB))
    assert (finding.place.line, finding.cost) == (5, None)
    assert f"caml_alloc_custom_mem(&ops, size, {MIB})" in finding.advice
    assert not found(stub(owned=MIB, peak_dead_bytes=15 * MIB))
    assert not found(stub(owned=MIB, peak_dead_bytes=99 * MIB, all_declared_bytes=500 * MIB))


def test_plain_roots():
    roots = site("make", {"plain_roots": 10}, stub="make")
    assert only("plain-roots", roots, stub(plain_roots=4000)).count == 4000
    assert not found(site("make", {"generational_roots": 50}, stub="make"), stub())


def test_boundary_copy():
    def copying(n_bytes, words):
        return (
            stub(bytes_to_ocaml=n_bytes),
            function("make", ("M.run", 3, 1)),
            site("make", {"major_allocation": 25}, stub="make", major=words, died_major=words),
        )

    assert only("boundary-copy", *copying(8 * MIB, MIB)).cost == 25 * PERCENT + 8 * MIB
    assert found(*copying(8000, 1000)) == [("major-allocation", "make")]  # small results
    assert not found(*copying(8 * MIB, 0))  # into the caller's buffer


def leak(line, count, detail_id, runtime="ocaml"):
    place = Place("make", "m.ml", line)
    return Error("leak", "error", place, count, 8 * count, detail_id, "words", runtime)


def test_errors_of_a_kind_in_a_function_are_one():
    finding = only("leak", stub(), leak(1, 2, "bare-pointer"), leak(2, 5, "no-finaliser"))
    assert (finding.place.line, finding.count, finding.caller.function) == (2, 7, "M.run")
    assert "finalize function" in finding.advice


@pytest.mark.parametrize("runtime", ["mlton", "toy"])
def test_another_runtime_with_sites_gets_none_of_ocamls_advice(runtime):
    facts = site("f", {"promotion": 60}, **CHURN), leak(1, 2, "no-finaliser", runtime)
    finding = only("leak", *facts, runtime=runtime)
    assert finding.advice.startswith("Free it on every path")
    assert verdict_on(run(*facts, runtime=runtime)).kind is None


def test_a_sum_of_two_runtimes_keeps_the_findings_of_each():
    hides = run(stub(owned=MIB, peak_dead_bytes=16 * MIB))
    leaks = run(leak(1, 2, "bare-pointer", "mlton"), runtime="mlton")
    hidden, leaked = findings_in(merge([hides, leaks]))
    assert hidden.kind == "size-hidden"
    assert "MLton.Finalizable" in leaked.advice


def test_the_ffi_rules_and_the_ids_agree():
    rules = [each for adviser in ADVISERS.values() for each in adviser.ffi_rules.items()]
    assert {kind for kind, _ in rules} == set(ids.ERRORS)
    for kind, rule in rules:
        assert set(rule.advice_by_detail) <= set(ids.ERRORS[kind])


def test_a_rule_gives_way_only_to_those_before_it():
    for adviser in ADVISERS.values():
        earlier = set(adviser.ffi_rules)
        for rule in adviser.rules:
            assert {*rule.gives_way_to, *rule.explained_by} <= earlier
            earlier.add(rule.kind)
        assert {kind for rule in adviser.rules for kind in rule.symptoms} <= earlier


@pytest.mark.parametrize(
    ("share", "kind"), [(5, "normal"), (35, "normal"), (45, "high"), (70, "abnormal")]
)
def test_the_rank_decides_the_verdict(share, kind):
    assert rank(share / 100, [0.1, 0.2, 0.3, 0.4, 0.9], "OCaml 4").kind == kind


def test_each_series_has_its_own_reference():
    for series in "4", "5":
        among = f"{len(reference_shares(series))} OCaml {series} reference workloads"
        assert among in verdict_on(run(version=f"{series}.1")).text
    assert verdict_on(run(mode="bytecode")).kind is None


def test_a_high_share_with_no_finding_still_has_a_lead():
    def screen(share):
        sections = first_screen(run(site("M.keep", {"promotion": share})))
        return " ".join(line.plain for section in sections for line in section)

    assert "100.0% (95.0% of the run): M.keep (m.ml:7)" in screen(95)
    assert "M.keep" not in screen(9)


@pytest.mark.parametrize(
    ("lines", "subject"),
    [
        ((1, 2, 3), "3 lines"),
        ((1, None, 3), "2 lines and 1 function"),
        ((None,) * 3, "3 functions"),
    ],
)
def test_a_site_with_no_line_is_not_called_a_line(lines, subject):
    profile = run(*(site(f"f{n}", {"promotion": 9 - n}, line) for n, line in enumerate(lines)))
    entries = focus_of(profile, [])
    assert focus_heading(entries, profile) == f"{subject} cause 100.0% of the GC's cost:"
    assert [entry.kind == "line" for entry in entries] == [line is not None for line in lines]
