# SPDX-License-Identifier: GPL-2.0-or-later
"""GHC, CPython, Poly/ML, libgc and Lua, alone and together."""

import functools
import re

import pytest
from comparisons import assert_behaves_natively, callgrind_share, gc_share, notes_of
from harness import NO_CACHES, each_build, profile
from toolchains import (
    BUILDS,
    DEBIAN_PYTHON,
    OCAMLS,
    PROGRAMS,
    compile_haskell,
    output_of,
    system_file,
)

MAIN = BUILDS[0]
STATIC_LIBGC = "-l:libgc.a"


def generations(result):
    return [generation["collections"] for generation in result.json["generations"]]


def assert_measures_only_roles(result, *roles):
    assert [role for role in roles if result.role(role) == 0] == []
    assert result.json["stubs"] is None
    if result.json["runtime"]["name"] not in ("ghc", "cpython"):
        assert result.json["sites"] is result.json["findings"] is None
    assert result.json["notes"]


@pytest.fixture(scope="module")
def haskell(tmp_path_factory):
    @functools.cache
    def compiled(*options):
        return compile_haskell("ghc/Trees.hs", tmp_path_factory.mktemp("ghc"), *options)

    return compiled


@pytest.mark.parametrize(
    ("linking", "flags", "phases"),
    [
        ([], [], ["minor", "copy", "roots", "weak", "heap", "entry"]),
        ([], ["-G1"], ["copy"]),
        ([], ["-G3", "-c"], ["minor", "compact"]),
        (["-threaded"], ["-N2"], ["minor", "copy", "wait"]),
        (["-threaded"], ["-xn"], ["minor", "mark", "sweep"]),
    ],
    ids=str,
)
def test_ghc_is_counted_by_generation(linking, flags, phases, haskell, tmp_path):
    command = [haskell(*linking), "100", "+RTS", "-s", *flags]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    *young, oldest = map(int, re.findall(r"Gen +\d +(\d+) colls", result.done.stderr))
    assert generations(result) == [*young, oldest]
    compactions = oldest if "-c" in flags else 0
    counts = {"minor": sum(young), "major": oldest, "compactions": compactions}
    assert result.json["collections"] == counts
    assert result.json["runtime"]["name"] == "ghc"
    assert result.json["runtime"]["mode"] == ("threaded" if linking else "non-threaded")
    assert_measures_only_roles(result, *phases)
    for name in "gcWorkerThread", "nonmovingConcurrentMark", "evacuate":
        if name in result.functions:
            assert result.inclusive(name, "GcIr") == result.inclusive(name)
    assert ("gcWorkerThread" in result.functions) == ("-N2" in flags)
    assert ("nonmovingConcurrentMark" in result.functions) == ("-xn" in flags)
    assert_behaves_natively(result, command, tmp_path)


@each_build
def test_ghc_has_callgrinds_share_and_a_flat_graph(build, haskell, tmp_path):
    command = [haskell(), "20", "+RTS", "-V0"]
    result = profile(build, tmp_path, command)
    expected = callgrind_share(build, tmp_path, command, ["GarbageCollect"])
    assert gc_share(result) == pytest.approx(expected, abs=0.1)
    spans = {kind: each["spans"] for kind, each in result.json["pauses"]["kinds"].items()}
    assert spans == {kind: result.json["collections"][kind] for kind in ("minor", "major")}
    assert len(result.callers("Main.$wbuild")) == 1
    assert result.inclusive("Main.$wbuild") == result.functions["Main.$wbuild"]["self"]["Ir"]
    assert_measures_only_roles(result, "barrier", "alloc")


def test_ghcs_shared_runtime_is_not_measured(haskell, tmp_path):
    result = profile(MAIN, tmp_path, [haskell("-dynamic"), "1"], NO_CACHES)
    assert result.json["runtime"]["name"] == "ghc"
    assert result.json["gc"] is None
    assert set(result.json["collections"].values()) == {None}
    assert "-dynamic" in notes_of(result)


