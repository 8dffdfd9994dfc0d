# SPDX-License-Identifier: GPL-2.0-or-later
"""Broken rules, against those planted in stubs, and their way through Valgrind's error manager."""

import re
from xml.etree import ElementTree

import pytest
from harness import NO_CACHES, each_ocaml, main_build_ocamls, profile
from toolchains import BUILDS, PROGRAMS

STALE = "reads_stale stores_stale initialises_with_stale returns_stale stale_after_callback"


@each_ocaml
@pytest.mark.parametrize("mode", ["native", "bytecode"])
def test_each_rule_when_broken_and_when_kept(build, ocaml, tmp_path, mode):
    program = ocaml.compile("ocaml/rules", tmp_path, bytecode=mode == "bytecode")
    good = profile(build, tmp_path, [program, "good"], [*NO_CACHES, "--error-exitcode=9"])
    assert (good.done.returncode, good.findings("error", "warning")) == (0, {})

    bad = profile(build, tmp_path, [program, "bad"], [*NO_CACHES, "--error-exitcode=9"])
    assert bad.done.returncode == 9
    found = bad.findings("error")
    for name in "copies_from_stale", "has_stale_copied":
        assert found.pop(("stale-value", name)) >= 3  # once for each of memcpy's reads
    assert found.pop(("unlocked-access", "reads_unlocked")) >= 3  # and of strlen's
    assert found == {
        **{("stale-value", name): 3 for name in STALE.split()},
        ("unlocked-access", "calls_runtime_unlocked"): 3,
        ("unlocked-access", "system_call_unlocked"): 3,
        ("root-leak", "loses_a_root"): 3,
        ("root-leak", "frees_the_cell_of_a_root"): 1,
    }
    assert bad.done.stderr.count("stale-value: reads_stale") == 1
    if mode == "native":
        stack = r"at 0x\w+: reads_stale \(stubs.c:\d+\)\n.*by 0x\w+: \S*Main\S*round.* \(main.ml:"
        assert re.search(stack, bad.done.stderr)


@main_build_ocamls
@pytest.mark.parametrize("libraries", [[], ["unix", "threads"]], ids=["alone", "threads"])
def test_values_from_the_runtimes_internals_are_not_stale(build, ocaml, tmp_path, libraries):
    program = ocaml.compile("ocaml/internals", tmp_path, libraries=libraries)
    for way, setting in ("inline", {}), ("hook", {}), ("hook", {"EARLY_HOOK": "1"}):
        variables = setting | {"OCAMLRUNPARAM": "s=4k"}
        result = profile(build, tmp_path, [program, way], NO_CACHES, variables=variables)
        assert (result.done.stdout, result.findings("error")) == ("100000", {}), (way, setting)


@main_build_ocamls
def test_the_hook_of_the_threads_library_hides_no_stale_value(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/rules", tmp_path, libraries=["unix", "threads"])
    found = profile(build, tmp_path, [program, "bad"], NO_CACHES).findings("error")
    assert [found.get(("stale-value", name)) for name in STALE.split()] == [3] * 5


@each_ocaml
def test_suppressions_and_xml(build, ocaml, tmp_path):
    command = [ocaml.compile("cases/no_finaliser", tmp_path), "bad"]
    options = [*NO_CACHES, "--error-exitcode=9"]
    log = profile(build, tmp_path, command, [*options, "--gen-suppressions=all"]).done.stderr
    (tmp_path / "known.supp").write_text(re.search(r"^\{.*?^\}\n", log, re.M | re.S)[0])
    quiet = profile(build, tmp_path, command, [*options, "--suppressions=known.supp"])
    assert (quiet.done.returncode, quiet.findings("error")) == (0, {})
    assert "suppressed: 1 from 1" in quiet.done.stderr

    profile(build, tmp_path, command, [*options, "--xml=yes", "--xml-file=errors.xml"])
    (error,) = ElementTree.parse(tmp_path / "errors.xml").iterfind("error")
    assert error.findtext("kind") == "leak"
    assert error.findtext("stack/frame/fn") == "parser_create_no_finaliser"


@each_ocaml
def test_a_naked_pointer_is_an_error_only_where_it_is_illegal(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/naked", tmp_path)
    result = profile(build, tmp_path, [program], [*NO_CACHES, "--error-exitcode=9"])
    severity = "error" if ocaml.is_5 else "warning"
    assert result.findings() == result.findings(severity)
    assert result.findings() == {("naked-pointer", name): 10 for name in ("bare", "in_a_pair")}
    assert result.done.returncode == (9 if ocaml.is_5 else 0)


@pytest.mark.parametrize(
    "command",
    [
        ["ocamlopt.opt", "-c", "-o", "maps.cmx", PROGRAMS / "ocaml/maps.ml"],
        ["menhir", "--base", "parser", PROGRAMS / "arithmetic.mly"],
        ["unison", "-batch", "-silent", "from", "to"],
    ],
    ids=lambda command: command[0],
)
def test_packaged_programs_break_no_rule(tmp_path, command):
    for name in "from", "to":
        (tmp_path / name).mkdir()
    for number in range(50):
        (tmp_path / "from" / str(number)).write_text("text\n" * number * 100)
    variables = {"UNISON": str(tmp_path / "state")}
    result = profile(BUILDS[0], tmp_path, command, NO_CACHES, variables=variables)
    assert result.done.returncode == 0
    assert result.json["stubs"] is not None
    assert result.findings("error", "warning") == {}
