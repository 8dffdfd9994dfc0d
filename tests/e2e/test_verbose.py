# SPDX-License-Identifier: GPL-2.0-or-later
"""What -v and --stats say of the tool, against what the program is known to hold."""

import re

from harness import NO_CACHES, each_build, main_build_ocamls, profile


def debug_lines(result):
    """From the text before each line's last colon, to the text after."""
    lines = re.findall(r"^--\d+-- +(.*)", result.done.stderr, re.M)
    return dict(line.rpartition(": ")[::2] for line in lines)


@main_build_ocamls
def test_the_runtime_the_analyses_and_the_hooks(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/naked", tmp_path)]
    result = profile(build, tmp_path, command, [*NO_CACHES, "-v", "--alloc-sites=no"])
    said = debug_lines(result)
    runtime = f"gccost: runtime OCaml, version {ocaml.version}, mode native, in {command[0]}"
    assert runtime in result.done.stderr.replace("+, mode", ", mode")  # the newest has a plus
    assert said["gccost: analysis sites"] == "off; --alloc-sites=no"
    assert said["gccost: analysis FFI audit"] == "on"
    assert set(said["stub"].split(", ")) == {stub["function"] for stub in result.json["stubs"]}
    assert "malloc" in said["C allocator"]
    assert "activity" not in said

    said = debug_lines(profile(build, tmp_path, command, [*NO_CACHES, "-v", "--ffi-audit=no"]))
    assert said["gccost: analysis sites"] == "on"
    assert said["gccost: analysis FFI audit"] == "off; --ffi-audit=no"
    assert "activity" in said
    assert "stub" not in said


@each_build
def test_a_program_with_no_runtime(build, cc, tmp_path):
    command = [cc("toy_collector.c")]
    result = profile(build, tmp_path, command, ["-v", "--stats=yes", "--gc-fn=toy_mark:mark"])
    said = debug_lines(result)
    assert "gccost: no runtime was recognised" in result.done.stderr
    assert said["gccost: analysis sites"] == "off; no runtime reports its heap"
    assert said["role mark"] == "toy_mark"
    calls = re.search(r"([\d,]+) calls since", result.done.stderr)[1].replace(",", "")
    assert int(calls) == sum(function["calls"] for function in result.json["functions"])

    assert debug_lines(profile(build, tmp_path, command)) == {}
