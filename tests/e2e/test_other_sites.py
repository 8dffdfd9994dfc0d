# SPDX-License-Identifier: GPL-2.0-or-later
"""Sites, live data and advice for MLton, GHC and CPython, against each runtime's own figures."""

import functools
import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from harness import NO_CACHES, only_on, profile
from toolchains import (
    BUILDS,
    DEBIAN_PYTHON,
    PROGRAMS,
    compile_haskell,
    compile_mlton,
    conda_program,
    output_of,
)

pytestmark = only_on("amd64", "the heaps of these runtimes are read")

MAIN = BUILDS[0]
SCRIPT = PROGRAMS / "cpython/sites.py"


def run(folder, *command):
    return profile(MAIN, folder, command, NO_CACHES)


def total_bytes(result, *keys):
    return 8 * sum(site[f"{key}_words"] for site in result.json["sites"] for key in keys)


def figure(pattern, result):
    return sum(int(n.replace(",", "")) for n in re.findall(pattern, result.done.stderr, re.M))


def share_of(site, result):
    return site["caused_Ir"] / result.json["gc"]["Ir"]


def check_the_largest_allocator_is_innocent(result):
    """Returns the site that causes most."""
    guilty, *others = result.json["sites"]
    busiest = max(others, key=lambda site: site["allocated_words"])
    assert busiest["allocated_words"] > 2 * guilty["allocated_words"]
    assert share_of(busiest, result) < 0.02
    assert share_of(guilty, result) > 0.75
    assert sum(share_of(s, result) for s in others if s["function"] == "(no owner)") < 0.1
    return guilty


def only_finding(result):
    [finding] = result.json["findings"]
    return finding


@pytest.fixture(scope="module")
def mlton(tmp_path_factory):
    return functools.cache(
        lambda *options: compile_mlton("mlton/sites.sml", tmp_path_factory.mktemp("ml"), *options)
    )


@pytest.fixture(scope="module")
def haskell(tmp_path_factory):
    return functools.cache(
        lambda *options: compile_haskell("ghc/Sites.hs", tmp_path_factory.mktemp("hs"), *options)
    )


@pytest.mark.parametrize(
    ("codegen", "settings"),
    [("native", ""), ("c", ""), ("native", "copy-generational-ratio 100.0 max-heap 16m")],
)
def test_mlton_allocates_and_copies_what_its_summary_says(codegen, settings, mlton, tmp_path):
    command = mlton(codegen), "@MLton", "gc-summary", *settings.split(), "--", "others"
    result = run(tmp_path, *command)
    allocated = figure(r"^total bytes allocated: ([\d,]+)", result)
    copied = figure(r"^(?:copying|minor)\s+\S+\s+\S+\s+([\d,]+)", result)
    assert total_bytes(result, "allocated", "major") == pytest.approx(allocated, rel=0.002)
    assert total_bytes(result, "copied") == pytest.approx(copied, rel=0.002)
    assert result.json["collections"]["compactions"] > 0


@pytest.mark.parametrize("codegen", ["native", "c"])
def test_mltons_cost_is_on_what_stays_and_its_advice_works(codegen, mlton, tmp_path):
    result = run(tmp_path, mlton(codegen), "@MLton", "gc-summary", "--")
    guilty = check_the_largest_allocator_is_innocent(result)
    assert guilty["function"].endswith(" [8 bytes, 1 pointer]")
    assert guilty["peak_live_words"] == 3 * 20_000
    live = figure(r"^max bytes live: ([\d,]+)", result)
    assert 8 * result.json["memory"]["peak_live_words"] == pytest.approx(live, rel=0.01)
    assert result.json["holders"][0]["retained_words"] == 3 * 20_000
    setting = re.search("@MLton .* --", only_finding(result)["advice"])[0]
    cured = run(tmp_path, mlton(codegen), *setting.split())
    assert cured.json["gc"]["Ir"] < 0.5 * result.json["gc"]["Ir"]
    assert cured.json["findings"] == []


def test_an_ml_function_has_its_line_if_the_program_knows_it(tmp_path):
    program = compile_mlton("mlton/trees.sml", tmp_path, "native", "-const", "Exn.keepHistory true")
    sites = run(tmp_path, program, "10").json["sites"]
    [site] = (each for each in sites if each["function"].startswith("build_0 "))
    assert (Path(site["file"]).name, site["line"]) == ("trees.sml", 3)


def test_a_leak_in_ml(mlton, tmp_path):
    finding = only_finding(run(tmp_path, mlton("native"), "leak"))
    assert (finding["kind"], finding["function"]) == ("growth", "main_0 [8 bytes, 1 pointer]")


def test_ml_that_asks_for_collections(mlton, tmp_path):
    result = run(tmp_path, mlton("native"), "ask")
    assert only_finding(result)["kind"] == "explicit-collection"
    assert run(tmp_path, mlton("native"), "no-ask").total < 0.1 * result.total


