# SPDX-License-Identifier: GPL-2.0-or-later
"""Each piece of advice is followed, and the evidence for it is checked against planted counts."""

from functools import cache

import pytest
from cli.findings.ocaml.rules import RULES
from harness import NO_CACHES, each_ocaml_5, execute, main_build_ocamls, profile
from remedies import ADVICE, REMEDIES, SETTING
from toolchains import BUILDS, OCAMLS

BUILD = BUILDS[0]
SUPPORTED = sorted((each for each in OCAMLS if each.is_fully_supported), key=lambda o: o.version)


def _pairs():
    """Unless `long` is asked for, only ADVICE runs, on the oldest and newest compiler by turns."""
    for n, remedy in enumerate(REMEDIES):
        ocamls = list(filter(remedy.applies_to, SUPPORTED))
        for ocaml in ocamls:
            is_usual = remedy in ADVICE and ocaml == ocamls[-1 if n % 2 else 0]
            marks = () if is_usual else pytest.mark.long
            yield pytest.param(remedy, ocaml, marks=marks, id=f"{remedy.name}-{ocaml}")


def run(program, arguments, settings=""):
    variables = {"OCAMLRUNPARAM": settings}
    result = profile(BUILD, program.parent, [program, *arguments], NO_CACHES, variables=variables)
    assert result.done.returncode == 0, result.done.stderr
    return result


@pytest.mark.parametrize(("remedy", "ocaml"), list(_pairs()))
def test_following_the_advice_helps(remedy, ocaml, tmp_path):
    program = remedy.compile(ocaml, tmp_path)
    before = run(program, remedy.before, remedy.settings)
    finding = remedy.finding_in(before.json)
    assert finding, before.findings()
    assert remedy.function in (None, finding["function"])
    assert remedy.phrase in finding["advice"]
    costs = [each for each in before.json["findings"] if each["severity"] == finding["severity"]]
    assert remedy.kind == "compaction" or costs[0]["kind"] == remedy.kind
    if remedy.after is not SETTING:
        assert "OCAMLRUNPARAM" not in finding["advice"]

    after = run(program, *remedy.followed(finding["advice"]))
    assert after.done.stdout.split("\n")[0] == before.done.stdout.split("\n")[0]
    assert not remedy.finding_in(after.json)
    if remedy in ADVICE:
        assert not {"promotion", "write-barrier"} & {kind for kind, _ in after.findings()}
    old, new = (
        {
            "instructions": each.total,
            "memory": each.json["memory"]["peak_resident_bytes"],
            "wakings": each.json["idle_wakings"],
        }[remedy.saves]
        for each in (before, after)
    )
    assert new < 0.92 * old


def test_every_rule_has_a_remedy():
    """`costly-line` gives the advice of another rule, or none."""
    assert {rule.kind for rule in RULES} - {"costly-line"} == {each.kind for each in REMEDIES}


@main_build_ocamls
def test_live_bigarrays_are_nobodys_fault(build, ocaml, tmp_path):
    (finding,) = run(ocaml.compile("advice/live_bigarrays", tmp_path), []).json["findings"]
    assert (finding["kind"], finding["function"]) == ("live-data", "Main.make_row")
    assert "all 20,000 are live" in finding["message"]
    assert finding["advice"].startswith("Nothing in the code is at fault.")


@main_build_ocamls
def test_building_a_list_is_no_promotion_chain(build, ocaml, tmp_path):
    result = run(ocaml.compile("advice/rows_of_lists", tmp_path), [])
    assert list(result.findings()) == [("promotion-chain", "Main.batch")]


@main_build_ocamls
@pytest.mark.parametrize("rounds", [20, 300, 3000])
def test_words_promoted_dead_are_right_or_unknown(build, ocaml, tmp_path, rounds):
    result = run(ocaml.compile("ocaml/dead_when_promoted.ml", tmp_path), [rounds])
    sites = {site["function"]: site for site in result.json["sites"]}
    truths = dict(line.split() for line in result.done.stdout.splitlines())
    assert len(truths) == 6
    for name, truth in truths.items():
        words = sites[f"Dead_when_promoted.{name}"]["promoted_dead_words"]
        if words is not None or name in ("always", "never", "early", "half"):
            assert words == pytest.approx(int(truth), rel=0.25), name


