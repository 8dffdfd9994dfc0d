# SPDX-License-Identifier: GPL-2.0-or-later
"""Every process and program leaves its own whole profile, however it ends."""

import os
import re
import resource
import signal

import pytest
from harness import Profile, each_build, profile, valgrind
from toolchains import ARCH

STAGES = {"before", "in_child", "in_successor", "after"}
NAMINGS = [[], ["--gccost-out-file=p.out"], ["--callgrind-out-file=p.%p"]]


def stages_by_file(build, folder):
    paths = [path for path in folder.iterdir() if path.name != "prog"]
    return sorted(sorted(STAGES & set(Profile(build, path).functions)) for path in paths)


@each_build
@pytest.mark.parametrize("naming", NAMINGS, ids=str)
@pytest.mark.parametrize(
    ("action", "traces", "expected"),
    [
        ("fork", "no", [["after", "before"], ["in_child"]]),
        ("exec", "no", [["before"]]),
        ("exec", "yes", [["before"], ["in_successor"]]),
        ("fork-exec", "yes", [["after", "before"], ["in_child"], ["in_successor"]]),
    ],
)
def test_no_profile_overwrites_another(build, cc, tmp_path, naming, action, traces, expected):
    arguments = [*naming, f"--trace-children={traces}", cc("processes.c"), action]
    done = valgrind(build, tmp_path, arguments)
    assert done.returncode == (5 if action == "exec" else 0)
    assert ("--trace-children=yes" in done.stderr) == (action == "exec" and traces == "no")
    assert stages_by_file(build, tmp_path) == expected


@each_build
def test_the_program_goes_on_after_a_failed_exec(build, cc, tmp_path):
    result = profile(build, tmp_path, [cc("processes.c"), "bad-exec"])
    assert result.units(["before", "after", "main"]) == {"before": 1, "after": 1, "main": 2}


@each_build
def test_default_name(build, cc, tmp_path):
    done = valgrind(build, tmp_path, [cc("processes.c"), "nothing"])
    pid = re.match(r"==(\d+)==", done.stderr)[1]
    assert {path.name for path in tmp_path.iterdir()} == {"prog", f"callgrind.out.{pid}.gccost"}
    assert f"gccost annotate callgrind.out.{pid}.gccost" in done.stderr


@each_build
def test_name_from_the_environment(build, cc, tmp_path):
    arguments = ["--gccost-out-file=%q{NAME}.out", cc("processes.c"), "nothing"]
    done = valgrind(build, tmp_path, arguments, variables={"NAME": "it's mine"})
    assert (tmp_path / "it's mine.out").exists()
    assert r"gccost annotate 'it'\''s mine.out'" in done.stderr


@each_build
@pytest.mark.parametrize(
    ("action", "number"),
    [(["kill", 15], signal.SIGTERM), (["kill", 6], signal.SIGABRT), (["crash"], signal.SIGSEGV)],
)
def test_a_fatal_signal_still_leaves_a_profile(build, cc, tmp_path, action, number):
    result = profile(build, tmp_path, [cc("processes.c"), *action])
    assert result.done.returncode == -number
    assert result.units(["before", "main"]) == {"before": 1, "main": 1}


@each_build
@pytest.mark.parametrize(
    ("path", "cause"),
    [("missing/p", "No such file"), (".", "Is a directory"), ("x" * 300, "too long")],
    ids=["no folder", "a folder", "too long"],
)
def test_an_unwritable_path_is_refused_before_the_run(build, tmp_path, path, cause):
    done = valgrind(build, tmp_path, [f"--gccost-out-file={path}", "touch", "ran"])
    assert done.returncode == 1
    assert re.search(f"cannot write the profile to .*: .*{cause}", done.stderr)
    assert not list(tmp_path.iterdir())


@each_build
def test_a_failed_write_leaves_the_earlier_profile(build, cc, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    (tmp_path / "p").write_text("earlier")
    arguments = ["--gccost-out-file=p", cc("processes.c"), "successor"]
    done = valgrind(build, tmp_path, arguments, preexec_fn=limit_file_size)
    assert done.returncode == 5
    assert "cannot write the profile" in done.stderr
    assert (tmp_path / "p").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"p", "prog"}


@each_build
def test_links_and_pipes_are_not_replaced(build, cc, tmp_path):
    program = cc(f"counted_{ARCH}.s", "-nostdlib", "-static")
    (tmp_path / "link").symlink_to("real")
    valgrind(build, tmp_path, ["--gccost-out-file=link", program])
    assert (tmp_path / "link").is_symlink()
    assert "touch" in Profile(build, tmp_path / "real").functions

    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    valgrind(build, tmp_path, ["--gccost-out-file=pipe", program])
    assert os.read(reader, 18) == b"# callgrind format"
    os.close(reader)
