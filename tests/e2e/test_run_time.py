# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost run --time."""

import json
import os

import pytest
from harness import NO_CACHES, execute
from test_watch import perf  # noqa: F401
from toolchains import BUILDS, OCAMLS, output_of

GCCOST = BUILDS[0].gccost
LOGGER = ["sh", "-c", "cat >>log; echo said; exit 3"]


def timed(folder, command, **options):
    arguments = ["run", "--time", *NO_CACHES, "--gccost-out-file=out", "--", *command]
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


def test_without_perf_the_program_runs_once_and_is_reported(tmp_path):
    command = ["/bin/sh", "-c", "echo ran >>log"]
    done = timed(tmp_path, command, input="", environment=os.environ | {"PATH": str(tmp_path)})
    assert (done.returncode, (tmp_path / "log").read_text()) == (0, "ran\n")
    assert "sampling needs perf" in done.stderr
    assert time_in(tmp_path) is None
