# SPDX-License-Identifier: GPL-2.0-or-later
"""MLton, with both code generators."""

import functools
import re

import pytest
from comparisons import assert_behaves_natively, callgrind_share, gc_share, notes_of
from harness import NO_CACHES, callgrind_annotate, each_build, only_on, profile
from toolchains import ARCH, BUILDS, MLTON_CODEGENS, compile_mlton, output_of

MAIN = BUILDS[0]
each_codegen = pytest.mark.parametrize("codegen", MLTON_CODEGENS)
only_on_amd64 = only_on("amd64", "MLton has native code, and its heap is read")


@pytest.fixture(scope="module")
def mlton(tmp_path_factory):
    @functools.cache
    def compiled(name, codegen, *stubs):
        folder = tmp_path_factory.mktemp("mlton")
        return compile_mlton(f"mlton/{name}.sml", folder, codegen, *(f"mlton/{s}" for s in stubs))

    return compiled


def summary_counts(text):
    rows = dict(re.findall(r"^(copying|mark-compact|minor)\s+[\d,]+\s+(\d+)", text, re.M))
    copying, compacting, minor = (int(rows[name]) for name in ("copying", "mark-compact", "minor"))
    return {"minor": minor, "major": copying + compacting, "compactions": compacting}


def fates(result):
    keys = "objects", "live", "freed", "leaked"
    return {s["function"]: [s[key] for key in keys] for s in result.json["stubs"] if s["objects"]}


@each_build
@each_codegen
def test_every_kind_of_collection_is_counted_as_mlton_does(build, codegen, mlton, tmp_path):
    command = [mlton("trees", codegen), "@MLton", "gc-summary", "fixed-heap", "14m", "--"]
    result = profile(build, tmp_path, command)
    counts = summary_counts(result.done.stderr)
    assert result.json["collections"] == counts
    assert counts["minor"] > 0
    assert counts["major"] > counts["compactions"] > 0
    assert result.json["runtime"]["name"] == "mlton"
    assert result.json["runtime"]["mode"].lower() == codegen
    for phase in "minor", "copy", "compact", "mark", "heap", "entry":
        assert result.role(phase) > 0, phase
    assert result.role("stack") > 0 if ARCH == "amd64" else "stack" not in result.json["phases"]
    assert result.role("mark") == result.inclusive("dfsMarkObjptrFun")
    assert result.role("alloc") > 0
    assert_behaves_natively(result, command, tmp_path)


@each_codegen
def test_the_share_is_callgrinds(codegen, mlton, tmp_path):
    command = [mlton("trees", codegen), "100"]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    expected = callgrind_share(MAIN, tmp_path, command, ["performGC"])
    assert gc_share(result) == pytest.approx(expected, abs=0.1)
    assert result.role("minor") == result.role("compact") == 0
    # The glue around GC_collect is in the ML code itself.
    glue = sum(f["self"]["GcIr"] for n, f in result.functions.items() if re.search(r"_\d+$", n))
    assert 5 < glue / result.functions["GC_collect"]["calls"] < 40


@only_on_amd64
def test_stack_growth_is_what_mlton_says_it_copies(mlton, tmp_path):
    result = profile(MAIN, tmp_path, [mlton("trees", "native"), "@MLton", "gc-messages", "--", "1"])
    copied = re.findall(r"Growing stack.*using ([\d,]+) bytes", result.done.stderr)
    n_bytes = sum(int(size.replace(",", "")) for size in copied)
    assert n_bytes / 64 < result.json["phases"]["stack"]["Dw"] < n_bytes + 100 * len(copied)


def test_the_trampoline_is_a_part_of_its_own(mlton, tmp_path):
    result = profile(MAIN, tmp_path, [mlton("trees", "c"), "1"], NO_CACHES)
    assert result.role("trampoline") == result.functions["MLton_main"]["self"]["Ir"] > 0


@only_on_amd64
def test_native_functions_have_names_and_calls(mlton, tmp_path):
    result = profile(MAIN, tmp_path, [mlton("trees", "native"), "10"], NO_CACHES)
    nodes = (2**17 - 1) + 10 * (2**12 - 1)
    assert result.functions["build_0"]["calls"] == result.functions["total_0"]["calls"] == nodes
    inclusive = callgrind_annotate(MAIN, result.path, "--inclusive=yes")
    assert max(inclusive.values()) == result.total
    assert result.callers("build_0") == {"main_0"}
    assert not [name for name in result.functions if name.startswith(("L_", "loop_", "trees"))]
    assert "trampoline" not in result.json["parts"]


