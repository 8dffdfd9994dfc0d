# SPDX-License-Identifier: GPL-2.0-or-later
"""Allocation sites, caused cost, reasons and live words."""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from harness import (
    NO_CACHES,
    PRINT_COUNTERS,
    each_build,
    each_ocaml,
    each_ocaml_5,
    each_old_ocaml,
    execute,
    profile,
    runtime_counters,
)
from toolchains import PROGRAMS, output_of


def by_function(result, key):
    sums = Counter()
    for site in result.json["sites"]:
        sums[site["function"]] += site[key]
    return sums


def shares(result):
    """Of the GC's cost, by function, the largest first."""
    caused = by_function(result, "caused_Ir").most_common()
    return {function: cost / result.json["gc"]["Ir"] for function, cost in caused}


def run_case(build, ocaml, folder, case, settings=""):
    command = [ocaml.compile(f"cases/{case}", folder), "bad"]
    return profile(build, folder, command, NO_CACHES, variables={"OCAMLRUNPARAM": settings})


@each_ocaml
@pytest.mark.parametrize("stripped", [False, True], ids=["whole", "stripped"])
def test_words_are_exact_by_line(build, ocaml, tmp_path, stripped):
    program = ocaml.compile("ocaml/sites", tmp_path)
    if stripped:
        output_of(["strip", program])
    result = profile(build, tmp_path, [program], NO_CACHES, variables=PRINT_COUNTERS)
    result.check_words_against_the_runtime()

    lines = (PROGRAMS / "ocaml/sites/main.ml").read_text().splitlines()
    marks = ((n, re.search(r"\(\* (\d+) \*\)$", line)) for n, line in enumerate(lines, start=1))
    planted = {n: int(mark[1]) for n, mark in marks if mark}
    sites = {s["line"]: s for s in result.json["sites"] if (s["file"] or "").endswith("main.ml")}
    assert {n: sites[n]["allocated_words"] + sites[n]["major_words"] for n in planted} == planted
    assert {n: sites[n]["live_at_exit_words"] for n in planted} == planted
    assert [sites[n]["function"] for n in list(planted)[:2]] == ["Main.inlined", "Main.combined"]
    assert by_function(result, "major_words")["Main.in_the_major_heap"] == 3_010_000
    words = by_function(result, "allocated_words")
    assert (words["pair_from_c"], words["Helper.wrap"]) == (30_000, 60_000)
    assert not [name for name in words if name.startswith(("Stdlib", "caml"))]


@each_ocaml
def test_other_libraries_can_be_named(build, ocaml, tmp_path):
    options = [*NO_CACHES, "--library=Base,helper"]
    result = profile(build, tmp_path, [ocaml.compile("ocaml/sites", tmp_path)], options)
    words = by_function(result, "allocated_words")
    assert (words["Main.through_another_library"], words["Helper.wrap"]) == (60_000, 0)


