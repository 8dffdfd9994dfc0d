# SPDX-License-Identifier: GPL-2.0-or-later
"""The rules that rest on evidence, on profiles as in test_rules.py."""

from collections import Counter

import pytest
from cli.findings.rules import findings_in
from cli.profile.evidence import Cycles, Evidence, Timing
from cli.profile.heap import Block
from cli.profile.merge import merge
from cli.profile.paths import CallPath
from cli.profile.places import Place
from cli.tables.memory import memory_summary
from test_rules import CHURN, MIB, PERCENT, function, function_id, reason, run, site, stub

DEFAULTS = {"space_overhead": 120, "max_overhead": 500, "minor_heap_size": 2**18}
KEPT = {"allocated": MIB, "promoted": MIB, "peak_live": MIB, "marked": 5 * MIB}
SETTER = Place("M.configure", "m.ml", 1)


def judged(*facts, settings=(), freed=0, stores=(), barrier=0, **evidence):
    """Each of `stores` is a function, a line and the counts."""
    profile = run(*facts, barrier=barrier)
    profile.evidence = Evidence(
        DEFAULTS | dict(settings),
        cycles=[Cycles(10, 5 * MIB, 5 * MIB, int(freed * 5 * MIB))],
        stores={Place(name, "m.ml", line): Counter(counts) for name, line, counts in stores},
        **evidence,
    )
    return findings_in(profile)


def kinds(*facts, **others):
    return [finding.kind for finding in judged(*facts, **others)]


def loading(share):
    return site("M.load", {"promotion": share}, **KEPT)


@pytest.mark.parametrize(
    ("share", "freed", "is_found"),
    [(15, 0.1, True), (14, 0, False), (19, 0.2, False), (20, 0.25, True), (60, 0.3, False)],
)
def test_cycles_that_free_little(share, freed, is_found):
    assert ("live-data" in kinds(loading(share), freed=freed)) == is_found


def test_a_setting_starts_from_those_in_force():
    def advice(**others):
        (finding,) = judged(loading(40), **others)
        return finding.advice

    assert "OCAMLRUNPARAM=o=400,O=1000000," in advice()
    assert "OCAMLRUNPARAM=s=4096,o=400,O=1000000," in advice(settings={"minor_heap_size": 4096})
    assert "OCAMLRUNPARAM" not in advice(setter=SETTER)
    assert "space_overhead = 400 and max_overhead = 1000000 to the Gc.set" in advice(setter=SETTER)
    assert advice(settings={"space_overhead": 400}).startswith("Nothing in the code is at fault.")


def test_what_paces_the_cycles_is_mended_before_any_setting():
    buffers = site("M.read", {"major_allocation": 30}, major=900, died_major=900)
    assert kinds(loading(5), buffers) == ["major-allocation"]
    collecting = site("M.tidy", {"explicit": 30}), reason("major", "explicit", 9, 30)
    assert kinds(loading(5), *collecting) == ["explicit-collection"]


def test_a_cause_comes_before_its_symptom_unless_it_saves_far_less():
    def order(marking):
        buffers = site("M.read", {"major_allocation": 60}, major=900, died_major=900)
        maker = function("caml_ephe_create", ("M.link", 2, 1))
        return kinds(buffers, maker, ephemeron_marking=marking * PERCENT)

    assert order(30) == ["ephemerons", "major-allocation"]
    assert order(29) == ["major-allocation", "ephemerons"]
    assert order(9) == ["major-allocation"]


def test_an_empty_table_is_no_array_of_integers():
    table = site("M.f", {"major_allocation": 30}, **KEPT | {"marked_integer": 5 * MIB})
    assert "Bytes" in judged(table)[0].advice
    assert "empty" in judged(table, function("Stdlib.Hashtbl.create", ("M.f", 7, 1)))[0].advice


def test_scanning_integers_must_be_a_quarter_of_the_run():
    def found(share):
        table = site("M.f", {"major_allocation": share}, **KEPT | {"marked_integer": 5 * MIB})
        return "live-data" in kinds(table, freed=1)

    assert (found(24), found(25)) == (False, True)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [("integers", ["write-barrier"]), ("boxes", ["boxed-floats"]), ("pointers", [])],
)
def test_the_barriers_finding_depends_on_what_is_stored(stored, expected):
    facts = function("caml_modify", ("M.f", 7, 30)), site("M.f", {}, boxed_float=2000)
    assert kinds(*facts, barrier=30, stores=[("M.f", 7, {stored: 1000})]) == expected