def test_another_alignment_turns_mltons_sites_off(mlton, tmp_path):
    result = run(tmp_path, mlton("native", "-align", "4"), "no-ask")
    assert result.json["sites"] is None
    assert "-align 4" in result.json["unchecked"][0]["why"]


@pytest.mark.parametrize(
    ("linking", "flags"), [("-g", "-G2"), ("-g", "-G1"), ("-g", "-G3"), ("-threaded", "-N2")]
)
def test_ghc_allocates_and_copies_what_its_statistics_say(linking, flags, haskell, tmp_path):
    result = run(tmp_path, haskell(linking), "others", "+RTS", "-s", flags)
    allocated = figure(r"([\d,]+) bytes allocated in the heap", result)
    assert total_bytes(result, "allocated", "major") == pytest.approx(allocated, rel=0.01)
    copied = figure(r"([\d,]+) bytes copied", result)
    assert total_bytes(result, "copied") == pytest.approx(copied, rel=0.01)


def test_ghcs_cost_is_on_what_is_copied_and_its_advice_works(haskell, tmp_path):
    result = run(tmp_path, haskell("-g"), "+RTS", "-s", "-A1m")
    guilty = check_the_largest_allocator_is_innocent(result)
    assert (guilty["function"].split()[-1], guilty["line"]) == ("[Link]", 16)
    live = figure(r"([\d,]+) bytes maximum residency", result)
    assert 8 * result.json["memory"]["peak_live_words"] == pytest.approx(live, rel=0.01)
    setting = re.search(r"\+RTS -A\w+", only_finding(result)["advice"])[0]
    cured = run(tmp_path, haskell("-g"), *setting.split())
    assert cured.json["gc"]["Ir"] < 0.3 * result.json["gc"]["Ir"]
    assert cured.json["findings"] == []


def test_a_leak_in_haskell(haskell, tmp_path):
    result = run(tmp_path, haskell("-threaded"), "leak")
    assert only_finding(result)["kind"] == "growth"
    assert only_finding(result)["function"].endswith(" [Link]")
    assert result.json["unchecked"] == []
    assert any("-g" in note for note in result.json["notes"])


def test_thunks_pile_up_unless_the_value_is_evaluated(haskell, tmp_path):
    lazy, strict = (run(tmp_path, haskell("-g"), mode) for mode in ("lazy", "strict"))
    assert only_finding(lazy)["function"].endswith(" [thunk]")
    assert "modifyIORef'" in only_finding(lazy)["advice"]
    assert strict.json["findings"] == []
    peaks = [each.json["memory"]["peak_live_words"] for each in (lazy, strict)]
    assert peaks[1] < 0.02 * peaks[0]


def test_haskell_that_asks_for_collections(haskell, tmp_path):
    result = run(tmp_path, haskell("-g"), "ask")
    assert only_finding(result)["kind"] == "explicit-collection"
    assert only_finding(result)["function"].endswith(" [collection]")
    assert run(tmp_path, haskell("-g"), "no-ask").total < 0.1 * result.total


@pytest.mark.parametrize("flag", ["-xn", "-c"])
def test_ghcs_other_collectors_turn_sites_off(flag, haskell, tmp_path):
    result = run(tmp_path, haskell("-threaded"), "others", "+RTS", flag)
    assert result.json["sites"] is None
    assert flag in result.json["unchecked"][0]["why"]


def python_named(version):
    if version == "3.11":
        return DEBIAN_PYTHON
    if not (path := conda_program(f"python-{version}", "python3")):
        pytest.skip(f"Python {version} is not installed")
    return path


def line_of(text):
    return 1 + next(n for n, line in enumerate(SCRIPT.read_text().splitlines()) if text in line)


def check_freed_objects(result):
    """The script prints gc.get_stats() on its last line."""
    freed = [each["freed"] or 0 for each in result.json["generations"]]
    assert [*freed, 0, 0][:3] == json.loads(result.done.stdout)


def test_the_objects_of_pythons_shutdown_are_unknown(tmp_path):
    script = "import gc; print(gc.get_stats()[2]['collections'])"
    result = run(tmp_path, DEBIAN_PYTHON, "-c", script)
    youngest, _, oldest = result.json["generations"]
    assert int(result.done.stdout) == 0 < oldest["collections"]
    assert (oldest["examined"], oldest["freed"]) == (None, None)
    assert youngest["examined"] > 0


def test_pythons_objects_are_unknown_once_a_second_interpreter_runs(tmp_path):
    module = "'_interpreters' if sys.version_info >= (3, 13) else '_xxsubinterpreters'"
    result = run(tmp_path, DEBIAN_PYTHON, "-c", f"import sys; __import__({module}).create()")
    assert result.json["sites"] is None
    assert {each["examined"] for each in result.json["generations"]} == {None}


