# SPDX-License-Identifier: GPL-2.0-or-later
"""Each dump is a whole profile with the state of the heaps, and dumps add up to the run."""

import json
import subprocess
from contextlib import contextmanager

import pytest
from harness import (
    NO_CACHES,
    Profile,
    each_build,
    each_ocaml,
    each_ocaml_5,
    main_build_ocamls,
    profile,
    valgrind,
)
from toolchains import BUILDS, OCAMLS, output_of


def dumps_in(build, folder):
    paths = sorted(folder.glob("profile.out.*"), key=lambda path: int(path.suffix[1:]))
    return [Profile(build, path) for path in [*paths, folder / "profile.out"]]


def whole_run(build, path):
    return json.loads(output_of([build.gccost, "annotate", "--json", "--whole-run", path]))


def fates(report):
    keys = "objects", "live", "awaiting_gc", "freed", "leaked"
    return {s["function"]: [s[key] for key in keys] for s in report["stubs"] if s["objects"]}


def words(report, key):
    return {(s["function"], s["line"]): s[key] for s in report["sites"] if s[key]}


def errors(report):
    return [(f["kind"], f["count"]) for f in report["findings"] if f["severity"] == "error"]


def check_same_run(joined, plain):
    for key in "total", "phases", "parts", "collections":
        assert joined[key] == plain[key], key
    for key in "allocated", "promoted", "major", "died_young", "died_promoted", "live_at_exit":
        assert words(joined, f"{key}_words") == words(plain, f"{key}_words"), key
    assert fates(joined) == fates(plain)
    assert errors(joined) == errors(plain)
    assert {
        f["name"]: (f["calls"], f["inclusive"]["Ir"]) for f in joined["functions"] if f["calls"]
    } == {f["name"]: (f["calls"], f["inclusive"]["Ir"]) for f in plain["functions"] if f["calls"]}


@each_ocaml
def test_each_dump_has_its_own_work_and_the_state_so_far(build, ocaml, tmp_path):
    last = profile(build, tmp_path, [ocaml.compile("ocaml/rounds", tmp_path), "dump"])
    dumps = dumps_in(build, tmp_path)
    assert len(dumps) == 4
    for number, dump in enumerate(dumps[:3], start=1):
        live, leaked = 100 * number, 10 * number
        assert fates(dump.json) == {
            "rounds_managed": [1000 + live, live, 0, 1000, 0],
            "rounds_unmanaged": [leaked, 0, 0, 0, leaked],
        }
        assert errors(dump.json) == [("leak", leaked)]
        assert words(dump.json, "allocated_words")["Main.pairs", 13] == 30_000
        assert words(dump.json, "live_at_exit_words")["Main.round", 20] == 3 * live
        assert f"dump {number}" in dump.json["notes"][0]
    assert last.done.stderr.count("leaks 30 C blocks") == last.done.stderr.count("leak:") == 1
    assert fates(whole_run(build, last.path))["rounds_managed"] == [3300, 300, 0, 3000, 0]


@main_build_ocamls
@pytest.mark.parametrize("option", ["--dump-every-bb=700000", "--dump-after=Main.pairs"])
def test_dumps_add_up_to_the_run(build, ocaml, tmp_path, option):
    command = [ocaml.compile("ocaml/rounds", tmp_path), "plain"]
    plain = profile(build, tmp_path, command, NO_CACHES)
    last = profile(build, tmp_path, command, [*NO_CACHES, option])
    dumps = dumps_in(build, tmp_path)
    assert len(dumps) > 3
    check_same_run(whole_run(build, last.path), plain.json)
    for dump in dumps:
        assert fates(dump.json).get("rounds_managed", [0])[-1] in (0, None)