def test_boxing_must_be_a_fifth_of_the_run():
    def boxes(share, **others):
        return site("M.f", {}, boxed_float=2 * share * PERCENT // 7 + 2, **others)

    assert (kinds(boxes(19)), kinds(boxes(20))) == ([], ["boxed-floats"])
    assert "[@unboxed]" in judged(boxes(20, stub="M.f"))[0].advice


def test_a_chain_needs_dead_promotions_and_a_store_that_links_them():
    link = [("M.push", 3, {"pointers": 500, "links_from_young": 100})]
    cells = site("M.cell", {"promotion": 40}, **CHURN | {"promoted_dead": 900})
    (finding,) = judged(cells, stores=link)
    assert (finding.kind, finding.place.line, finding.cost) == ("promotion-chain", 3, 36 * PERCENT)
    assert kinds(cells) == ["promotion"]
    assert kinds(site("M.cell", {"promotion": 40}, **CHURN), stores=link) == ["promotion"]
    finalising = function("caml_final_register", ("M.cell", 7, 1), calls=500)
    assert kinds(cells, finalising, stores=link) == ["promotion"]


def test_a_free_list_is_slow_only_if_its_searches_are_long():
    def found(calls):
        search = function("nf_allocate", ("caml_alloc_shr", 1, 20), calls=calls)
        others = {"list_searcher": function_id("nf_allocate"), "settings": {"allocation_policy": 0}}
        return judged(site("M.f", {"promotion": 1}), search, **others)

    assert "OCAMLRUNPARAM=a=2," in found(1000)[0].advice
    assert not found(3_000_000)


def test_idle_domains_are_judged_by_counts():
    assert (kinds(idle_wakings=1300), kinds(idle_wakings=1400)) == ([], ["idle-domains"])


@pytest.mark.parametrize(
    "cause", ["promotion", "major_allocation", "finalisers", "generational_roots", "allocation"]
)
def test_a_fifth_of_the_run_always_has_a_finding(cause):
    assert kinds(site("M.f", {cause: 20}), freed=1) == ["costly-line"]
    assert not kinds(site("M.f", {cause: 19}), freed=1)


def test_so_does_a_line_whose_callees_cause_a_fifth_together():
    def found(callers):
        sites = [site(f"M.f{n}", {"promotion": 4}, **KEPT) for n in range(5)]
        profile = run(*sites)
        profile.evidence = Evidence()
        profile.heap.paths = [
            CallPath((Place("M.run", "m.ml", line), s.id), s.id, 4 * PERCENT, 0, 0, 0, 0, 0)
            for line, s in zip(callers, sites, strict=True)
        ]
        return [(finding.kind, finding.place.line) for finding in findings_in(profile)]

    assert (found([2] * 5), found([2] * 4 + [3])) == ([("costly-line", 2)], [])


def test_advice_fits_the_kind_of_block():
    def advice(kind):
        made = site("M.f", {"major_allocation": 30}, major=900, died_major=900)
        made.major_block = Block(kind, 300)
        return judged(made)[0].advice

    assert ["buffer" in advice("string"), "array" in advice("array")] == [True, True]


def promotion_advice(callee, kind="record", live=100):
    words = dict.fromkeys(("allocated", "promoted", "died_promoted"), 10 * MIB)
    made = site("M.f", {"promotion": 30}, **words, peak_live=live)
    made.promoted_block = Block(kind, 3)
    return judged(made, function(f"Stdlib.{callee}", ("M.f", 7, 1)), freed=1)[0].advice


def test_advice_names_only_a_call_that_can_have_made_the_blocks():
    assert "one pass" in promotion_advice("List.map")
    assert "Hashtbl" in promotion_advice("Map.add")
    for callee in "List.length", "Map.find":
        assert "in place" in promotion_advice(callee)
    assert "Bytes" in promotion_advice("List.map", "string")


def test_only_a_very_long_list_sorts_faster_as_an_array():
    assert "Array.stable_sort" in promotion_advice("List.sort", live=2**19)
    assert "no faster" in promotion_advice("List.sort", live=2**19 - 1)


def test_reversing_a_list_pays_only_where_the_stack_is_half_of_the_run():
    warned = ["List.rev," in judged(site("M.f", {"stack": n}))[0].advice for n in (49, 50)]
    assert warned == [True, False]


def test_copying_into_large_blocks_is_part_of_their_cost():
    def found(line):
        made = site("M.f", {"major_allocation": 5}, major=9 * MIB, died_major=9 * MIB)
        made.major_block = Block("array", 300)
        return judged(made, function("Stdlib.Array.append", ("M.f", line, 60)))

    assert ([finding.cost for finding in found(7)], found(8)) == ([60 * PERCENT], [])


def test_a_block_with_a_finaliser_may_own_what_the_audit_cannot_see():
    def found(finalisers):
        views = site("make", {"pressure": 30, "finalisers": finalisers}, stub="make", died_young=9)
        return kinds(stub(declarations=1000, all_declared_bytes=1000 * MIB), views)

    assert (found(0), found(0.1)) == (["size-overstated"], ["custom-churn"])


def test_a_sum_keeps_only_the_settings_and_the_time_that_its_terms_share():
    def term(overhead, samples):
        profile = run()
        profile.evidence = Evidence(DEFAULTS | {"space_overhead": overhead})
        profile.timing = Timing(10**9, samples, 10, 50)
        return profile

    same, other = merge([term(80, 100), term(80, 100)]), merge([term(80, 100), term(90, 200)])
    assert (same.evidence.settings["space_overhead"], same.timing.samples) == (80, 100)
    assert ("space_overhead" in other.evidence.settings, other.timing) == (False, None)


@pytest.mark.parametrize(("promoted", "shown"), [(MIB // 2, "50.0%"), (2 * MIB, "16 MiB")])
def test_a_stretch_that_promotes_more_than_it_allocates_has_no_share(promoted, shown):
    profile = run(site("M.load", {"promotion": 10}, allocated=MIB, promoted=promoted))
    assert memory_summary(profile).endswith(f"8 MiB allocated, {shown} promoted")
