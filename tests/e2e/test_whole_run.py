# SPDX-License-Identifier: GPL-2.0-or-later
"""A report covers the program behind a wrapper, its workers and its dumps, whatever it does to its
own rights, and says how it ended."""

import json
import os
import resource
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import NO_CACHES, each_build, execute, main_build_ocamls, valgrind
from toolchains import BUILDS, OCAMLS

BUILD = BUILDS[0]
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give up its rights")


def run(folder, *arguments, build=BUILD, **options):
    return execute([build.gccost, "run", *NO_CACHES, *arguments], folder, **options)


def gccost(folder, *arguments):
    return execute([BUILD.gccost, *arguments], folder)


def newest(folder):
    return json.loads(gccost(folder, "annotate", "--json").stdout)


def burns(report):
    return sum(each["calls"] for each in report["functions"] if each["name"] == "burn")


def compiled(name, folder, ocaml=OCAMLS[0], **options):
    return ocaml.compile(f"ocaml/whole_run/{name}.ml", folder, libraries=["unix"], **options)


def stack_of(size):
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_STACK, (size, hard))}


@pytest.fixture(scope="module")
def endings(tmp_path_factory):
    return compiled("endings", tmp_path_factory.mktemp("endings"))


@each_build
def test_wrappers_lead_to_the_program_and_their_children_run_natively(build, cc, tmp_path):
    script = f"(true); grep -c vgpreload /proc/self/maps; cd /; exec env -i {cc('service.c')} burn"
    environment = os.environ | {"NAME": "p"}
    options = ["--gccost-out-file=%q{NAME}.out", "--log-file=log"]
    done = run(tmp_path, *options, "sh", "-c", script, build=build, environment=environment)
    assert (done.returncode, done.stdout) == (0, "0\n")
    assert {path.name for path in tmp_path.iterdir()} == {"prog", "p.out", "log"}
    assert burns(newest(tmp_path)) == 1


@pytest.mark.parametrize("name", ["short", "long" * 100], ids=["short", "long"])
def test_a_followed_program_keeps_its_name(cc, tmp_path, name):
    done = run(tmp_path, "bash", "-c", f"exec -a {name} {cc('service.c')} name")
    assert done.stdout == f"{name}\n"


def test_what_valgrind_cannot_run_is_not_followed(cc, tmp_path):
    (program := cc("service.c")).chmod(0o4755)
    done = run(tmp_path, "env", program, "name")
    assert (done.returncode, done.stdout) == (0, f"{program}\n")
    assert "Valgrind cannot follow" in done.stderr
    assert "--trace-children" not in done.stderr


def test_a_wrapper_with_a_collector_is_kept_out_of_the_sum(tmp_path):
    (tmp_path / "main.ml").write_text('let () = Unix.execv "/bin/true" [| "true" |]')
    (built := tmp_path / "built").mkdir()
    OCAMLS[0].compile(tmp_path / "main.ml", built, libraries=["unix"])
    done = run(tmp_path, "--gccost-out-file=p.out", built / "prog")
    assert done.stderr.startswith("/bin/true ")
    assert (tmp_path / "p.before1.out").exists()
    assert newest(tmp_path)["runtime"] is None
    (tmp_path / "p.out").unlink()
    assert gccost(tmp_path, "check").returncode == 2


@pytest.mark.parametrize("options", [[], ["--time"]], ids=["plain", "timed"])
def test_a_failed_build_is_not_reported_as_the_program(tmp_path, options):
    (tmp_path / "dune-project").write_text("(lang dune 2.0)")
    (tmp_path / "dune").write_text("(executable (name x))")
    (tmp_path / "x.ml").write_text("let () = 1")
    done = run(tmp_path, *options, "--", "dune", "exec", "--root=.", "./x.exe", input="")
    words = "program was never started: 'dune exec' failed, with exit status 1"
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, f"gccost: the {words}")
    assert "instructions" not in done.stderr
    assert newest(tmp_path)["mishaps"] == [f"The {words}."]
    assert gccost(tmp_path, "check").returncode == 2


def test_a_script_that_fails_before_its_exec_is_not_taken_for_the_program(tmp_path):
    done = run(tmp_path, "sh", "-ec", "/bin/false; exec /bin/true")
    assert "These figures are the launcher's own" in done.stderr


def test_a_script_that_does_not_exec_is_told_what_to_add(endings, tmp_path):
    command = ["sh", "-c", f"{endings} nothing; true"]
    assert "--trace-children=yes" in run(tmp_path, *command).stderr
    done = run(tmp_path, "--trace-children=yes", *command)
    assert done.stderr.startswith(f"{endings} nothing")
    assert newest(tmp_path)["mishaps"] == []


@main_build_ocamls
def test_forked_workers_are_added_up(build, ocaml, tmp_path):
    done = run(tmp_path, "--gccost-out-file=p.out", compiled("prefork_workers", tmp_path, ocaml))
    assert "4 processes" in done.stderr
    report = newest(tmp_path)
    work = [site for site in report["sites"] if site["function"].endswith(".work")]
    assert sum(site["allocated_words"] for site in work) == 3 * 600_000 * 3
    assert gccost(tmp_path, "check", "--max-gc-share", "10").returncode == 1
    assert "give --whole-run" in gccost(tmp_path, "annotate", "p.out").stdout