@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13", "3.14.0", "3.14", "3.15"])
def test_pythons_cost_is_on_the_containers_that_stay(version, tmp_path):
    result = run(tmp_path, python_named(version), SCRIPT, "load")
    guilty = check_the_largest_allocator_is_innocent(result)
    assert (guilty["function"], guilty["line"]) == ("sites.row", line_of("[n, [n]]"))
    # Each row is two lists of seven words, with three items in all.
    assert guilty["live_at_exit_words"] == 60_000 * 17
    assert (only_finding(result)["kind"], only_finding(result)["line"]) == (
        "live-data",
        guilty["line"],
    )
    assert result.json["holders"][0]["root"]["module"] == "__main__"
    assert (
        max(point["cycle"] or 0 for point in result.json["heap"])
        <= result.json["collections"]["major"]
    )
    check_freed_objects(result)


@pytest.mark.parametrize(
    ("fault", "kind", "cure", "words"),
    [
        ("load", "live-data", "freeze", "gc.freeze()"),
        ("load", "live-data", "threshold", "gc.set_threshold(100_000)"),
        ("cycles", "costly-line", "broken", "Break the cycle"),
        ("ask", "explicit-collection", "nothing", "Remove the call"),
    ],
)
def test_pythons_advice_works(fault, kind, cure, words, tmp_path):
    result, cured = (run(tmp_path, DEBIAN_PYTHON, SCRIPT, mode) for mode in (fault, cure))
    assert only_finding(result)["kind"] == kind
    assert words in only_finding(result)["advice"]
    assert cured.total < result.total - result.json["gc"]["Ir"] / 5
    assert cured.json["findings"] == []
    check_freed_objects(result)


@pytest.mark.parametrize(
    ("mode", "root", "words"), [("leak", "global", "bound"), ("reference", "outside", "Py_DECREF")]
)
def test_a_leak_in_python_gets_no_advice_that_would_hide_it(mode, root, words, tmp_path):
    result = run(tmp_path, DEBIAN_PYTHON, SCRIPT, mode)
    finding = only_finding(result)
    assert (finding["kind"], finding["line"], finding["count"]) == (
        "growth",
        line_of("[n] * 10"),
        60_000,
    )
    assert words in finding["advice"]
    assert result.json["holders"][0]["root"]["kind"] == root


@pytest.mark.parametrize(("mode", "text"), [("strings", "data = []"), ("interrupted", "seen[n]")])
def test_a_leak_of_strings_and_one_in_an_interrupted_function(mode, text, tmp_path):
    result = run(tmp_path, DEBIAN_PYTHON, SCRIPT, mode)
    assert (only_finding(result)["kind"], only_finding(result)["line"]) == ("growth", line_of(text))
    assert "Py_DECREF" not in only_finding(result)["advice"]


@pytest.mark.parametrize(("mode", "is_frozen"), [("result", True), ("batches", False)])
def test_only_data_that_stays_is_to_be_frozen(mode, is_frozen, tmp_path):
    finding = only_finding(run(tmp_path, DEBIAN_PYTHON, SCRIPT, mode))
    assert finding["kind"] == "live-data"
    assert ("gc.freeze" in finding["advice"]) == is_frozen


@pytest.mark.parametrize("version", ["3.11", "3.13", "3.15"])
def test_a_generator_holds_its_variables(version, tmp_path):
    result = run(tmp_path, python_named(version), SCRIPT, "generators")
    holder = result.json["holders_at_end"][0]
    assert holder["root"]["module"] == "__main__"
    # A list is 107 words, and a generator about 25.
    assert holder["retained_words"] == pytest.approx(2000 * 132, rel=0.03)


def test_garbage_in_cycles_keeps_its_line(tmp_path):
    result = run(tmp_path, DEBIAN_PYTHON, SCRIPT, "garbage")
    unowned = (s for s in result.json["sites"] if s["function"] == "(no owner)")
    assert sum(share_of(site, result) for site in unowned) < 0.1


def test_code_whose_file_has_no_name(tmp_path):
    script = (
        "import atexit, sys; atexit.register(exec, compile('x = [[]]', sys.argv[1], 'exec'), {})"
    )
    for name in "", "\u00a0":
        result = run(tmp_path, DEBIAN_PYTHON, "-c", script, name)
        assert "<unnamed>" in {site["file"] for site in result.json["sites"]}


def test_pythons_paths_are_its_own_calls(tmp_path):
    folder = tmp_path / "caf\u00e9 \u4e16\U0001f600"
    folder.mkdir()
    result = run(tmp_path, DEBIAN_PYTHON, shutil.copy(SCRIPT, folder), "callers")
    live = Counter()
    for path in result.json["paths"]:
        if path["site"]["function"] == "sites.row":
            live[tuple(f["function"].split(".")[-1] for f in path["frames"])] += path[
                "live_at_exit_words"
            ]
    shares = {frames: words / live.total() for frames, words in live.items()}
    outer = "<module>", "callers"
    assert shares == pytest.approx(
        {(*outer, "few", "row"): 0.25, (*outer, "many", "row"): 0.75}, abs=0.01
    )
    assert "return [n, [n]]" in output_of([MAIN.gccost, "annotate", result.path])