@each_ocaml
def test_bytecode_has_totals_and_c_sites(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/sites", tmp_path, bytecode=True)
    result = profile(build, tmp_path, [program], NO_CACHES, variables=PRINT_COUNTERS)
    result.check_words_against_the_runtime()
    assert by_function(result, "live_at_exit_words")["pair_from_c"] == 30_000
    assert next(iter(shares(result))) == "(bytecode)"
    assert "need native code" in result.json["notes"][0]
    assert "need native code" in result.done.stderr


@each_ocaml_5
@pytest.mark.parametrize("source", ["domains.ml", "effects.ml"])
def test_words_with_domains_and_effects(build, ocaml, tmp_path, source):
    program = ocaml.compile(f"ocaml/{source}", tmp_path)
    result = profile(build, tmp_path, [program], NO_CACHES, variables=PRINT_COUNTERS)
    # At exit, OCaml 5.4 prints the words of the main domain alone.
    if source != "domains.ml" or ocaml.version < "5.4":
        result.check_words_against_the_runtime()
    if source == "domains.ml":
        assert by_function(result, "allocated_words")["Domains.make"] == 4 * 6 * 3 * (2**16 - 1)
        assert shares(result)["Domains.make"] > 0.95
        assert "another domain" in [reason["reason"] for reason in result.json["reasons"]]


@each_ocaml
def test_words_with_threads(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/threads.ml", tmp_path, libraries=["unix", "threads"])
    result = profile(build, tmp_path, [program], NO_CACHES, variables=PRINT_COUNTERS)
    result.check_words_against_the_runtime()
    assert shares(result)["Threads.work"] > 0.95


@each_ocaml
@pytest.mark.parametrize("minor_heap", ["s=250k", "s=256k"])
def test_the_blame_does_not_follow_the_trigger(build, ocaml, tmp_path, minor_heap):
    result = run_case(build, ocaml, tmp_path, "premature_promotion", minor_heap)
    assert next(iter(shares(result))) == "Main.make_event"
    assert shares(result)["Main.scratch"] < 0.05
    assert "Top cause: Main.make_event (main.ml:17)" in result.done.stderr


@each_ocaml
@pytest.mark.parametrize(
    ("case", "culprit", "collection", "reason"),
    [
        ("custom_ratio", "handle_open_ratio_too_high", "major", "custom-block pressure"),
        ("bigarray_churn", "Main.fresh_buffer", "major", "custom-block pressure"),
        ("global_roots", "callback_register_plain_root", "minor", "minor heap full"),
        ("deep_stack", "Main.sum_deep", "minor", "minor heap full"),
        ("explicit_compact", "Main.tidy_up", "major", "explicit call"),
        ("string_copy", "document_copy_whole_string", "major", "direct major allocation"),
    ],
)
def test_the_cause_and_the_reason_come_first(
    build, ocaml, tmp_path, case, culprit, collection, reason
):
    result = run_case(build, ocaml, tmp_path, case)
    assert shares(result)[culprit] > 0.7
    first = result.json["reasons"][0]
    assert (first["collection"], first["reason"]) == (collection, reason)


@each_ocaml
def test_forced_and_abandoned_collections(build, ocaml, tmp_path):
    def counts(case):
        reasons = run_case(build, ocaml, tmp_path, case).json["reasons"]
        return Counter({(each["collection"], each["reason"]): each["count"] for each in reasons})

    assert counts("forced_minor")["minor", "large array of a young value"] == 10_000
    assert counts("explicit_compact")["compaction", "explicit call"] == 6 * ocaml.compacts
    assert counts("no_finaliser")["minor", "custom-block pressure"] == 9
    assert ocaml.is_5 or counts("string_copy")["minor", "remembered set full"] == 1

    result = run_case(build, ocaml, tmp_path, "custom_ratio", "v=0x400")
    checks = [r for r in result.json["reasons"] if r["reason"] == "compaction check, abandoned"]
    forced = runtime_counters(result.done.stderr)["forced_major_collections"]
    assert sum(check["count"] for check in checks) == forced
    assert forced > 0 or ocaml.version != "4.13"


@each_ocaml
def test_the_share_predicts_the_saving(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/sources.ml", tmp_path)
    whole = profile(build, tmp_path, [program], NO_CACHES)
    without = profile(build, tmp_path, [program, "session"], NO_CACHES)
    names = [f"Sources.{name}" for name in ("session", "page", "temporary")]
    assert [name for name in shares(whole) if name in names] == names
    saving = 1 - without.json["gc"]["Ir"] / whole.json["gc"]["Ir"]
    error = 0.15 if ocaml.version == "5.5" else 0.1
    assert shares(whole)["Sources.session"] == pytest.approx(saving, abs=error)


@each_ocaml
def test_caused_cost_adds_up_along_the_callers(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/callers.ml", tmp_path)])
    for event in "CausedIr", "CausedL1m":
        make, keeps, drops, entry = (
            result.inclusive(f"Callers.{name}", event)
            for name in ("make", "keeps", "drops", "entry")
        )
        assert make == result.functions["Callers.make"]["self"][event]
        assert keeps + drops == pytest.approx(make, rel=0.01)
        assert keeps > 0.9 * make > 0.8 * entry
    assert result.inclusive("Stdlib.List.init", "CausedIr") == 0


@each_ocaml
def test_live_words_through_compaction(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/lives.ml", tmp_path)], NO_CACHES)
    assert (result.json["collections"]["compactions"] > 0) == ocaml.compacts
    history = [Counter() for _ in result.json["heap"]]
    for sums, point in zip(history, result.json["heap"], strict=True):
        assert point["live_words"] <= point["heap_words"] + 256 * 1024  # and the minor heap
        for site in point["sites"]:
            sums[site["function"]] += site["live_words"]
    before = max(history, key=lambda sums: sums["Lives.dropped"])
    assert (before["Lives.stays"], before["Lives.dropped"]) == (300_000, 600_000)
    for after in history[-2:]:  # the last cycle, and exit
        assert (after["Lives.stays"], after["Lives.dropped"]) == (300_000, 0)
        assert after["Lives.on_the_stack"] == 3000

    def fates(function):
        keys = "died_young", "died_promoted", "live_at_exit", "peak_live"
        return tuple(by_function(result, f"{key}_words")[f"Lives.{function}"] for key in keys)

    assert fates("stays") == (0, 0, 300_000, 300_000)
    assert fates("dropped") == (0, 600_000, 0, 600_000)
    assert fates("dies_young") == (200_000, 0, 0, 0)


@each_ocaml
def test_the_report(build, ocaml, tmp_path):
    def annotate(*options):
        return execute([build.gccost, "annotate", *options], tmp_path).stdout

    result = profile(build, tmp_path, [ocaml.compile("ocaml/growth.ml", tmp_path)], NO_CACHES)
    assert [site["function"] for site in result.json["sites"] if site["growing"]] == [
        "Growth.leaks"
    ]
    report = annotate()
    assert re.search(r"Growth.leaks +growth.ml:2 +keeps growing", report)
    assert re.search(r"\d+ +minor +minor heap full", report)
    share = f"{result.json['sites'][0]['caused_Ir'] / result.total:.1%}"
    excerpt = share + r" +[\d.]+% +3 +let\[@inline never\] steady"
    assert re.search(excerpt, report)
    assert re.search(excerpt + r"(.|\n)*print_int", annotate("--source", "growth.ml"))

    os.utime(tmp_path / "growth.ml", (2**32, 2**32))
    assert "has changed" in annotate()
    (tmp_path / "growth.ml").unlink()
    assert "cannot be read" in annotate()


@each_build
@pytest.mark.parametrize("program", ["ocamlopt.opt", "menhir"])
def test_real_programs_leave_little_unowned(build, tmp_path, program):
    if program == "menhir":
        rules = (f"r{n}: A r{n + 1} {{ 1 }} | B r{n + 1} C {{ 2 }}" for n in range(300))
        grammar = ["%token A B C", "%start <int> r0", "%%", *rules, "r300: C { 0 }"]
        (tmp_path / "chain.mly").write_text("\n".join(grammar))
        command = [program, "--table", "chain.mly"]
    else:
        library = Path(output_of(["ocamlopt", "-where"]).strip())
        shutil.copy(library / "arg.ml", tmp_path / "copy.ml")
        command = [program, "-c", "copy.ml"]
    result = profile(build, tmp_path, command, NO_CACHES, variables=PRINT_COUNTERS)
    assert result.done.returncode == 0
    result.check_words_against_the_runtime()
    assert shares(result)["(no owner)"] < 0.05
    assert result.json["sites"][0]["file"].endswith((".ml", ".mly", ".mll"))


@each_old_ocaml
def test_an_unknown_layout_turns_sites_off(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/maps.ml", tmp_path), 5000])
    assert len(re.findall("sites are off: .* not known", result.done.stderr)) == 1
    assert (result.json["sites"], result.json["reasons"]) == (None, None)
    assert result.json["collections"]["minor"] > 0


@each_ocaml
def test_sites_change_no_other_figure(build, ocaml, tmp_path):
    command = [ocaml.compile("cases/custom_ratio", tmp_path), "good"]
    on, off = (
        profile(build, tmp_path, command, [f"--alloc-sites={x}"]).json for x in ("yes", "no")
    )
    assert off["sites"] is None
    assert "CausedIr" not in off["functions"][0]["self"]
    assert [on[key] for key in ("phases", "parts")] == [off[key] for key in ("phases", "parts")]
