# SPDX-License-Identifier: GPL-2.0-or-later
"""The 77 planted leaks are found, and no others, wherever the program is when it is searched."""

import json
import re
import shutil
import signal

import pytest
from harness import NO_CACHES, each_ocaml_5, main_build_ocamls, profile, valgrind
from toolchains import BUILDS, OCAMLS, PROGRAMS, output_of

each_mode = pytest.mark.parametrize("bytecode", [False, True], ids=["native", "bytecode"])
PLANTED = {("leak", "open_leaky"): 77}


def stubs_in(path):
    """None until the runtime has started."""
    record = re.search(r'^# gccost ({"record":"stubs",.*)', path.read_text(), re.M)
    return record and json.loads(record[1])["stubs"]


def settled_stubs(build, folder, command):
    """These dumps fall where a signal would, at the end of a timeslice, but not by chance."""
    valgrind(build, folder, [*NO_CACHES, "--dump-every-bb=1", "--gccost-out-file=dump", *command])
    dumps = sorted(folder.glob("dump.*"), key=lambda path: int(path.suffix[1:]))
    # The counts are settled once an interval has no calls of stubs.
    return [each for each in map(stubs_in, dumps) if each and not any(s["calls"] for s in each)]


@main_build_ocamls
@each_mode
def test_shutdown_and_a_signal_in_a_finaliser(build, ocaml, tmp_path, bytecode):
    program = ocaml.compile("ocaml/endings", tmp_path, bytecode=bytecode)
    for ending, variables in ("exit", {"OCAMLRUNPARAM": "c"}), ("shutdown", {}):
        result = profile(build, tmp_path, [program, ending], NO_CACHES, variables=variables)
        # Where the shutdown runs finalisers, they miss the inner blocks of 5 of their 13 objects.
        ran = int(result.done.stdout.count("finalised") == 13)
        assert ran or ocaml.is_5
        assert result.findings("error") == PLANTED | (
            {("leak", "open_finalised"): 5} if ran else {}
        )
        freed = {stub["function"]: stub["freed"] for stub in result.json["stubs"]}
        assert freed["open_finalised"] == 8 * ran
    result = profile(build, tmp_path, [program, "finaliser"], NO_CACHES)
    assert result.done.returncode == -signal.SIGTERM
    assert result.findings("error") == PLANTED


@main_build_ocamls
@each_mode
@pytest.mark.parametrize(
    ("work", "rounds"),
    [("minors", 400), ("compactions", 12), pytest.param("mutator", 4000, marks=pytest.mark.long)],
)
def test_a_search_at_any_instruction(build, ocaml, tmp_path, bytecode, work, rounds):
    program = ocaml.compile("ocaml/endings", tmp_path, bytecode=bytecode)
    later = settled_stubs(build, tmp_path, [program, work, rounds])
    assert len(later) >= 10
    for number, each in enumerate(later):
        assert {(stub["live"], stub["leaked"]) for stub in each} == {(0, 77), (30, 0)}, number


@each_ocaml_5
@each_mode
def test_leftovers_in_the_collectors_frames_hide_no_leak(build, ocaml, tmp_path, bytecode):
    program = ocaml.compile("ocaml/littered_stack", tmp_path, bytecode=bytecode)
    later = [each for each in settled_stubs(build, tmp_path, [program]) if len(each) == 2]
    assert len(later) >= 20
    # The last few may come after the collection, in a function whose red zone must be read.
    for number, each in enumerate(later[: len(later) // 2]):
        assert {(stub["live"], stub["leaked"]) for stub in each} == {(0, 1), (1, 0)}, number


@pytest.mark.parametrize("ending", ["raise", "fault"])
def test_the_tools_counts_are_no_pointers_in_a_signals_frame(tmp_path, ending):
    program = OCAMLS[0].compile("ocaml/late_signal", tmp_path)
    result = profile(BUILDS[0], tmp_path, [program, ending], NO_CACHES)
    first_mebibyte, last = map(int, result.done.stdout.split())
    assert first_mebibyte < result.total >> 20 < last
    assert result.findings("error") == {("leak", "open_leaky"): 1}


@main_build_ocamls
@each_mode
def test_the_runtimes_stale_pointers_hide_no_leak(build, ocaml, tmp_path, bytecode):
    program = ocaml.compile("ocaml/marshal_buffers", tmp_path, bytecode=bytecode)
    planted = {("leak", "scratch_for_output"): 1, ("leak", "scratch_for_input"): 1}
    result = profile(build, tmp_path, [program, "lent"], NO_CACHES)
    assert result.findings("error") == planted
    result = profile(build, tmp_path, [program, "reused"], NO_CACHES)
    assert result.findings("error") == {("leak", "small_buffer"): 2000}


@main_build_ocamls
def test_a_c_host_that_shuts_the_runtime_down(build, ocaml, tmp_path):
    shutil.copytree(PROGRAMS / "ocaml/endings", tmp_path, dirs_exist_ok=True)
    shutil.copy(PROGRAMS / "c/shutting_host.c", tmp_path)
    command = ["ocamlopt", "-g", "shutting_host.c", "stubs.c", "main.ml", "-o", "prog"]
    output_of(command, cwd=tmp_path, env=ocaml.environment)
    assert profile(build, tmp_path, ["./prog", "return"], NO_CACHES).findings("error") == PLANTED


@each_ocaml_5
@each_mode
def test_exit_while_other_domains_collect(build, ocaml, tmp_path, bytecode):
    for source in "endings/stubs.c", "busy_domains.ml":
        shutil.copy(PROGRAMS / "ocaml" / source, tmp_path)
    compiler = ["ocamlc", "-custom"] if bytecode else ["ocamlopt"]
    command = [*compiler, "-g", "stubs.c", "busy_domains.ml", "-o", "prog"]
    output_of(command, cwd=tmp_path, env=ocaml.environment)
    assert profile(build, tmp_path, ["./prog"], NO_CACHES).findings("error") == PLANTED
