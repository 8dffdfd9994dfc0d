# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost run --time."""

import json
import os
import shutil

import pytest
from harness import NO_CACHES, execute
from test_watch import perf  # noqa: F401
from toolchains import BUILDS, OCAMLS, output_of

GCCOST = BUILDS[0].gccost
LOGGER = ["sh", "-c", "cat >>log; echo said; exit 3"]


def timed(folder, command, *flags, **options):
    arguments = ["run", "--time", *NO_CACHES, *flags, "--gccost-out-file=out", "--", *command]
    return execute([GCCOST, *arguments], folder, **options)


def time_in(folder):
    return json.loads(output_of([GCCOST, "annotate", "--json", folder / "out"]))["time"]


@pytest.mark.usefixtures("perf")
def test_the_share_of_time_is_on_the_screen_and_in_the_profile(tmp_path):
    """All that the program does is to collect, so its share is known without a clock."""
    done = timed(tmp_path, [OCAMLS[0].compile("ocaml/collecting.ml", tmp_path)], input="")
    assert (done.returncode, done.stdout) == (0, "done")
    assert "running the program again, natively" in done.stderr
    time = time_in(tmp_path)
    assert time["gc_share"] > 0.6
    line = f"GC {time['gc_share']:.0%} of CPU time"
    assert line in done.stderr
    assert line in output_of([GCCOST, "annotate", tmp_path / "out"])
    output_of([GCCOST, "html", "-o", tmp_path / "page", tmp_path / "out"])
    assert line.replace("%", "%</b>") in (tmp_path / "page").read_text()
    assert (tmp_path / "out").read_text().splitlines()[-1].startswith("totals:")


@pytest.mark.usefixtures("perf")
@pytest.mark.parametrize("is_pipe", [True, False], ids=["pipe", "file"])
def test_both_runs_get_the_input_and_only_the_first_is_heard(tmp_path, is_pipe):
    (tmp_path / "input").write_text(text := "line\n" * 50_000)
    with (tmp_path / "input").open() as file:
        done = timed(tmp_path, LOGGER, **({"input": text} if is_pipe else {"stdin": file}))
    assert (done.returncode, done.stdout) == (3, "said\n")
    assert (tmp_path / "log").read_text() == 2 * text
    assert "the CPU time is unknown" in done.stderr
    assert time_in(tmp_path) is None


@pytest.mark.usefixtures("perf")
def test_a_run_that_ends_otherwise_gives_no_time(tmp_path):
    done = timed(tmp_path, ["sh", "-c", "test ! -e seen && : >seen"], input="")
    assert done.returncode == 0
    assert "ended with status 1, and not 0" in done.stderr


@pytest.mark.usefixtures("perf")
@pytest.mark.parametrize(
    ("steps", "flags", "spins"),
    [
        ("spin exec-self spin", [], 1),
        ("spin exec-self spin", ["--trace-children=no"], 1),
        ("spin start-copy spin", [], 1),
        ("spin start-copy spin", ["--trace-children=yes"], 2),
        ("spin start-self spin", [], 2),
        ("spin fork spin", [], 2),
        ("fork-and-go-on exec-self spin", [], 1),
    ],
)
def test_the_time_is_that_of_what_the_report_covers(tmp_path, steps, flags, spins):
    """Each spin takes 0.2 s by the program's own clock."""
    program = OCAMLS[0].compile("ocaml/spinning.ml", tmp_path, libraries=["unix"])
    shutil.copy(program, tmp_path / "copy")
    assert timed(tmp_path, [program, *steps.split()], *flags, input="").returncode == 0
    assert time_in(tmp_path)["cpu_seconds"] == pytest.approx(0.2 * spins, abs=0.09)


@pytest.mark.usefixtures("perf")
def test_a_run_through_other_wrappers_gives_no_time(tmp_path):
    done = timed(tmp_path, ["sh", "-c", "test -e seen && exec /bin/true; : >seen"], input="")
    assert "went through other wrappers" in done.stderr


def test_without_perf_the_program_runs_once_and_is_reported(tmp_path):
    command = ["/bin/sh", "-c", "echo ran >>log"]
    done = timed(tmp_path, command, input="", environment=os.environ | {"PATH": str(tmp_path)})
    assert (done.returncode, (tmp_path / "log").read_text()) == (0, "ran\n")
    assert "sampling needs perf" in done.stderr
    assert time_in(tmp_path) is None
