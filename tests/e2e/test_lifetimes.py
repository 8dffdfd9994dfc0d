# SPDX-License-Identifier: GPL-2.0-or-later
"""An exec that is followed changes nothing, and no fork, exec or odd value hides a leak."""

import pytest
from harness import NO_CACHES, each_build, execute, main_build_ocamls, profile
from toolchains import BUILDS, OCAMLS


def gccost(folder, *arguments, build=BUILDS[0]):
    return execute([build.gccost, *arguments], folder)


def run(folder, *arguments, **options):
    return gccost(folder, "run", *NO_CACHES, *arguments, **options)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lifetimes")
    return OCAMLS[0].compile("ocaml/lifetimes", folder, libraries=["unix"])


@each_build
@pytest.mark.parametrize("redirection", ["2>&-", "2>&1"])
def test_a_wrapper_may_change_what_valgrind_needs(build, program, tmp_path, redirection):
    script = f"exec env TMPDIR=/nonexistent {program} leak {redirection}"
    done = run(tmp_path, "sh", "-c", script, build=build)
    assert (done.returncode, done.stdout) == (0, "")
    assert "leak: make leaks 5 C blocks" in done.stderr


@each_build
def test_a_followed_program_has_its_own_tmpdir(build, tmp_path):
    done = run(tmp_path, "env", "TMPDIR=/nonexistent", "printenv", "TMPDIR", build=build)
    assert done.stdout == "/nonexistent\n"


@pytest.mark.parametrize(
    ("action", "status", "words"),
    [
        ("restart", 1, "9 C blocks"),
        ("hand-over", 1, "9 C blocks"),
        ("child-hands-over", 1, "7 C blocks"),
        ("workers", 1, "10 C blocks"),
        ("idle", 2, "a process of the run has left no profile"),
        ("child-fails", 0, "2 processes"),
        ("await", 0, "No finaliser has run for the 8 dead objects of read_tidy"),
    ],
)
def test_the_gate_sees_every_process(program, tmp_path, action, status, words):
    assert run(tmp_path, program, action).returncode == 0
    done = gccost(tmp_path, "check")
    assert done.returncode == status
    assert words in " ".join((done.stdout + done.stderr).split())


def test_the_faults_of_dune_are_not_the_users(program, tmp_path):
    (tmp_path / "dune").symlink_to(program)
    run(tmp_path, "./dune", "restart")
    assert gccost(tmp_path, "check").returncode == 0


@pytest.mark.parametrize(
    ("body", "options", "status"),
    [
        ("({} leak; :); :", [], 2),
        ("{} leak; :", ["--ffi-audit=no"], 0),
        ("/bin/true; exec {} nothing", [], 0),
        ("(:); :", [], 0),
    ],
)
def test_a_script_that_leaves_the_work_to_others(program, tmp_path, body, options, status):
    (script := tmp_path / "script").write_text(f"#!/bin/sh\n{body.format(program)}\n")
    script.chmod(0o755)
    run(tmp_path, *options, script)
    assert gccost(tmp_path, "check").returncode == status


def test_a_c_program_may_start_others(tmp_path):
    (tmp_path / "main.c").write_text('int system(const char*); int main() { system("true"); }')
    execute(["gcc", "main.c"], tmp_path)
    assert "It started other programs" in run(tmp_path, "./a.out").stderr
    assert gccost(tmp_path, "check").returncode == 0


@main_build_ocamls
@pytest.mark.parametrize("bytecode", [False, pytest.param(True, marks=pytest.mark.long)])
def test_pointers_in_strings_and_in_unmarshalled_blocks(build, ocaml, tmp_path, bytecode):
    built = ocaml.compile("ocaml/lifetimes", tmp_path, bytecode=bytecode, libraries=["unix"])
    result = profile(build, tmp_path, [built, "values"], NO_CACHES)
    leaks = {("leak", "make"): 3, ("leak", "in_string"): 4, ("leak", "read_leaky"): 6}
    assert result.findings("error", "warning") == leaks
    (tidy,) = (stub for stub in result.json["stubs"] if stub["function"] == "read_tidy")
    assert (tidy["calls"], tidy["live"], tidy["freed"]) == (610, 10, 600)


def test_a_tail_call_that_does_not_name_its_module(tmp_path):
    lines = ["module L = List", "let[@inline never] aliased l =", "  L.rev l"]
    lines += ["let[@inline never] opened l =", "  let open List in", "  rev l"]
    lines += ["let () = ignore (Sys.opaque_identity (opened (aliased (List.init 999 Fun.id))))"]
    (built := tmp_path / "built").mkdir()
    (tmp_path / "main.ml").write_text("\n".join(lines))
    result = profile(
        BUILDS[0], tmp_path, [OCAMLS[0].compile(tmp_path / "main.ml", built)], NO_CACHES
    )
    sites = {(site["function"], site["line"]) for site in result.json["sites"]}
    assert {("Main.aliased", 3), ("Main.opened", 6)} <= sites
