# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost watch where it cannot see everything: a library that has gone, or a very deep stack."""

import os
import shutil
from subprocess import PIPE

import pytest
from cli.watching.address_space import Frame
from cli.watching.descriptions import Rule
from cli.watching.roles import PROGRAM, Classifier
from cli.watching.unwinding import Step
from harness import execute
from test_watch import WATCH, perf, start  # noqa: F401
from toolchains import output_of

HOST = """
#include <gc.h>
#include <stdio.h>
int main(void) { GC_INIT(); puts("ready"); fflush(stdout); getchar(); }
"""
# Without its capabilities, root is refused /proc/PID/map_files as any other user is.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


@pytest.mark.usefixtures("perf")
@pytest.mark.parametrize("fate", ["replaced", "removed"])
def test_a_library_that_has_gone_is_named(fate, start, tmp_path):  # noqa: F811
    original = output_of(["gcc", "-print-file-name=libgc.so.1"]).strip()
    library = shutil.copy(original, tmp_path)
    output_of(
        ["gcc", "-xc", "-", "-o", tmp_path / "host", "-lgc", f"-Wl,-rpath,{tmp_path}"], input=HOST
    )
    host = start([*UNPRIVILEGED, tmp_path / "host"], stdin=PIPE)
    host.stdout.readline()
    os.unlink(library)
    if fate == "replaced":
        shutil.copy(original, library)
    done = execute([*UNPRIVILEGED, *WATCH, "--count=1", host.pid], tmp_path)
    assert done.returncode == 2
    assert f"{library} was {fate} after the process loaded it; restart" in done.stderr


def test_a_recursion_that_hides_its_callers_keeps_its_role():
    step, classifier = Step(False, 16, None, -8), Classifier()
    marking, building = [Frame(1, step)] * 3, [Frame(2, step)] * 3
    collect, main = Frame(3, step, None, Rule("phase", "mark")), Frame(4, None)
    assert classifier.role_of(marking) is None
    assert classifier.role_of([*marking, collect, main]).name == "mark"
    assert classifier.role_of([*building, main]) == PROGRAM
    assert classifier.role_of(marking).name == "mark"
    assert classifier.role_of(building) == PROGRAM
    classifier.role_of([*marking, main])  # the program uses it too
    assert classifier.role_of(marking) is None
