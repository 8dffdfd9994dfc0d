# SPDX-License-Identifier: GPL-2.0-or-later
"""Leaks and slack are found, what only looks like them is not, and each command shows them."""

import json
import re
import shutil
import subprocess
from functools import cache

import pytest
from harness import NO_CACHES, execute, main_build_ocamls, profile
from toolchains import BUILDS, OCAMLS, PROGRAMS, output_of

BUILD, DEBIANS_OCAML = BUILDS[0], OCAMLS[0]
MIB = 2**20


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Compiles a program of tests/programs/memory and profiles it, each only once."""

    @cache
    def program(ocaml, name, packages):
        folder = tmp_path_factory.mktemp("program")
        if not packages:
            return ocaml.compile(f"memory/{name}", folder)
        source = shutil.copy(PROGRAMS / "memory" / name, folder)
        options = ["-g", "-thread", "-package", packages, "-linkpkg"]
        output_of(["ocamlfind", "ocamlopt", *options, source, "-o", "prog"], cwd=folder)
        return folder / "prog"

    @cache
    def profiled(ocaml, name, *arguments, packages=None):
        command = [program(ocaml, name, packages), *arguments]
        result = profile(BUILD, tmp_path_factory.mktemp("run"), command, NO_CACHES)
        assert result.done.returncode == 0, result.done.stderr
        return result

    profiled.program = program
    return profiled


def gccost(*arguments):
    return execute([BUILD.gccost, *arguments], None)


def first_screen(result):
    screen = gccost("annotate", result.path).stdout.partition("\nNext: ")[0]
    assert max(map(len, screen.splitlines()[1:])) <= 100
    return " ".join(screen.split())


def about_memory(result):
    return [each for each in result.json["findings"] if each["severity"] == "memory"]


def the_leak(result, kind, function):
    (finding,) = about_memory(result)
    assert (finding["kind"], finding["function"]) == (kind, function)
    assert finding == result.json["findings"][0]
    assert "compaction" not in {kind for kind, _ in result.findings()}
    return finding


@main_build_ocamls
def test_hashtbl_add_keeps_old_bindings(build, ocaml, run):
    bad = run(ocaml, "hashtbl_add", "bad")
    holder = the_leak(bad, "growth", "Main.store_bad")["holder"]
    assert (holder["line"], holder["root"]["kind"], holder["growing"]) == (3, "global", True)
    assert holder["retained_words"] * 8 == pytest.approx(1000 * 20_000, rel=0.01)
    assert bad.json["holders"][0]["growing"]
    screen = first_screen(bad)
    assert re.search(r"Memory: peak [\d.]+ MiB resident, [\d.]+ MiB of it live; ", screen)
    assert (
        "main.ml:3 let open_docs : (int, Bytes.t) Hashtbl.t = Hashtbl.create 16 a global" in screen
    )
    assert "made by Main.edit (main.ml:4)" in screen
    assert "Hashtbl.replace does not" in screen
    assert about_memory(run(ocaml, "hashtbl_add", "good")) == []


@main_build_ocamls
def test_the_holder_is_named_and_not_the_maker(build, ocaml, run):
    bad = run(ocaml, "leak_holder", "bad")
    reached, _ = map(int, re.findall(r"\d+", bad.done.stdout))
    holder = the_leak(bad, "growth", "Main.subscribe")["holder"]
    assert holder["line"] == 7
    # The last 500 messages are in the ring too.
    assert 0.85 * reached < holder["retained_words"] < reached
    assert about_memory(run(ocaml, "leak_holder", "good")) == []


@main_build_ocamls
def test_a_finaliser_that_keeps_its_value(build, ocaml, run):
    finding = the_leak(run(ocaml, "finaliser_self", "bad"), "growth", "Main.watch_bad")
    assert finding["holder"]["root"]["kind"] == "finaliser"
    assert "closure" in finding["advice"]
    assert about_memory(run(ocaml, "finaliser_self", "good")) == []


def test_callbacks_on_a_promise_are_put_down_to_the_users_line(run):
    bad, good = (
        run(DEBIANS_OCAML, "lwt_choose/main.ml", w, packages="lwt") for w in ("bad", "good")
    )
    the_leak(bad, "growth", "Main.serve_bad")
    assert about_memory(good) == []


@pytest.mark.parametrize("ocaml", [each for each in OCAMLS if each.is_5], ids=str)
def test_dropped_continuations(ocaml, run):
    finding = the_leak(run(ocaml, "dropped_continuation", "bad"), "fiber-leak", "Main.first_bad")
    assert 15_000 <= finding["count"] <= 20_000
    assert about_memory(run(ocaml, "dropped_continuation", "good")) == []


@pytest.mark.parametrize("ocaml", [each for each in OCAMLS if each.is_5][-1:], ids=str)
def test_fibers_whose_stacks_have_grown(ocaml, run):
    fates = (run(ocaml, "deep_fibers", fate) for fate in ("resumed", "dropped", "parked"))
    resumed, dropped, parked = fates
    assert about_memory(resumed) == []
    assert 3000 <= the_leak(dropped, "fiber-leak", "Main.spawn")["count"] <= 4000
    holder = the_leak(parked, "growth", "Main.wait")["holder"]
    assert holder["line"] == 5
    assert holder["retained_c_bytes"] > 4000 * 100 * 16  # a frame has at least two words


@main_build_ocamls
def test_channels_buffers_count_toward_their_holder(build, ocaml, run):
    result = run(ocaml, "holders", "channels")
    holder = the_leak(result, "growth", "Main.read")["holder"]
    assert holder["line"] == 4
    assert holder["retained_c_bytes"] == pytest.approx(300 * 65_536, rel=0.02)
    assert len(result.json["findings"]) == 1


@main_build_ocamls
def test_the_line_that_removes_from_a_map_is_not_its_adder(build, ocaml, run):
    finding = the_leak(run(ocaml, "holders", "map"), "growth", "Main.start")
    assert finding["count"] == pytest.approx(8000, rel=0.01)
    assert finding["holder"]["line"] == 5


def test_a_hint_is_for_what_the_adding_line_calls(run):
    """Its function calls Hashtbl.add on another line, and its Printf uses a Buffer."""
    finding = the_leak(run(DEBIANS_OCAML, "holders", "list"), "growth", "Main.fail")
    assert finding["advice"] == "Remove or bound the entries."


@main_build_ocamls
def test_bigarrays_that_are_kept_are_no_churn(build, ocaml, run):
    result = run(ocaml, "holders", "bigarrays")
    assert list(result.findings()) == [("growth", "Main.grab")]


def test_entries_in_two_tables(run):
    result = run(DEBIANS_OCAML, "holders", "shared")
    assert the_leak(result, "growth", "Main.register")["holder"]["shared"]
    assert re.search(r"let by_(id|name) = Hashtbl.create 16 shared by", first_screen(result))


def test_the_users_lines_are_found_under_dunes_paths(tmp_path):
    """Dune 3 builds a copy in _build, and has the compiler call that /workspace_root."""
    built = tmp_path / "_build/default"
    for folder in tmp_path, built:
        (folder / "bin").mkdir(parents=True)
        shutil.copy(PROGRAMS / "memory/sequence.ml", folder / "bin/main.ml")
    mapped = ["env", f"BUILD_PATH_PREFIX_MAP=/workspace_root={built}", "ocamlfind", "ocamlopt"]
    options = ["-g", "-package", "lwt", "-linkpkg", "bin/main.ml", "-o", "prog"]
    output_of([*mapped, *options], cwd=built)
    result = profile(BUILD, tmp_path, [built / "prog"], NO_CACHES)
    assert the_leak(result, "growth", "Main.enqueue")["file"] == "/workspace_root/bin/main.ml"
    assert "main.ml:3 let waiting : int Lwt_sequence.t" in first_screen(result)


@main_build_ocamls
def test_c_memory_counts_toward_its_owner(build, ocaml, run):
    bad = run(ocaml, "memory_outside_heap", "bad")
    holder, memory = bad.json["holders"][0], bad.json["memory"]
    assert (holder["function"], holder["retained_c_bytes"]) == ("Main.grid", 96_000_000)
    assert sum(memory["resident"].values()) == memory["peak_resident_bytes"]
    assert re.search(
        r"9\d(\.\d)? MiB C memory.* holder: 91.6 MiB, made by Main.grid", first_screen(bad)
    )
    assert re.search(
        r"owned by Main.grid \(main.ml:3\) +91.6 MiB", gccost("annotate", bad.path).stdout
    )
    assert [gccost("check", "--max-live", n, bad.path).returncode for n in ("90M", "100M")] == [
        1,
        0,
    ]
    assert about_memory(bad) == about_memory(run(ocaml, "memory_outside_heap", "good")) == []


@main_build_ocamls
def test_slack_between_cycles(build, ocaml, run):
    bad, good = (run(ocaml, "heap_slack", which) for which in ("bad", "good"))
    assert bad.json["memory"]["peak_live_words"] * 8 == pytest.approx(40_000_000, rel=0.02)
    if ocaml.version == "4.14":  # its heap stays within the 2.2 times that its settings ask for
        assert bad.json["memory"]["end"]["heap_bytes"] < 2.2 * 40_000_000
    else:
        assert "o=40" in the_leak(bad, "heap-slack", "Main.scan")["advice"]
    assert not any("o=200" in finding["advice"] for finding in bad.json["findings"])
    assert about_memory(good) == []


@main_build_ocamls
def test_a_heap_that_stays_mostly_free(build, ocaml, run):
    """OCaml 4 compacts it unasked."""
    bad = run(ocaml, "heap_mostly_free", "bad")
    if ocaml.is_5:
        assert ("Gc.compact" in about_memory(bad)[0]["advice"]) == ocaml.compacts
    assert [each["kind"] for each in about_memory(bad)] == ["heap-slack"] * ocaml.is_5
    assert about_memory(run(ocaml, "heap_mostly_free", "good")) == []


def words_of(result, function, key):
    return sum(site[key] for site in result.json["sites"] if site["function"] == function)


@main_build_ocamls
def test_garbage_in_the_major_heap_is_not_live(build, ocaml, run):
    result = run(ocaml, "live_overcount")
    assert words_of(result, "Main.make", "peak_live_words") == pytest.approx(82_000, rel=0.01)


@main_build_ocamls
@pytest.mark.parametrize("which", ["bad", pytest.param("good", marks=pytest.mark.long)])
def test_roots_that_a_hook_shows_keep_data_too(build, ocaml, run, which):
    result = run(ocaml, "hook_roots", which)
    assert words_of(result, "Main.cells", "live_at_exit_words") == 300_000
    assert words_of(result, "Main.cells", "died_promoted_words") == 0
    assert about_memory(result) == []


@main_build_ocamls
def test_constants_are_not_taken_for_a_hooks_young_values(build, ocaml, run):
    result = run(ocaml, "hook_constants")
    assert words_of(result, "Main.kept", "live_at_exit_words") == 3000
    assert words_of(result, "Main.dropped", "live_at_exit_words") == 0


def shapes(usual, others):
    """Unless tests marked `long` are asked for, only some run, and with only one scope."""
    pairs = [(name, scope) for name in (*usual, *others.split()) for scope in ("global", "local")]
    return pytest.mark.parametrize(
        ("shape", "scope"),
        [pytest.param(n, s, marks=() if usual.get(n) == s else pytest.mark.long) for n, s in pairs],
    )


@main_build_ocamls
@shapes(
    {"map": "local", "backlog": "global", "table-of-lists": "global"},
    "table few-keys vector log after-loading searched",
)
def test_what_grows_for_ever(build, ocaml, run, shape, scope):
    (finding,) = about_memory(run(ocaml, "shapes.ml", shape, scope))
    assert finding["kind"] == "growth"
    assert finding["holder"]["root"]["kind"] == {"global": "global", "local": "stack"}[scope]


@main_build_ocamls
@pytest.mark.parametrize(
    ("shape", "scope", "kinds"),
    [
        ("quiet-log", "global", ["growth"]),
        ("rounds", "global", ["growth"]),
        ("after-a-spike", "local", ["growth"]),
        ("pass", "local", []),
    ],
)
def test_growth_that_is_not_steady_or_not_at_the_peak(build, ocaml, run, shape, scope, kinds):
    findings = about_memory(run(ocaml, "shapes.ml", shape, scope))
    assert [each["kind"] for each in findings if each["kind"] != "heap-slack"] == kinds


@main_build_ocamls
@shapes(
    {
        "late-cache": "local",
        "long-load": "global",
        "larger-batches": "global",
        "large-ring": "local",
    },
    "cache memo overwriting loaded filled batches two-batches cleared ring window",
)
def test_what_only_looks_like_it(build, ocaml, run, shape, scope):
    result = run(ocaml, "shapes.ml", shape, scope)
    assert result.json["holders"][0]["retained_words"] * 8 > 5 * MIB
    assert about_memory(result) == []


def test_diff_and_check_do_not_take_a_leak_for_a_gain(run):
    good, bad = (run(DEBIANS_OCAML, "hashtbl_add", which).path for which in ("good", "bad"))
    text = gccost("diff", good, bad).stdout
    assert re.search(r"^More memory: the peak of live data rose from .* to 19\.\d MiB", text, re.M)
    assert re.search(r"\+1\d\.\d MiB +Main.entry +main.ml:3 +a global of Main", text)
    assert re.search(r"\+1\d\.\d MiB +Main.edit +main.ml:4", text)
    assert "More memory" not in gccost("diff", bad, good).stdout
    failed = gccost("check", "--baseline", good, "--max-increase", "500", bad)
    assert re.findall(r"^FAIL +(.*) rose", failed.stdout, re.M) == ["The peak of live data"]
    assert (failed.returncode, gccost("check", bad).returncode) == (1, 0)


def test_an_unknown_peak_is_no_pass(tmp_path):
    result = profile(BUILD, tmp_path, ["true"], NO_CACHES)
    assert re.search(r"Memory: peak [\d.]+ .iB resident", first_screen(result))
    done = gccost("check", "--max-live", "1G", result.path)
    assert (done.returncode, "was not measured" in done.stderr) == (2, True)


def watched_until_growing(pid, load):
    """Each interval has some load, however slow the machine."""
    command = [BUILD.gccost, "watch", "--json", "--interval=0.1", "--count=300", str(pid)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watch:
        try:
            for line in map(json.loads, watch.stdout):
                if line["growing"]:
                    return line
                load()
        finally:
            watch.terminate()
    pytest.fail("nothing was seen to grow")


def test_the_server_of_the_docs(run, tmp_path):
    """It is dumped twice, and then watched under load."""
    server = run.program(DEBIANS_OCAML, "server.ml", "lwt.unix")
    clients = run.program(DEBIANS_OCAML, "clients.ml", "unix")
    prefix = f"--vgdb-prefix={tmp_path}/vgdb"
    command = [BUILD.valgrind, "--tool=gccost", "-q", *NO_CACHES, prefix, "--gccost-out-file=p"]
    options = {"cwd": tmp_path, "env": BUILD.environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, server], **options) as process:
        try:
            port = process.stdout.readline().strip()
            vgdb = [BUILD.valgrind.with_name("vgdb"), prefix, f"--pid={process.pid}"]
            for _ in range(2):
                output_of([clients, port, 600])
                output_of([*vgdb, "dump"])
            line = watched_until_growing(process.pid, lambda: output_of([clients, port, 100]))
        finally:
            process.terminate()
    assert (line["growing"][0]["function"], line["growing"][0]["line"]) == (
        "Server.open_session",
        13,
    )
    assert 600 * 16_384 < line["live_words"] * 8 < line["resident_bytes"]
    change = json.loads(gccost("diff", "--json", tmp_path / "p.1", tmp_path / "p.2").stdout)
    assert (change["memory"]["at"], change["holders"][0]["line"]) == ("end", 7)
    assert change["holders"][0]["change_bytes"] == pytest.approx(300 * 16_384, rel=0.02)
    whole = json.loads(gccost("annotate", "--json", "--whole-run", tmp_path / "p").stdout)
    first = whole["findings"][0]
    assert (first["kind"], first["function"]) == ("growth", "Server.open_session")
