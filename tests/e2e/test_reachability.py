# SPDX-License-Identifier: GPL-2.0-or-later
"""C memory that is held in unusual ways is no leak, while what is lost beside it still is."""

import signal

import pytest
from harness import NO_CACHES, main_build_ocamls, profile


@main_build_ocamls
@pytest.mark.parametrize("mode", ["native", "bytecode"])
def test_top_level_values_after_an_uncaught_exception(build, ocaml, tmp_path, mode):
    program = ocaml.compile("ocaml/uncaught", tmp_path, bytecode=mode == "bytecode")
    result = profile(build, tmp_path, [program], NO_CACHES)
    assert result.done.returncode == 2
    assert result.findings() == {("leak", "make_lost"): 1}
    if mode == "bytecode":
        moved = profile(build, tmp_path, [program, "collect"], NO_CACHES)
        assert {stub["leaked"] for stub in moved.json["stubs"]} == {None}


@main_build_ocamls
def test_the_code_of_a_closure(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/machine", tmp_path)], NO_CACHES)
    assert result.findings("error") == {("leak", "compile"): 2}


@main_build_ocamls
def test_roots_that_only_a_hook_knows(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/internals", tmp_path), "handles"]
    result = profile(build, tmp_path, command, NO_CACHES)
    assert result.findings("error") == {("leak", "open_handle"): 2}


@main_build_ocamls
def test_dangling_pointers_do_not_stall_the_trace(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/dangling", tmp_path)], NO_CACHES)
    assert [stub["live"] for stub in result.json["stubs"] if stub["objects"]] == [1]


@main_build_ocamls
def test_a_pointer_into_a_block_does_not_hide_it(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/interior", tmp_path)], NO_CACHES)
    assert result.done.returncode == -signal.SIGILL
    assert [stub["live"] for stub in result.json["stubs"] if stub["objects"]] == [4]
