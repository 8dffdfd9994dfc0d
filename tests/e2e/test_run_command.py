# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost run."""

import os
import signal
import subprocess

import pytest
from harness import each_build, each_ocaml, execute


@each_ocaml
def test_the_report_goes_to_stderr(build, ocaml, tmp_path):
    command = [ocaml.compile("cases/custom_ratio", tmp_path), "good"]
    done = execute([build.gccost, "run", "--cache-sim=no", "--", *command], tmp_path)
    assert done.returncode == 0
    assert done.stdout.startswith("checksum=181049000\n")
    for expected in f"OCaml {ocaml.version} native", "Peak live", "handle_open_sized":
        assert expected in done.stderr
    assert "misses" not in done.stderr

    again = execute([build.gccost, "annotate"], tmp_path)
    assert again.stdout.strip()
    assert done.stderr.startswith(again.stdout)


@each_build
@pytest.mark.parametrize(("action", "status"), [(["successor"], 5), (["kill", 15], -15)])
def test_it_ends_as_the_program_did(build, cc, tmp_path, action, status):
    done = execute([build.gccost, "run", cc("processes.c"), *action], tmp_path)
    assert done.returncode == status
    assert "burn" in done.stderr


@each_build
def test_the_status_survives_a_report_that_cannot_be_written(build, cc, tmp_path):
    command = [build.gccost, "run", cc("processes.c"), "successor"]
    with open("/dev/full", "w") as full:
        assert subprocess.run(command, cwd=tmp_path, stderr=full).returncode == 5


@each_build
def test_the_program_keeps_its_input_arguments_and_environment(build, tmp_path):
    script = 'read line; echo "$line" "$1" "${LC_CTYPE-unset}"'
    command = [build.gccost, "run", "--", "sh", "-c", script, "sh", "--help"]
    done = execute(command, tmp_path, {"PATH": os.environ["PATH"]}, input="typed\n")
    assert done.stdout == "typed --help unset\n"


@each_build
def test_it_reports_on_the_program_behind_a_wrapper(build, cc, tmp_path):
    options = ["--trace-children=yes", "--gccost-out-file=p.out"]
    done = execute([build.gccost, "run", *options, "--", cc("processes.c"), "exec"], tmp_path)
    assert "prog successor" in done.stderr
    assert "gccost annotate p.exec1.out" in done.stderr
    assert "1 more profile" in done.stderr


@each_build
def test_termination_is_passed_on(build, tmp_path):
    command = [build.gccost, "run", "--", "sh", "-c", "echo ready; read line"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        process.terminate()
        assert "instructions" in process.stderr.read()
    assert process.returncode == -signal.SIGTERM


@each_build
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no program to run"),
        (["--", "./absent"], "./absent: not found"),
        (["--", "/etc/passwd"], "not executable"),
        (["--gccost-out-file=absent/p", "--", "true"], "cannot write the profile"),
        (["--cache-sim=maybe", "--", "true"], "'yes' or 'no'"),
        (["--nonsense", "--", "true"], "--nonsense"),
    ],
)
def test_bad_usage(build, tmp_path, arguments, cause):
    done = execute([build.gccost, "run", *arguments], tmp_path)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert cause in line
