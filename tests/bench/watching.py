# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs programs watched and unwatched in turn, and prints the slowdown and what watch uses."""

import argparse
import math
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from toolchains import BUILDS, OCAMLS

# The shell times the program alone, without the start and the end of watch.
TIMED = ["bash", "-c", 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null', "bash"]
WORKLOADS = {"maps": ("maps.ml", "1000000"), "c_calls": ("c_calls", "20000000")}


class Run(NamedTuple):
    seconds: float
    watchers_seconds: float  # CPU time of all but the program


def run(command):
    process = subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"LC_ALL": "C"})
    said = process.stderr.read()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, said
    elapsed, user, system = map(float, said.split())
    return Run(elapsed, usage.ru_utime + usage.ru_stime - user - system)


def compare(name, command, watch, repeats):
    """Returns the logarithm of each pair's ratio."""
    start_up = statistics.median(run([*watch, *TIMED, "true"]).watchers_seconds for _ in range(5))
    commands = [[*TIMED, *command], [*watch, *TIMED, *command]]
    ratios, usage = [], []
    for repeat in range(repeats):
        order = -1 if repeat % 2 else 1
        alone, watched = [run(each) for each in commands[::order]][::order]
        ratios.append(math.log(watched.seconds / alone.seconds))
        usage.append((watched.watchers_seconds - start_up) / watched.seconds)
    print_row(name, ratios, f"{statistics.median(usage):.1%} after {start_up:.2f} s to start")
    return ratios


def print_row(name, ratios, usage):
    slowdown = math.expm1(statistics.mean(ratios))
    error = 2 * statistics.stdev(ratios) / math.sqrt(len(ratios))
    print(f"| {name} | {slowdown:+.1%} ± {error:.1%} | {usage} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="pairs of runs of each program")
    parser.add_argument("--frequency", help="as for gccost watch")
    options = parser.parse_args()
    if options.repeats < 2:
        parser.error("--repeats must be at least 2")
    frequency = [f"--frequency={options.frequency}"] if options.frequency else []
    watch = [BUILDS[0].gccost, "watch", "--json", f"--output={os.devnull}", *frequency, "--"]
    print("| | Slowdown, ± two standard errors | watch and perf, of one CPU |\n|---|---|---|")
    ratios = []
    for ocaml in OCAMLS:
        for name, (source, *arguments) in WORKLOADS.items():
            with tempfile.TemporaryDirectory() as folder:
                command = [ocaml.compile(f"ocaml/{source}", Path(folder)), *arguments]
                ratios += compare(f"{name} {ocaml.version}", command, watch, options.repeats)
    print_row("all", ratios, "")


if __name__ == "__main__":
    main()
