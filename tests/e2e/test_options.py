# SPDX-License-Identifier: GPL-2.0-or-later
"""Options, and collectors that the user describes."""

import pytest
from harness import each_build, profile, valgrind

TOY = """\
gccost-runtime 1
name Toy
requires toy_collect
phase sweep toy_collect
phase mark toy_mark
resume toy_run_finaliser
count major toy_collect
"""


@each_build
def test_no_collector_is_unknown_and_not_zero(build, cc, tmp_path):
    result = profile(build, tmp_path, [cc("toy_collector.c")])
    for key in "runtime", "gc", "mutator", "phases", "parts", "collections", "stubs":
        assert result.json[key] is None
    assert result.functions["main"]["self"]["GcIr"] is None
    assert "No garbage collector was recognised" in result.done.stderr
    assert "--gc-fn" in result.done.stderr
    assert "GC " not in result.done.stderr


@each_build
def test_gc_fn_names_the_collector(build, cc, tmp_path):
    options = ["--gc-fn=toy_collect", "--gc-fn=toy_mark:mark", "--gc-fn=toy_compact:compact"]
    result = profile(build, tmp_path, [cc("toy_collector.c")], options)
    units = {role: result.in_units(result.role(role)) for role in ("mark", "other", "program")}
    assert units == {"mark": 6, "other": 6, "program": 3}
    assert result.json["phases"]["compact"]["Ir"] == 0
    assert result.json["gc"]["Ir"] == result.inclusive("toy_collect")
    assert result.inclusive("main", "GcIr") == result.json["gc"]["Ir"]
    assert result.json["collections"] is None


@each_build
def test_a_misspelt_gc_fn_is_reported(build, cc, tmp_path):
    result = profile(build, tmp_path, [cc("toy_collector.c")], ["--gc-fn=toy_colect"])
    assert result.json["gc"] is None
    assert "no function named toy_colect" in result.done.stderr
    assert "toy_colect" in result.json["notes"][0]


@each_build
@pytest.mark.parametrize(
    "text", [TOY, "\ufeff" + TOY.replace("\n", "\r\n\r\n")], ids=["clean", "crlf"]
)
def test_a_runtime_description(build, cc, tmp_path, text):
    (tmp_path / "toy.runtime").write_text(text, newline="")
    result = profile(build, tmp_path, [cc("toy_collector.c")], ["--runtime=toy.runtime"])
    units = {role: result.in_units(result.role(role)) for role in ("mark", "sweep", "program")}
    assert units == {"mark": 6, "sweep": 3, "program": 6}
    assert result.json["runtime"] == {"name": "toy", "version": None, "mode": None}
    assert result.json["collections"] == {"minor": None, "major": 3, "compactions": None}


@each_build
@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ("--cache-sim=maybe", "'yes' or 'no'"),
        ("--ffi-audit=1", "'yes' or 'no'"),
        ("--runtime=java", "auto, none, cpython, ghc, libgc, lua, mlton, ocaml"),
        ("--runtime=bad.runtime", "line 8: 'phase' takes one of: minor, roots"),
        ("--runtime=/dev/zero", "larger than the limit"),
        ("--runtime=.", "Is a directory"),
        ("--gc-fn=collect:marking", "minor, roots, mark, sweep"),
        ("--gc-fn=collect:barrier", "minor, roots, mark, sweep"),
        ("--gc-fn=", "SYMBOL:PHASE"),
        ("--D1=1000", "SIZE,WAYS,LINE_SIZE"),
        ("--LL=1000,2,64", "power of two"),
        ("--D1=1073741824,1,64", "at most"),
        ("--gccost-out-file=", "path"),
    ],
)
def test_a_bad_option_names_its_valid_values(build, tmp_path, option, advice):
    (tmp_path / "bad.runtime").write_text(TOY + "phase tracing f\n")
    done = valgrind(build, tmp_path, [option, "touch", "ran"])
    assert done.returncode == 1
    assert advice in done.stderr
    assert not (tmp_path / "ran").exists()
