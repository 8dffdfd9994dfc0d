# SPDX-License-Identifier: GPL-2.0-or-later
"""The reference workloads. Each fills an empty folder and returns its program's arguments."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from toolchains import output_of

from . import generated

INPUTS = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    task: str
    prepare: Callable[[Path], list[str]]


WORKLOADS = []


def workload(program):
    """Adds a function to WORKLOADS. Its docstring goes into the table."""

    def add(prepare):
        name = prepare.__name__.replace("_", "-")
        WORKLOADS.append(Workload(name, program, prepare.__doc__, prepare))

    return add


def copy(files, folder):
    return [Path(shutil.copy(file, folder)).name for file in files]


def ocaml_library():
    return Path(output_of(["ocamlc", "-where"]).strip())


def ocaml_modules(names, folder):
    return copy([ocaml_library() / f"{name}.ml" for name in names.split()], folder)


def coq_source(name):
    return next(Path(output_of(["coqc", "-where"]).strip()).rglob(name))


def why3_library():
    return Path(output_of(["why3", "--print-datadir"]).strip()) / "stdlib"


@workload("ocamlopt")
def ocamlopt_large(folder):
    """Compile `camlinternalFormat.ml`"""
    return ["-c", *ocaml_modules("camlinternalFormat", folder)]


@workload("ocamlopt")
def ocamlopt_small(folder):
    """Compile eight small modules of the standard library"""
    return ["-c", "-g", *ocaml_modules("arg buffer digest filename map queue set stack", folder)]


@workload("ocamlc")
def ocamlc(folder):
    """Compile five modules to bytecode, with `-bin-annot`"""
    modules = ocaml_modules("scanf format ephemeron set map", folder)
    return ["-c", "-g", "-bin-annot", *modules]


@workload("ocamldoc.opt")
def ocamldoc(folder):
    """Write HTML for twelve interfaces"""
    names = "arg array buffer bytes float format hashtbl list map scanf set string"
    return ["-html", *copy([ocaml_library() / f"{name}.mli" for name in names.split()], folder)]


@workload("ocamldep")
def ocamldep(folder):
    """Scan the standard library"""
    return copy(sorted(ocaml_library().glob("*.ml")), folder)


@workload("ocamllex")
def ocamllex(folder):
    """Build a lexer with 600 keywords"""
    (folder / "lexer.mll").write_text(generated.lexer(keywords=600))
    return ["-ml", "lexer.mll"]


@workload("menhir")
def menhir_table(folder):
    """Build parse tables for a generated grammar"""
    (folder / "parser.mly").write_text(generated.grammar(levels=40, statements=300))
    return ["--table", "parser.mly"]


@workload("menhir")
def menhir_canonical(folder):
    """Build the canonical LR(1) automaton of a generated grammar"""
    (folder / "parser.mly").write_text(generated.grammar(levels=30, statements=100))
    return ["--canonical", "--table", "parser.mly"]


@workload("coqc")
def coqc(folder):
    """Check the proofs of `Permutation.v`"""
    return copy([coq_source("Sorting/Permutation.v")], folder)


@workload("coqchk")
def coqchk(folder):
    """Recheck the compiled `List.v`"""
    output_of(["coqc", *copy([coq_source("Lists/List.v")], folder)], cwd=folder)
    return ["-silent", "-norec", "List.vo"]


@workload("why3")
def why3(folder):
    """Turn the goals of `list.mlw` into SMT-LIB"""
    files = copy([why3_library() / "list.mlw"], folder)
    return ["prove", "-D", "cvc4_16", "-a", "split_vc", *files]


@workload("unison")
def unison(folder):
    """Synchronise two folders of 3,000 files"""
    generated.tree(folder / "left", files=3000, edition=0)
    generated.tree(folder / "right", files=3000, edition=1)
    return ["left", "right", "-batch", "-silent", "-prefer", "left"]


@workload("spatch")
def spatch(folder):
    """Apply a semantic patch to generated C"""
    (folder / "records.c").write_text(generated.c_program(modules=40))
    return ["--sp-file", *copy([INPUTS / "allocation.cocci"], folder), "records.c"]


@workload("frama-c")
def frama_c(folder):
    """Analyse the values of generated C with Eva"""
    (folder / "records.c").write_text(generated.c_program(modules=25))
    return ["-eva", "-eva-slevel", "20", "records.c"]