def test_an_earlier_run_is_not_added(cc, tmp_path):
    run(tmp_path, "--gccost-out-file=p.out", cc("service.c"), "burn", "dump", "fork", "dump")
    run(tmp_path, "--gccost-out-file=p.out", "./prog", "burn", "dump", "fork")
    report = newest(tmp_path)
    assert (report["processes"], burns(report)) == (3, 3)


@as_root
def test_an_ocaml_service_that_drops_privileges(tmp_path):
    valgrind(BUILD, tmp_path, [*NO_CACHES, compiled("drop_privileges", tmp_path)])
    assert sum(site["allocated_words"] for site in newest(tmp_path)["sites"]) > 300_000 * 6


@each_build
@pytest.mark.parametrize(
    "steps",
    ["chdir close", *(pytest.param(s, marks=as_root) for s in ("chroot setuid close", "setuid"))],
)
def test_a_service_keeps_its_workers_and_dumps(build, cc, tmp_path, steps):
    (tmp_path / "jail").mkdir()
    work = ["burn", "dump", "fork", "burn", "dump", "burn"]
    done = run(tmp_path, cc("service.c"), *steps.split(), *work, build=build)
    assert done.returncode == 0
    assert "3 processes" in done.stderr
    assert "still run" not in done.stderr
    assert burns(newest(tmp_path)) == 5


@as_root
def test_a_wrapper_may_drop_privileges(cc, tmp_path):
    with tempfile.TemporaryDirectory() as name:
        (public := Path(name)).chmod(0o755)
        shutil.copy(cc("service.c"), public)
        shutil.copytree(BUILD.tools, public / "tools", symlinks=True)
        arguments = [*NO_CACHES, "--gccost-follow-exec=yes", public / "prog", "setuid", "exec"]
        variables = {"VALGRIND_LIB": str(public / "tools")}
        done = valgrind(BUILD, tmp_path, [*arguments, "burn"], variables=variables)
    assert done.returncode == 0, done.stderr
    assert burns(newest(tmp_path)) == 1


@pytest.mark.parametrize(
    ("action", "words", "status"),
    [
        ("raise", "The program failed with an uncaught exception", 2),
        ("exit", "The program failed, with exit status 2", 0),
        ("abort", "The program crashed: it was killed by SIGABRT", 2),
        ("term", "The program was killed by SIGTERM", 0),
        ("worker-raises", "A forked process failed with an uncaught exception", 2),
        ("worker-killed", "No last profile of 1 of the run's processes", 2),
    ],
)
def test_a_bad_end_is_in_the_first_lines(endings, tmp_path, action, words, status):
    run(tmp_path, endings, action)
    lines = gccost(tmp_path, "annotate").stdout.splitlines()
    assert words in "".join(lines[:4])
    assert not any("No findings" in line for line in lines)
    assert gccost(tmp_path, "check").returncode == status


def test_a_command_is_no_worker(endings, tmp_path):
    valgrind(BUILD, tmp_path, [*NO_CACHES, endings, "command"])
    assert newest(tmp_path)["processes"] == 1
    assert "No findings." in gccost(tmp_path, "annotate").stdout
    assert gccost(tmp_path, "check").returncode == 0


def test_a_program_that_cannot_start(cc, tmp_path):
    library = cc("service.c", "-shared", "-fPIC", output="libgone.so")
    program = cc("processes.c", "-Wl,--no-as-needed", library)
    library.unlink()
    assert "The program could not start" in run(tmp_path, program).stderr
    assert gccost(tmp_path, "check").returncode == 2


@pytest.mark.long
def test_an_unlimited_stack(tmp_path):
    done = run(tmp_path, compiled("unlimited_stack", tmp_path), **stack_of(resource.RLIM_INFINITY))
    assert done.stdout == "2000000\n"
    assert OCAMLS[0].is_5 or "[deep-stack]" in done.stderr


@each_build
def test_the_stack_is_as_large_as_in_a_native_run(build, cc, tmp_path):
    def status(size, *arguments):
        return valgrind(build, tmp_path, [*NO_CACHES, *arguments], **stack_of(size)).returncode

    program = cc("service.c")
    assert status(32 << 20, program, "descend") == 0
    assert status(20 << 20, program, "descend") < 0
    assert newest(tmp_path)["mishaps"] == ["The program crashed: it was killed by SIGSEGV."]
    assert status(8 << 20, "--trace-children=yes", program, "setrlimit", "exec", "descend") == 0
    assert status(8 << 20, program, "setrlimit", "descend") < 0
    assert "--main-stacksize" in newest(tmp_path)["mishaps"][1]


@each_build
def test_more_threads_and_address_space_than_valgrind_has(build, cc, tmp_path):
    done = valgrind(build, tmp_path, [*NO_CACHES, cc("service.c"), "reserve", "threads", "520"])
    assert done.returncode == 0, done.stderr
    done = run(tmp_path, "--max-threads=8", "./prog", "threads", "8", build=build)
    assert "--max-threads=8" in done.stderr.splitlines()[0]
    assert gccost(tmp_path, "check").returncode == 2


@main_build_ocamls
def test_a_huge_minor_heap(build, ocaml, tmp_path):
    environment = os.environ | {"OCAMLRUNPARAM": "s=64M"}
    done = run(tmp_path, compiled("huge_minor_heap", tmp_path, ocaml), environment=environment)
    assert (done.returncode, done.stdout) == (0, f"{64 << 20}\n")
    assert newest(tmp_path)["unchecked"] == []