@only_on_amd64
def test_the_graph_survives_rsp_as_a_scratch_register(mlton, tmp_path):
    command = [mlton("rsp", "native")]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    assert result.inclusive("main") > result.inclusive("main_0") > 0.98 * result.total
    assert_behaves_natively(result, command, tmp_path)


@only_on_amd64
def test_the_graph_follows_raises_deep_recursion_and_threads(mlton, tmp_path):
    command = [mlton("control", "native", "control.c"), "300000"]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    callers = "down_0", "even_0", "switcher_0"
    assert [result.in_units(result.graph[name, "burn_unit"]) for name in callers] == [0, 3, 2]
    assert result.units(["outer_0"]) == {"outer_0": 2}
    assert result.functions["down_0"]["calls"] == 300001
    assert_behaves_natively(result, command, tmp_path)


@each_build
@each_codegen
@only_on_amd64
def test_blocks_are_freed_by_finalizers_or_leak(build, codegen, mlton, tmp_path):
    result = profile(build, tmp_path, [mlton("ffi", codegen)], NO_CACHES)
    calls = {stub["function"]: stub["calls"] for stub in result.json["stubs"]}
    assert calls == {"malloc": 2010, "free": 2000}
    assert fates(result) == {"malloc": [2010, 0, 2000, 10]}
    assert result.findings() == {("leak", "malloc"): 10}
    stubs = sum(stub["inclusive_Ir"] for stub in result.json["stubs"])
    assert result.role("foreign") == pytest.approx(stubs, rel=0.01)
    assert result.json["stubs"][0]["bytes_to_ocaml"] is None


@each_codegen
@only_on_amd64
def test_only_what_nothing_reaches_has_leaked(codegen, mlton, tmp_path):
    result = profile(MAIN, tmp_path, [mlton("fates", codegen, "fates.c")], NO_CACHES)
    assert fates(result) == {
        "make_freed": [50, 0, 50, 0],
        "make_kept": [7, 7, 0, 0],
        "make_on_thread": [1, 1, 0, 0],
        "make_cached": [5, 5, 0, 0],
        "make_nested": [6, 0, 0, 6],
        "make_inner": [2, 0, 0, 2],
        "make_into": [8, 0, 0, 8],
    }
    leaks = {"make_nested": 12, "make_inner": 2, "make_into": 8}
    assert result.findings() == {("leak", name): blocks for name, blocks in leaks.items()}


@each_codegen
@only_on_amd64
def test_an_exit_from_c_makes_no_false_leak(codegen, mlton, tmp_path):
    result = profile(MAIN, tmp_path, [mlton("fates", codegen, "fates.c"), "quit"], NO_CACHES)
    leaky = {name for name, (*_, leaked) in fates(result).items() if leaked}
    assert leaky <= {"make_nested", "make_inner", "make_into"}
    assert fates(result)["make_kept"] == [7, 7, 0, 0]


@only_on_amd64
def test_a_double_free(mlton, tmp_path):
    result = profile(MAIN, tmp_path, [mlton("fates", "native", "fates.c"), "twice"], NO_CACHES)
    assert result.findings()["double-free", "release"] == 1


@each_codegen
def test_a_callback_is_the_program_again(codegen, mlton, tmp_path):
    command = [mlton("callback", codegen), "@MLton", "gc-summary", "--"]
    result = profile(MAIN, tmp_path, command, NO_CACHES)
    assert result.json["collections"] == summary_counts(result.done.stderr)
    assert result.inclusive("qsort", "GcIr") > 0.9 * result.json["gc"]["Ir"]
    assert 0 < result.role("foreign") < 0.01 * result.inclusive("qsort")
    assert result.callers("ml_cmp")


def test_a_stripped_program_is_named_and_not_measured(mlton, tmp_path):
    output_of(["strip", mlton("trees", "c"), "-o", tmp_path / "stripped"])
    result = profile(MAIN, tmp_path, ["./stripped", "1"], NO_CACHES)
    assert result.json["runtime"]["name"] == "mlton"
    assert result.json["gc"] is result.json["stubs"] is None
    assert "-dbgsym" in notes_of(result)
