# SPDX-License-Identifier: GPL-2.0-or-later
"""What the benchmarks share: timing commands in turn, their options, and printing a table."""

import argparse
import os
import subprocess
import tempfile
from typing import NamedTuple

from toolchains import BUILDS

CACHES = "--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"


class Usage(NamedTuple):
    """Of two, `min` gives the faster, which is the truer since noise only ever adds."""

    seconds: float  # of CPU time, with that of its children
    megabytes: float  # at the peak


def under(tool, command, *options):
    """Without gccost's default of fair scheduling, domains may spin for each other for ever."""
    return [BUILDS[0].valgrind, f"--tool={tool}", "--fair-sched=try", *options, *command]


def measure(command, folder, variables=()):
    # A child of Python's inherits its peak of memory, so GNU time stands between.
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            ["/usr/bin/time", "--format=%M", f"--output={peak.name}", *command],
            cwd=folder,
            env=BUILDS[0].environment | dict(variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        assert process.returncode == 0, f"{command} failed:\n{errors.read()[-2000:].decode()}"
        return Usage(usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024)


def measure_all(commands, folder, repeats):
    """Each command's best run. They take turns, so that a busy spell slows them alike."""
    rounds = [{name: measure(c, folder) for name, c in commands.items()} for _ in range(repeats)]
    return {name: min(each[name] for each in rounds) for name in commands}


def parser_for(description, repeats=1):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--repeats", type=int, default=repeats, help="runs of each command; the best counts"
    )
    parser.add_argument("--only", metavar="NAME", default="", help="the rows that contain this")
    return parser


def chosen(rows, only):
    """The entries whose names contain `only`."""
    found = {name: row for name, row in rows.items() if only in name}
    if not found:
        raise SystemExit(f"no row contains {only!r}; there are: {', '.join(rows)}")
    return found


def print_progress(name, usage):
    print(name, *(f"{what} {u.seconds:.2f}s" for what, u in usage.items()), sep="  ", flush=True)


def print_table(title, headings, rows):
    """In Markdown. A cell is a number or a text."""
    print(f"\n{title}\n")
    cells = [["", *headings], ["---", *["--:"] * len(headings)]]
    for name, values in rows.items():
        cells.append(
            [name, *(v if isinstance(v, str) else f"{v:.{3 if v < 0.1 else 2}f}" for v in values)]
        )
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |", flush=True)