@each_build
def test_debians_python_is_measured_by_its_probes(build, tmp_path):
    command = [DEBIAN_PYTHON, PROGRAMS / "cpython/trees.py", "20"]
    result = profile(build, tmp_path, command)
    young, middle, old = map(int, result.done.stdout.split())
    assert generations(result) == [young, middle, old]
    assert result.json["collections"] == {
        "minor": young + middle,
        "major": old,
        "compactions": None,
    }
    costs = [generation["Ir"] for generation in result.json["generations"]]
    assert [costs[0] + costs[1], costs[2]] == [result.role("minor"), result.role("mark")]
    assert result.json["runtime"]["name"] == "cpython"
    assert_measures_only_roles(result, "minor", "mark")
    assert "reference count" in notes_of(result)
    assert_behaves_natively(result, command, tmp_path)


def test_python_with_symbols_has_callgrinds_share(cc, tmp_path):
    flags = output_of([f"{DEBIAN_PYTHON}-config", "--includes", "--ldflags", "--embed"]).split()
    flags = [re.sub(r"^-l(python.*)", r"-l:lib\1.a", flag) for flag in flags]
    python = cc("python_host.c", "-no-pie", *flags, "-lz", "-lexpat")
    output_of(["objcopy", "--remove-section=.note.stapsdt", python])
    command = [python, PROGRAMS / "cpython/trees.py", "5"]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    assert generations(result) == list(map(int, result.done.stdout.split()))
    expected = callgrind_share(MAIN, tmp_path, command, ["gc_collect_main"])
    assert gc_share(result) == pytest.approx(expected, abs=0.2)


def test_pythons_finalisers_are_the_program(tmp_path):
    result = profile(MAIN, tmp_path, [DEBIAN_PYTHON, PROGRAMS / "cpython/finalisers.py"], NO_CACHES)
    assert 0 < gc_share(result) < 5


@pytest.mark.parametrize("threads", ["1", "2"])
def test_polyml(threads, tmp_path):
    command = ["poly", "--gcthreads", threads, "--script", PROGRAMS / "polyml/trees.sml"]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    full, partial = re.fullmatch(
        r"2172554 full=(\d+) partial=(\d+) .*\n", result.done.stdout
    ).groups()
    assert result.json["collections"] == {
        "minor": int(partial),
        "major": int(full),
        "compactions": None,
    }
    assert (result.json["runtime"]["name"], result.done.returncode) == ("polyml", 0)
    assert_measures_only_roles(result, "minor", "mark", "copy", "weak", "heap")
    assert result.inclusive("polymain", "GcIr") > 0  # the root thread
    worker = "GCTaskFarm::ThreadFunction()"
    if threads == "2":
        assert result.inclusive(worker, "GcIr") == result.inclusive(worker)
        assert result.inclusive(worker, "GcMarkIr") + result.inclusive(worker, "GcMinorIr") > 0
    else:
        assert worker not in result.functions


def test_libgc_has_its_own_count_and_callgrinds_share(cc, tmp_path):
    command = [cc("libgc_trees.c", "-O2", STATIC_LIBGC)]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    assert f" gc_no={result.json['collections']['major']} " in result.done.stdout
    assert (result.json["runtime"]["name"], result.done.returncode) == ("libgc", 0)
    assert_measures_only_roles(result, "mark", "roots", "sweep", "heap", "alloc")
    collecting = callgrind_share(MAIN, tmp_path, command, ["GC_try_to_collect_inner"])
    sweeping = 100 * result.role("sweep") / result.total
    assert collecting < gc_share(result) < collecting + sweeping + 0.5


def test_libgcs_marker_threads_are_the_collector(cc, tmp_path):
    command = [cc("libgc_trees.c", "-O2", STATIC_LIBGC), "threads"]
    result = profile(MAIN, tmp_path, command, NO_CACHES, variables={"GC_MARKERS": "2"})
    assert f" gc_no={result.json['collections']['major']} " in result.done.stdout
    assert result.inclusive("GC_mark_thread", "GcIr") == result.inclusive("GC_mark_thread") > 0
    in_pauses = result.json["pauses"]["total_Ir"]
    assert 0 < in_pauses <= result.json["gc"]["Ir"] - result.inclusive("GC_mark_thread")


