# SPDX-License-Identifier: GPL-2.0-or-later
"""The programs that are timed. Each fills an empty folder with its input, and returns a command."""

import re
from pathlib import Path

from reference import workloads as reference
from toolchains import DEBIAN_PYTHON, OCAMLS, output_of

LARGE_HEAP = Path(__file__).resolve().with_name("large_heap.ml")
TINY = "ocamlopt -version"  # all start-up, and so kept out of means


def packaged(name):
    workload = next(each for each in reference.WORKLOADS if each.name == name)
    return lambda folder: [workload.program, *workload.prepare(folder)]


def compiled(ocaml, source, *arguments):
    return lambda folder: [ocaml.compile(source, folder), *arguments]


def js_of_ocaml(folder):
    program = OCAMLS[0].compile("ocaml/maps.ml", folder, bytecode=True)
    return ["js_of_ocaml", "compile", program.name, "-o", "prog.js"]


def bytecode(folder):
    return ["ocamlc.byte", "-c", *reference.ocaml_modules("set", folder)]


def python(folder):
    source = output_of(
        [DEBIAN_PYTHON, "-c", "import _pydecimal; print(_pydecimal.__file__)"]
    ).strip()
    return [DEBIAN_PYTHON, "-m", "ast", *reference.copy([source], folder)]


def _workloads():
    oldest, newest = OCAMLS[0], OCAMLS[-1]
    yield "ocamlopt", packaged("ocamlopt-large")
    yield "js_of_ocaml", js_of_ocaml
    yield "menhir", packaged("menhir-canonical")
    yield "coqc", packaged("coqc")
    yield "why3", packaged("why3")
    yield "ocamlc in bytecode", bytecode
    yield "python", python
    yield f"150 MB heap {oldest.version}", compiled(oldest, LARGE_HEAP, "150")
    yield f"boxed floats {newest.version}", compiled(newest, "advice/boxed_floats", "bad")
    if newest.is_5:
        yield f"domains {newest.version}", compiled(newest, "ocaml/domains.ml")
    yield f"maps {oldest.version}", compiled(oldest, "ocaml/maps.ml", "400000")
    yield f"trees {newest.version}", compiled(newest, "ocaml/trees.ml")
    yield f"c_calls {oldest.version}", compiled(oldest, "ocaml/c_calls", "2000000")
    yield TINY, lambda folder: TINY.split()


WORKLOADS = dict(_workloads())


def folder_for(name, scratch):
    folder = scratch / re.sub(r"\W+", "-", name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def prepared(workloads, scratch):
    """Yields each name, command and folder."""
    for name, prepare in workloads.items():
        folder = folder_for(name, scratch)
        yield name, prepare(folder), folder
