# SPDX-License-Identifier: GPL-2.0-or-later
"""Imports within the command point one way."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from toolchains import ROOT

# What each package may import, besides itself and the modules at the top, such as text.py.
BELOW = {
    "profile": set(),
    "findings": {"profile"},
    "tables": {"profile"},
    "watching": {"profile"},
    "comparison": {"profile", "findings"},
    "tuning": {"watching"},
    "page": {"profile", "findings", "tables"},
    "exports": {"profile", "findings", "comparison", "watching", "tuning"},
    "terminal": {"profile", "findings", "tables", "comparison", "watching", "tuning"},
    "commands": {
        *("profile", "findings", "tables", "comparison", "watching", "tuning"),
        *("page", "exports", "terminal"),
    },
    "main": {"commands"},
}
FILES = {
    ".".join(path.relative_to(ROOT / "gccost").with_suffix("").parts): path
    for path in (ROOT / "gccost/cli").rglob("*.py")
}


def imports_of(module):
    """Those within functions too."""
    for node in ast.walk(ast.parse(FILES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                yield f"{origin}.{alias.name}" if f"{origin}.{alias.name}" in FILES else origin


IMPORTS = {module: set(imports_of(module)) for module in FILES}


def package_of(module):
    return module.split(".")[1]


def importers_of(*prefixes):
    """From outside."""
    outside = (module for module in FILES if not module.startswith(prefixes))
    return {m for m in outside if any(each.startswith(prefixes) for each in IMPORTS[m])}


@pytest.mark.parametrize("graph", [BELOW, IMPORTS], ids=["packages", "modules"])
def test_there_is_no_cycle(graph):
    TopologicalSorter(graph).prepare()


def test_every_package_has_its_place():
    assert {package_of(module) for module in FILES if module.count(".") > 1} <= BELOW.keys()


def test_each_package_imports_only_those_below_it():
    for module, imported in IMPORTS.items():
        own = package_of(module)
        used = {package_of(each) for each in imported if each.startswith("cli.")} & BELOW.keys()
        assert used - {own} <= BELOW.get(own, set()), module


def test_a_runtimes_advice_is_reached_only_through_the_table():
    assert importers_of("cli.findings.ocaml", "cli.findings.mlton") == {"cli.findings.runtimes"}


@pytest.mark.parametrize(("library", "package"), [("rich", "terminal"), ("jinja2", "page")])
def test_only_a_renderer_knows_its_library(library, package):
    assert set(map(package_of, importers_of(library))) == {package}