def test_a_stripped_libgc_gives_its_count_and_no_cost(cc, tmp_path):
    library = output_of(["gcc", "-print-file-name=libgc.so.1"]).strip()
    # Without its build id, no debug package that may be installed is found.
    output_of(["objcopy", "--remove-section=.note.gnu.build-id", library, tmp_path / "libgc.so.1"])
    command = [cc("libgc_trees.c", "-O2", "-lgc", f"-Wl,-rpath,{tmp_path}")]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    assert f" gc_no={result.json['collections']['major']} " in result.done.stdout
    assert result.json["gc"] is None
    assert "libgc1-dbgsym" in notes_of(result)


def test_lua_is_measured_through_its_debug_package(tmp_path):
    command = ["lua5.4", PROGRAMS / "lua/trees.lua"]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    assert result.json["runtime"] == {"name": "lua", "version": "5.4", "mode": None}
    assert_measures_only_roles(result, "mark", "sweep", "weak", "finalise")
    entries = ["luaC_step", "luaC_changemode"]
    assert gc_share(result) == pytest.approx(
        callgrind_share(MAIN, tmp_path, command, entries), abs=0.2
    )
    assert result.done.returncode == 0


def test_luas_collections_are_counted_by_kind(tmp_path):
    def counts(*planted):
        command = ["lua5.4", PROGRAMS / "lua/steps.lua", *map(str, planted)]
        found = profile(MAIN, tmp_path, command, NO_CACHES).json["collections"]
        return found["major"], found["minor"]

    (major, minor), more = counts(0, 0), counts(3, 4)
    assert more == (major + 3, minor + 4)


def test_a_stripped_lua_names_its_debug_package(tmp_path):
    output_of(
        [
            "objcopy",
            "--remove-section=.note.gnu.build-id",
            system_file("/usr/bin/lua5.4"),
            tmp_path / "lua",
        ]
    )
    result = profile(MAIN, tmp_path, ["./lua", "-e", "collectgarbage()"], NO_CACHES)
    assert result.json["gc"] is None
    assert "liblua5.4-0-dbg" in notes_of(result)


def test_of_two_collectors_the_one_in_use_gives_the_name(cc, tmp_path):
    program = cc("two_collectors.c", STATIC_LIBGC, "-l:liblua5.4.a", "-lm")
    libgc, lua, both = (
        profile(MAIN, tmp_path, [program, *used], NO_CACHES)
        for used in (["libgc"], ["lua"], ["lua", "libgc"])
    )
    assert [each.json["runtime"]["name"] for each in (libgc, lua, both)] == ["libgc", "lua", "lua"]
    assert libgc.json["collections"]["major"] == int(libgc.done.stdout)
    assert lua.json["collections"]["major"] == both.json["collections"]["major"] == 5
    assert "libgc" not in notes_of(lua)
    assert f"libgc in prog ({int(both.done.stdout)} collections)" in notes_of(both)
    sum_of_each = libgc.json["gc"]["Ir"] + lua.json["gc"]["Ir"]
    assert both.json["gc"]["Ir"] == pytest.approx(sum_of_each, rel=0.05)


def test_ocaml_that_embeds_python_is_still_ocaml(tmp_path):
    includes = output_of([f"{DEBIAN_PYTHON}-config", "--includes"]).strip()
    library = "-l" + includes.rpartition("/")[2]
    flags = ["-g", "-ccopt", f"{includes} -Wl,--no-as-needed", "-cclib", library]
    program = OCAMLS[0].compile("ocaml/python_guest", tmp_path, flags=flags)
    result = profile(MAIN, tmp_path, [program], NO_CACHES)
    assert result.json["runtime"]["name"] == "ocaml"
    assert result.json["sites"]
    assert "also holds CPython" in notes_of(result)
    assert result.inclusive("run_python", "GcIr") == 0
    assert result.role("foreign") == pytest.approx(result.inclusive("run_python"), rel=0.01)
    alone = profile(MAIN, tmp_path, [program], [*NO_CACHES, "--runtime=cpython"])
    assert alone.inclusive("run_python", "GcIr") == alone.json["gc"]["Ir"] > 0
