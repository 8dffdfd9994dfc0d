# SPDX-License-Identifier: GPL-2.0-or-later
"""Checks that the tool's C files keep to the layers of docs/architecture.md.

`./bootstrap lint` runs it. It prints each fault, and fails if there is one.
"""

import graphlib
import re
import sys
from pathlib import Path

# A file may include its own folder and those of lower layers. Folders of one layer are strangers.
LAYERS = [
    ["base"],
    ["arch"],
    ["engine"],
    ["heap"],
    ["runtimes"],
    ["runtimes/described"],
    ["runtimes/survivors"],
    ["callgrind-compat"],
    ["output"],
    ["causes", "ffi", "memory", "timeline"],
    [""],  # main.c and options.c
]
# A runtime's module sees these and itself. Only main.c sees it, through its module.h.
HIGHEST_LAYER_FOR_MODULES = "runtimes/survivors"
# The same order within OCaml's. The files that join these folders are directly in runtimes/ocaml.
OCAML_LAYERS = [["abi"], ["heap"], ["pacing", "stubs"]]

ARCHITECTURES = ["amd64", "arm64"]
REGISTER = re.compile(r"\bguest_[A-Z][A-Z0-9_]+\b|\bOFFSET_OF\(|libvex_guest_")
STACK_INSIDES = re.compile(
    r"\bstack\.\w|\bsegment->(depth|role|below)\b|->(frames|\w*activations|was_active_in)\b"
    r"|engine/stacks/stack\.h"
)
INCLUDE = re.compile(r'^#include "(.*)"', re.M)


def _rank(layers, folder):
    return next((rank for rank, layer in enumerate(layers) if folder in layer), None)


def _folder(name):
    """The folder that decides a file's layer: "engine", or "runtimes/ocaml"."""
    folders = name.split("/")[:-1]
    return "/".join(folders[: 2 if folders[:1] == ["runtimes"] else 1])


def _is_module(folder):
    return folder.startswith("runtimes/") and _rank(LAYERS, folder) is None


def _may_include_within_ocaml(name, included):
    own, other = (path.split("/")[2] for path in (name, included))
    own_rank, other_rank = _rank(OCAML_LAYERS, own), _rank(OCAML_LAYERS, other)
    if own_rank is None or other_rank is None:
        return own != "abi"
    return own == other or other_rank < own_rank


def _may_include(name, included):
    own, other = _folder(name), _folder(included)
    if own == other:
        return own != "runtimes/ocaml" or _may_include_within_ocaml(name, included)
    if _is_module(other):
        return name == "main.c" and included.endswith("/module.h")
    if _is_module(own):
        return _rank(LAYERS, other) <= _rank(LAYERS, HIGHEST_LAYER_FOR_MODULES)
    return _rank(LAYERS, other) < _rank(LAYERS, own)


def _node(name):
    """A .c file and its header are one. So are a runtime's machine.h and the files behind it."""
    path = Path(name)
    return str(path.with_name("machine" if path.stem in ARCHITECTURES else path.stem))


def _cycle(includes):
    """The engine's cycles pay for its speed."""
    graph = {}
    for name, headers in includes.items():
        if _folder(name) != "engine":
            graph.setdefault(_node(name), set()).update(set(map(_node, headers)) - {_node(name)})
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield f"these include each other: {' <- '.join(error.args[1])}"


def faults(texts):
    """`texts` has each file's text, by the name that an #include would give it."""
    unplaced = {
        folder
        for folder in map(_folder, texts)
        if _rank(LAYERS, folder) is None and not _is_module(folder)
    }
    if unplaced:
        yield from (f"{folder}/ is in no layer of tests/layers.py" for folder in sorted(unplaced))
        return
    includes = {n: [h for h in INCLUDE.findall(text) if h in texts] for n, text in texts.items()}
    for name, text in texts.items():
        for included in includes[name]:
            if not _may_include(name, included):
                yield f"{name} may not include {included}"
        code = re.sub(r"//.*", "", text)
        if _folder(name) != "arch" and Path(name).stem not in ARCHITECTURES:
            if REGISTER.search(code):
                yield f"{name} names a register; use arch/registers.h, or the runtime's machine.h"
            if "VGA_" in code and Path(name).name != "machine.h":
                yield f"{name} tests the architecture; use arch/, or the runtime's machine.h"
        if STACK_INSIDES.search(code) and _folder(name) != "engine":
            yield f"{name} reads the shadow stack's insides; use engine/stacks/backtrace.h"
    yield from _cycle(includes)


def tool_texts():
    root = Path(__file__).resolve().parent.parent
    paths = sorted([*root.glob("gccost/**/*.[ch]"), *root.glob("callgrind-compat/*.[ch]")])
    return {str(p.relative_to(root)).removeprefix("gccost/"): p.read_text() for p in paths}


if __name__ == "__main__":
    sys.exit("\n".join(faults(tool_texts())) or None)
