# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost tune. No test depends on the machine's speed: programs plant their own CPU time."""

import json
import os
import pty
import random

import pytest
from cli.tuning import settings
from cli.tuning.runner import Run
from cli.tuning.search import tune
from cli.tuning.significance import chance_of_ranks
from harness import execute
from toolchains import BUILDS, OCAMLS, output_of

MIB = 2**20
# Logs its setting and its input, and uses a quarter of the time with s=4M. With an argument, it
# ignores the setting.
PLANTED = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int main(int argc, char** argv)
{
   const char* setting = getenv("OCAMLRUNPARAM") ? getenv("OCAMLRUNPARAM") : "unset";
   char input[32] = "";
   fread(input, 1, sizeof input - 1, stdin);
   FILE* log = fopen("log", "a");
   fprintf(log, "%s <%s>\n", setting, input);
   fclose(log);
   puts("output");
   fputs("complaint\n", stderr);
   long milliseconds = argc == 1 && strstr(setting, "s=4M") ? 10 : 40;
   while (clock() < milliseconds * CLOCKS_PER_SEC / 1000) {}
}
"""


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    program = tmp_path_factory.mktemp("planted") / "prog"
    output_of(["gcc", "-xc", "-", "-o", program], input=PLANTED)
    return program


def gccost_tune(folder, *arguments, variables=None, **options):
    environment = {k: v for k, v in os.environ.items() if not k.endswith("CAMLRUNPARAM")}
    options = options or {"input": ""}
    command = [BUILDS[0].gccost, "tune", *arguments]
    return execute(command, folder, environment | (variables or {}), **options)


def logged(folder):
    return [line.split(" ", 1) for line in (folder / "log").read_text().splitlines()]


def test_it_finds_the_planted_setting(planted, tmp_path):
    done = gccost_tune(tmp_path, "--json", "--", planted, input="same")
    report = json.loads(done.stdout)
    assert (report["default"]["OCAMLRUNPARAM"], report["best"]["OCAMLRUNPARAM"]) == ("", "s=4M")
    assert report["improved"]
    assert 0.009 < report["best"]["cpu_seconds"] < 0.039 < report["default"]["cpu_seconds"]
    assert report["default"]["peak_rss_bytes"] < 4 * MIB  # Python's own is well above that
    runs = logged(tmp_path)
    assert runs[0][0] == "unset"
    assert {text for _, text in runs} == {"<same>"}
    assert len(runs) == done.stderr.count("\nRun ") <= 70
    assert "reruns the program" in done.stderr
    assert "complaint" not in done.stderr


def test_nothing_beats_the_default_of_a_program_that_ignores_it(planted, tmp_path):
    leader, follower = pty.openpty()
    with open(leader), open(follower) as terminal:
        done = gccost_tune(tmp_path, planted, "--json", stdin=terminal)
    assert done.returncode == 0
    assert "Nothing beats the default" in done.stdout
    assert {text for _, text in logged(tmp_path)} == {"<>"}


@pytest.mark.parametrize("variable", ["OCAMLRUNPARAM", "CAMLRUNPARAM"])
def test_other_settings_are_kept(planted, tmp_path, variable):
    done = gccost_tune(tmp_path, planted, variables={variable: "b,s=64k,l=9M"})
    assert "Use OCAMLRUNPARAM=b,l=9M,s=4M\n" in done.stdout
    assert all(s == "unset" or {"b", "l=9M"} < set(s.split(",")) for s, _ in logged(tmp_path))


def test_a_failed_run_stops_it(tmp_path):
    script = 'echo >>log; case $OCAMLRUNPARAM in s=4M) printf "no\\033[2J" >&2; exit 3; esac'
    done = gccost_tune(tmp_path, "--json", "--", "sh", "-c", script)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith("failed with OCAMLRUNPARAM=s=4M: exit status 3: no\\x1b[2J\n")
    assert (tmp_path / "log").read_text() == "\n" * 3


def test_arguments_stay_text(tmp_path):
    done = gccost_tune(tmp_path, "--", "sh", "-c", "kill -9 $$", b"[red]\x1b[2J\n\xff")
    assert "[red]\\x1b[2J\\n\\udcff" in done.stderr
    assert "SIGKILL" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no program"),
        (["--", "./absent"], "not found"),
        (["--max-memory", "500", "true"], "500M"),
        (["--repeats", "2", "true"], "from 8 up"),
    ],
)
def test_bad_usage(tmp_path, arguments, cause):
    done = gccost_tune(tmp_path, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("ocaml", OCAMLS, ids=str)
def test_every_runtime_takes_every_step(ocaml, tmp_path):
    (tmp_path / "main.ml").write_text("let () = print_int (Gc.get ()).minor_heap_size")
    (folder := tmp_path / "build").mkdir()
    program = ocaml.compile(tmp_path / "main.ml", folder)
    for step in *sum(settings.LADDERS, ()), *settings.FRUGAL_STEPS:
        setting = settings.combined("b,s=1M" if step[0] == "s" else "b,s=2M", step)
        words = output_of([program], env={"OCAMLRUNPARAM": setting})
        assert (int(words) == 2 * MIB) == (step[0] != "s"), step


def model(costs):
    """A program for which each entry multiplies the time, and adds MiB to the peak."""

    def run(setting):
        seconds, mebibytes = 1, 100
        for factor, extra in (costs.get(entry, (1, 0)) for entry in setting.split(",")):
            seconds, mebibytes = seconds * factor, mebibytes + extra
        return Run(seconds, mebibytes * MIB)

    return run


COSTS = {
    "s=4M": (0.8, 30),
    "s=8M": (0.79, 60),
    "s=32M": (0.5, 250),
    "o=200": (0.7, 50),
    "o=40": (1.5, -30),
}


@pytest.mark.parametrize(
    ("budget", "best"),
    [
        (None, "s=4M,o=200"),  # s=8M is hardly faster, and larger
        (1000, "s=32M,o=200"),
        (155, "o=200"),
        (110, ""),
        (80, "s=256k,o=40"),
        (10, ""),
    ],
)
def test_the_budget_decides(budget, best):
    result = tune(model(COSTS), "", budget and budget * MIB, 8)
    assert result.best.setting == best
    assert result.budget == (budget or 214) * MIB


def noisy(run, seed):
    """The machine's speed drifts up to twofold, and each run varies by a tenth as well."""
    generator, load = random.Random(seed), 1.5

    def noisy_run(setting):
        nonlocal load
        load = min(2, max(1, load + generator.gauss(0, 0.15)))
        seconds, peak = run(setting)
        return Run(seconds * load * generator.lognormvariate(0, 0.1), peak)

    return noisy_run


@pytest.mark.parametrize(("costs", "least", "most"), [({}, 0, 5), ({"s=4M": (0.7, 0)}, 475, 500)])
def test_noise_neither_makes_a_gain_nor_hides_one(costs, least, most):
    results = [tune(noisy(model(costs), seed), "", None, 8) for seed in range(500)]
    assert least <= sum(result.best is not result.default for result in results) <= most


def test_the_rank_test_is_exact():
    assert chance_of_ranks([0.9] * 8) == 1 / 256
    assert chance_of_ranks([0.5, 0.6, 1.2, 0.9]) == 3 / 16
    assert chance_of_ranks([1, 1, 1]) == 1
