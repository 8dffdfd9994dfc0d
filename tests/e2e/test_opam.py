# SPDX-License-Identifier: GPL-2.0-or-later
"""The opam package. It is built once, unoptimised, in a local switch with a space in its path."""

import os
import shutil
from pathlib import Path

from harness import PRINT_COUNTERS, execute, runtime_counters
from toolchains import BUILDS, OCAMLS, ROOT, output_of


class Switch:
    """An empty local switch, in an opam root of its own that has an empty repository."""

    def __init__(self, home):
        self.folder = home / "my project"
        self.prefix = self.folder / "_opam"
        self.environment = {"HOME": str(home), "PATH": "/usr/bin:/bin", "OPAMYES": "1"}
        self.folder.mkdir()
        repository = home / "repository"
        repository.mkdir()
        (repository / "repo").write_text('opam-version: "2.0"\n')
        # Where the kernel allows no sandbox, opam offers to do without.
        self.opam("init", "--bare", "--no-setup", "default", repository)
        self.opam("switch", "create", ".", "--empty")

    def opam(self, *arguments, **variables):
        return output_of(["opam", *arguments], cwd=self.folder, env=self.environment | variables)

    def run(self, *command, **variables):
        """In a shell that has taken the switch's environment."""
        script = 'eval "$(opam env 2>/dev/null)" && exec "$@"'
        done = execute(
            ["sh", "-c", script, "sh", *command], self.folder, self.environment | variables
        )
        assert done.returncode == 0, done.stderr
        return done

    def files(self):
        """Without opam's own records."""
        paths = (path.relative_to(self.prefix) for path in self.prefix.rglob("*"))
        return {path for path in paths if path.parts[0] != ".opam-switch"}


def committed_copy(folder):
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", "build", "_opam"))
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@gccost.invalid"]
    for arguments in ["init"], ["add", "--all"], ["commit", "--message=all"]:
        output_of([*git, *arguments], env={"PATH": os.environ["PATH"]})
    return folder


def check_profiles(switch):
    """Each way to start the tool follows an exec, and leaves the program's output alone."""
    program = OCAMLS[0].compile("ocaml/maps.ml", switch.folder)
    wrapped = ["env", program, "10000"]
    for starter in (
        ["gccost", "run", "--callgrind-out-file=profile", "--"],
        ["valgrind", "--tool=gccost", "--trace-children=yes"],
    ):
        done = switch.run(*starter, *wrapped, **PRINT_COUNTERS)
        minor_collections = runtime_counters(done.stderr)["minor_collections"]
        assert f"Collections: {minor_collections} minor" in done.stderr
        assert "LD_PRELOAD" not in done.stderr
    assert "maps.ml:8" in switch.opam("exec", "--", "gccost", "annotate", "profile")
    echo = ["printf", "%s,", "--tool=gccost", "a b", ""]
    assert switch.run("valgrind", "--tool=gccost", *echo).stdout == "--tool=gccost,a b,,"


def check_other_tools(switch):
    assert "Memcheck" in switch.run("valgrind", "true", "--tool=gccost").stderr
    assert "Nulgrind" in switch.run("valgrind", "--tool=gccost", "--tool=none", "true").stderr
    # They are those of the user's own Valgrind, even behind another switch's launcher.
    other_switch, own = switch.folder / "other", switch.folder / "own"
    other_switch.mkdir()
    own.mkdir()
    shutil.copy(switch.prefix / "bin/valgrind", other_switch)
    (own / "valgrind").write_text('#!/bin/sh\necho "own $* ${VALGRIND_LIB-unset}"\n')
    (own / "valgrind").chmod(0o755)
    path = f"{other_switch}:{own}:{switch.environment['PATH']}"
    assert switch.run("valgrind", "true", PATH=path).stdout == "own true unset\n"


def test_the_description():
    output_of(["opam", "lint", ROOT / "gccost.opam"])
    version = output_of([BUILDS[0].gccost, "--version"]).split()[-1]
    assert f'\nversion: "{version}"\n' in (ROOT / "gccost.opam").read_text()


def test_from_pin_to_removal(tmp_path):
    switch = Switch(tmp_path)
    files_before = switch.files()
    source = committed_copy(tmp_path / "source")
    # A copy, so that it can be changed as an upgrade of Valgrind would change it.
    pc_folder = output_of(["pkg-config", "--variable=pcfiledir", "valgrind"]).strip()
    pc_file = Path(shutil.copy(f"{pc_folder}/valgrind.pc", tmp_path))
    url = f"git+file://{source}"
    switch.opam("pin", "add", "gccost", url, CFLAGS="-O0", PKG_CONFIG_PATH=str(tmp_path))
    shutil.rmtree(source)
    for name in "build", "sources":
        shutil.rmtree(switch.prefix / ".opam-switch" / name)

    check_profiles(switch)
    check_other_tools(switch)
    for page in "gccost", "valgrind-gccost":
        assert switch.run("man", "-w", page).stdout == f"{switch.prefix}/man/man1/{page}.1\n"

    pending = "reinstall", "--list-pending"
    assert "gccost" not in switch.opam(*pending)
    pc_file.write_text(pc_file.read_text().replace("Version: 3.", "Version: 4."))
    assert "gccost" in switch.opam(*pending)

    # None of the installed caches fits, as after an upgrade of Python.
    switch.run("gccost", "annotate", "profile", PYTHONOPTIMIZE="1")
    switch.opam("remove", "gccost")
    assert switch.files() == files_before
    assert "Memcheck" in switch.run("valgrind", "true").stderr
