# SPDX-License-Identifier: GPL-2.0-or-later
"""OCaml inside a C program."""

import re

from harness import each_ocaml, profile
from toolchains import PROGRAMS, output_of

HOST = PROGRAMS / "c/ocaml_host.c"


def link(ocaml, folder, output_flags, inputs):
    ocaml.compile("ocaml/embedded", folder)
    library = output_of(["ocamlopt", "-where"], env=ocaml.environment).strip()
    output_of(["ocamlopt", "-g", *output_flags, "main.ml"], cwd=folder, env=ocaml.environment)
    paths = [f"-L{library}", f"-Wl,-rpath,{library}"]
    output_of(
        ["gcc", HOST, *inputs, *paths, "-lm", "-o", "host"], cwd=folder, env=ocaml.environment
    )
    return folder / "host"


def stub_calls(result):
    return {stub["function"]: stub["calls"] for stub in result.json["stubs"]}


@each_ocaml
def test_a_stub_linked_after_the_runtime(build, ocaml, tmp_path):
    host = link(ocaml, tmp_path, ["-output-complete-obj", "-o", "whole.o"], ["whole.o", "stubs.o"])
    assert stub_calls(profile(build, tmp_path, [host])) == {"caml_embedded_stub": 100_000}


@each_ocaml
def test_a_stripped_program_with_a_shared_runtime(build, ocaml, tmp_path, monkeypatch):
    if ocaml.version == "5.0":
        monkeypatch.setenv("LD_BIND_NOW", "1")  # or it crashes, even without Valgrind
    inputs = ["part.o", "stubs.o", "-lasmrun_shared"]
    host = link(ocaml, tmp_path, ["-output-obj", "-o", "part.o"], inputs)
    whole = profile(build, tmp_path, [host]).json
    output_of(["strip", host])
    stripped = profile(build, tmp_path, [host])
    assert (stripped.json["phases"], stripped.json["parts"]) == (whole["phases"], whole["parts"])
    assert list(stub_calls(stripped).values()) == [100_000]


@each_ocaml
def test_counts_survive_dlclose(build, ocaml, tmp_path):
    flags = ["-output-complete-obj", "-runtime-variant", "_pic", "-o", "plugin.so", "stubs.o"]
    result = profile(build, tmp_path, [link(ocaml, tmp_path, flags, []), "./plugin.so"])
    assert (
        result.json["collections"]["minor"]
        == int(re.search(r"minor=(\d+)", result.done.stdout)[1])
        > 0
    )
