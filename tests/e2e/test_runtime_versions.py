# SPDX-License-Identifier: GPL-2.0-or-later
"""Newer releases of CPython, Lua and GHC, and releases and builds that no description foresees."""

import re
import shutil
from pathlib import Path

import pytest
from cli.watching.collector import recognise
from cli.watching.descriptions import parse
from cli.watching.elf import Elf
from comparisons import assert_behaves_natively, callgrind_share, gc_share, notes_of
from harness import NO_CACHES, each_build, profile
from toolchains import BUILDS, PROGRAMS, ROOT, compile_haskell, conda_program, output_of

MAIN = BUILDS[0]
GROWTH = ["-S", PROGRAMS / "cpython/growth.py"]
UNKNOWN = {"minor": None, "major": None, "compactions": None}


def installed(package, name):
    return conda_program(package, name) or pytest.skip(f"{package} is not installed")


def sampled(path):
    """The collector as gccost watch sees it."""
    files = sorted(ROOT.glob("gccost/runtimes/*/*.runtime"))
    (collector,) = recognise(Elf(str(path)), "prog", [parse(each.read_text()) for each in files])
    return collector


def renamed(program, folder, old, new="other"):
    output_of(["objcopy", f"--redefine-sym={old}={new}", program, folder / "renamed"])
    return folder / "renamed"


def generations(result):
    return [generation["collections"] for generation in result.json["generations"]]


@pytest.mark.parametrize("release", ["3.13", "3.14.0", "3.14", "3.15"])
def test_python_is_counted_as_it_counts_itself(release, tmp_path):
    python = installed(f"python-{release}", "python")
    result = profile(MAIN, tmp_path, [python, *GROWTH], NO_CACHES)
    young, middle, old = map(int, result.done.stdout.split())
    assert generations(result) == [young, middle, old]
    assert result.json["collections"] == UNKNOWN | {"minor": young + middle, "major": old}
    assert result.json["runtime"]["version"] == sampled(python).runtime.version == release[:4]
    assert result.json["generations"][2]["Ir"] == pytest.approx(result.role("mark"), rel=0.001)
    assert result.role("minor") > 100 * result.role("other")


def test_a_later_python_has_its_own_version_and_no_counts(tmp_path):
    python = installed("python-3.15", "python")
    elf = Elf(str(python))
    constant = elf.contents(next(each for each in elf.symbols() if each.name == "Py_Version"))
    later = Path(shutil.copy(python, tmp_path))
    later.write_bytes(python.read_bytes().replace(constant, constant.replace(b"\x0f", b"\x63")))
    home = {"PYTHONHOME": str(python.parent.parent)}
    result = profile(MAIN, tmp_path, [later, *GROWTH], NO_CACHES, variables=home)
    assert result.json["runtime"]["version"] == "3.99"
    assert result.json["collections"] == UNKNOWN and "not counted" in notes_of(result)
    assert result.role("other") == result.json["gc"]["Ir"] > 0


def test_a_cold_fragment_does_not_stand_for_its_function(tmp_path):
    python = renamed(installed("python-3.13", "python"), tmp_path, "gc_collect_main")
    result = profile(MAIN, tmp_path, [python, "-V"], NO_CACHES)
    assert result.json["gc"] is None and "gc_collect_main never appeared" in notes_of(result)
    assert "has no gc_collect_main" in sampled(python).problem


@pytest.mark.parametrize("mode", ["generational", "incremental"])
def test_lua_5_5_counts_each_atomic_step_once(mode, tmp_path):
    lua = installed("lua-5.5", "lua")
    command = [lua, PROGRAMS / "lua/growth.lua", mode]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    assert result.json["runtime"]["version"] == sampled(lua).runtime.version == "5.5"
    counts = result.json["collections"]
    assert counts["minor"] + counts["major"] == result.functions["atomic"]["calls"]
    assert (counts["minor"] > 5) == (mode == "generational")
    entries = ["luaC_step", "luaC_changemode", "luaC_fullgc"]
    expected = callgrind_share(MAIN, tmp_path, command, entries)
    assert gc_share(result) == pytest.approx(expected, abs=0.3)


def test_lua_5_5_tells_the_kinds_apart(tmp_path):
    def counts(*planted):
        command = [installed("lua-5.5", "lua"), PROGRAMS / "lua/steps.lua", *map(str, planted)]
        found = profile(MAIN, tmp_path, command, NO_CACHES).json["collections"]
        return found["major"], found["minor"]

    (major, minor), more = counts(0, 0), counts(3, 4)
    assert more == (major + 3, minor + 4)


def collect_once(copy):
    libraries = {"LD_LIBRARY_PATH": str(installed("lua-5.5", "lua").parent.parent / "lib")}
    return profile(
        MAIN, copy.parent, [copy, "-e", "collectgarbage()"], NO_CACHES, variables=libraries
    )


def test_a_later_lua_has_its_own_version_and_no_counts(tmp_path):
    later = Path(shutil.copy(installed("lua-5.5", "lua"), tmp_path))
    later.write_bytes(later.read_bytes().replace(b"Lua 5.5", b"Lua 5.9"))
    result = collect_once(later)
    assert result.json["runtime"]["version"] == sampled(later).runtime.version == "5.9"
    assert result.json["collections"] == UNKNOWN and "for the version" in notes_of(result)
    assert result.json["gc"]["Ir"] > 0


@pytest.mark.parametrize("symbol", ["atomic", "singlestep", "luaC_step", "luaC_changemode"])
def test_a_missing_symbol_is_named(symbol, tmp_path):
    lua = renamed(installed("lua-5.5", "lua"), tmp_path, symbol)
    result = collect_once(lua)
    assert result.json["collections"] == UNKNOWN
    assert f"{symbol} never appeared" in notes_of(result)
    is_entry = symbol.startswith("luaC")
    assert (result.json["gc"] is None) == (symbol in (sampled(lua).problem or "")) == is_entry


def test_ghcs_concurrent_marker_under_each_name(tmp_path):
    program = compile_haskell("ghc/Chain.hs", tmp_path, "-threaded")
    (marker,) = re.findall(r" (nonmovingConcurrentMark(?:Worker)?)\n", output_of(["nm", program]))

    def run(name):
        command = [renamed(program, tmp_path, marker, name), "+RTS", "-xn"]
        return profile(MAIN, tmp_path, command, NO_CACHES)

    result = run("nonmovingConcurrentMarkWorker")  # as in 9.10
    marking = result.inclusive("nonmovingConcurrentMarkWorker")
    assert result.inclusive("nonmovingConcurrentMarkWorker", "GcIr") == marking > 0
    assert result.json["pauses"]["total_Ir"] <= result.json["gc"]["Ir"] - marking
    assert result.json["generations"][1]["Ir"] >= result.role("mark") + result.role("sweep")
    result = run("other")
    assert result.json["gc"] is None and "nonmovingConcurrentMark" in notes_of(result)


@each_build
def test_libgc_in_incremental_mode_needs_no_option(build, cc, tmp_path):
    command = [cc("libgc_incremental.c", "-O2", "-l:libgc.a")]
    by_faults = {"GC_USE_GETWRITEWATCH": "0"}  # and not by the kernel's soft-dirty bits
    result = profile(build, tmp_path, command, NO_CACHES, variables=by_faults)
    assert "incremental=1" in result.done.stdout
    assert f"gc_no={result.json['collections']['major']}\n" in result.done.stderr
    assert_behaves_natively(result, command, tmp_path)