@each_ocaml_5
def test_a_schedulers_queue_gets_dead_words_promoted(build, ocaml, tmp_path):
    """The queue never holds more than two cells, so all others that are promoted are dead."""
    report = run(ocaml.compile("paths/fibers.ml", tmp_path), []).json
    site = max(report["sites"], key=lambda site: site["promoted_words"])
    assert site["promoted_dead_words"] == pytest.approx(site["promoted_words"], rel=0.02)


@main_build_ocamls
def test_arrays_that_are_kept_may_force_minor_collections(build, ocaml, tmp_path):
    """To fill them afterwards costs more than those collections do."""
    program = ocaml.compile("advice/idioms", tmp_path, libraries=["unix"])
    assert ("forced-minor", "Main.row_bad") not in run(program, ["bad", "rows"]).findings()


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    @cache
    def profiled(ocaml):
        program = ocaml.compile("ocaml/evidence.ml", tmp_path_factory.mktemp("evidence"))
        return run(program, [], "M=50")

    return profiled


def by_function(rows):
    return {row["function"].removeprefix("Evidence."): row for row in rows}


@main_build_ocamls
def test_each_sites_kind_of_block_and_size(build, ocaml, planted):
    sites = by_function(planted(ocaml).json["sites"])
    expected = {
        "a_record": ("record", 4),
        "a_float": ("float", 2),
        "an_int64": ("boxed-integer", 3),
        "a_closure": ("closure", 4),
        "a_string": ("string", 6),
        "an_array": ("array", 6),
        "a_large_array": ("array", 301),
        "a_float_array": ("float-array", 8),
        "a_weak_array": ("ephemeron", 13),
    }
    assert {name: tuple(sites[name]["block"].values()) for name in expected} == expected
    mixed = [sites["mixed"][key]["kind"] for key in ("block", "promoted_block", "major_block")]
    assert mixed == ["string", "record", "float-array"]
    assert (sites["a_float"]["promoted_block"], sites["a_float"]["major_block"]) == (None, None)
    assert sites["a_float"]["boxed_float_words"] == 2 * 100
    assert sites["an_int64"]["boxed_integer_words"] == 3 * 100


@main_build_ocamls
def test_marked_and_freed_words(build, ocaml, planted):
    report = planted(ocaml).json
    sites, cycles = by_function(report["sites"]), report["cycles"]
    # The program prints how many cycles ended while it kept its data. One may have been under way.
    number = int(planted(ocaml).done.stdout)
    for name, words in ("integers", 20_001), ("cells", 3 * 5000), ("text", 1):
        assert number - 1 <= sites[name]["marked_words"] / words <= number + 1
    assert sites["integers"]["marked_integer_words"] == sites["integers"]["marked_words"]
    assert sites["cells"]["marked_integer_words"] == 0
    assert sum(each["marked_words"] for each in cycles) == sum(
        site["marked_words"] for site in report["sites"]
    )
    assert sum(each["freed_words"] >= 50_001 for each in cycles) == 1
    assert (
        by_function(report["holders"])["integers"]["marked_words"]
        == sites["integers"]["marked_words"]
    )


@main_build_ocamls
def test_what_the_barrier_stores(build, ocaml, planted):
    stores = by_function(planted(ocaml).json["stores"])
    for kind in "integers", "boxes", "pointers":
        counts = {key: stores[f"store_{kind}"][key] for key in ("integers", "boxes", "pointers")}
        assert counts.pop(kind) == pytest.approx(100_000, rel=0.1)
        assert sum(counts.values()) <= 128


@main_build_ocamls
def test_the_settings_in_force_include_those_of_gc_set(build, ocaml, planted):
    settings = planted(ocaml).json["settings"]
    assert (settings["space_overhead"], settings["custom_major_ratio"]) == (150, 50)
    assert settings["set_by"]["function"] == "Evidence.configure"


def test_sites_can_be_sorted_by_allocation(planted):
    command = [BUILD.gccost, "annotate", "--sort-sites", "allocated", planted(SUPPORTED[0]).path]
    lines = execute(command, None).stdout.splitlines()
    table = lines[next(n for n, line in enumerate(lines) if "Direct major" in line) + 1 :]
    assert "Evidence.store_boxes" in table[0]
    assert "float" in table[0]


@main_build_ocamls
def test_gc_stat_is_the_collectors_work(build, ocaml, planted):
    result = planted(ocaml)
    caused = by_function(result.json["sites"])["statistics"]["caused_Ir"]
    assert caused == pytest.approx(result.inclusive("caml_gc_stat"), rel=0.02)