@main_build_ocamls
def test_a_finaliser_costs_nothing_while_collection_is_off(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/rounds", tmp_path), "plain"]
    costs = []
    for collects in "yes", "no":
        options = [*NO_CACHES, f"--collect-atstart={collects}"]
        stubs = profile(build, tmp_path, command, options).json["stubs"]
        costs += [stub["finaliser_Ir"] for stub in stubs if stub["function"] == "rounds_managed"]
    assert costs[0] > costs[1] == 0


@main_build_ocamls
def test_nothing_is_missed_while_instrumentation_is_off(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/rounds", tmp_path), "quiet"])
    assert result.functions["Main.churn"]["calls"] == 2
    assert words(result.json, "allocated_words")["Main.pairs", 13] == 60_000
    assert fates(result.json)["rounds_managed"] == [3300, 300, 0, 3000, 0]
    assert errors(result.json) == [("leak", 30)]


@each_ocaml_5
def test_the_files_of_separate_threads_add_up(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/domains.ml", tmp_path)
    options = ["--separate-threads=yes", "--gccost-out-file=p", "--collect-systime=usec"]
    valgrind(build, tmp_path, [*options, program])
    threads = [Profile(build, path) for path in tmp_path.glob("p-*")]
    joined = whole_run(build, tmp_path / "p-02")
    assert sum(thread.json["gc"]["Ir"] > 0 for thread in threads) > 2
    assert joined["total"]["Ir"] == sum(thread.total for thread in threads)
    assert joined["gc"]["Ir"] == sum(site["caused_Ir"] for site in joined["sites"])
    assert joined["collections"]["minor"] > 0


def test_a_dump_that_cannot_be_written_loses_nothing(cc, tmp_path):
    command = [cc("stages.c", "-O2"), "plain"]
    plain = profile(BUILDS[0], tmp_path, command)
    (tmp_path / "profile.out.1").mkdir()
    result = profile(BUILDS[0], tmp_path, command, ["--dump-before=second_stage"])
    assert "cannot write the profile" in result.done.stderr
    assert result.total == plain.total


@contextmanager
def waiting_program(build, folder):
    """Yields functions that run callgrind_control, run vgdb, and let the program do a round."""

    def control(*arguments):
        script = build.valgrind.with_name("callgrind_control")
        return output_of(["perl", script, prefix, *arguments])

    def vgdb(*words):
        return output_of([build.valgrind.with_name("vgdb"), prefix, *words])

    def go_on():
        process.stdin.write("\n")
        process.stdin.flush()
        process.stdout.readline()

    prefix = f"--vgdb-prefix={folder}/vgdb"
    program = OCAMLS[0].compile("ocaml/rounds", folder)
    command = [build.gccost, "run", prefix, "--gccost-out-file=profile.out", "--", program, "wait"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with (
        (folder / "report").open("w") as report,
        subprocess.Popen(command, cwd=folder, text=True, stderr=report, **pipes) as process,
    ):
        process.stdout.readline()
        yield control, vgdb, go_on
    assert process.returncode == 0


@each_build
def test_the_stock_callgrind_control(build, tmp_path):
    with waiting_program(build, tmp_path) as (control, _, go_on):
        assert "Main.entry" in control("-b")
        assert "GcIr" in control("-e")
        go_on()
        control("-z")
        control("-i", "off")
        assert "instrumentation is switched off" in control("-s")
        go_on()
        control("-i", "on")
        control("-d", "halfway")
        go_on()
    first, last = dumps_in(build, tmp_path)
    assert first.json["dump"]["trigger"] == "dump halfway"
    assert first.total < 1000
    assert fates(first.json)["rounds_managed"][1] == 200
    assert last.functions["Main.churn"]["calls"] == 1
    assert "dump 2" not in (tmp_path / "report").read_text()


@each_build
def test_summaries_through_vgdb(build, tmp_path):
    with waiting_program(build, tmp_path) as (_, vgdb, go_on):
        go_on()
        vgdb("dump")
        go_on()
        totals, text = json.loads(vgdb("summary", "json")), vgdb("summary")
        assert "dumps: 1" in vgdb("status")
        assert "summary json" in vgdb("help")
        vgdb("dump")
        go_on()
    dumps = [dump.json for dump in dumps_in(build, tmp_path)[:2]]
    assert f"{dumps[1]['gc']['Ir']:,}" in text
    assert sum(totals["phases"].values()) == sum(dump["gc"]["Ir"] for dump in dumps)
    assert totals["collections"]["minor"] == sum(dump["collections"]["minor"] for dump in dumps)
    promoted = sum(site["promoted_words"] for dump in dumps for site in dump["sites"])
    assert totals["promoted_words"] == promoted
    assert totals["c_bytes"] >= 220 * 48
