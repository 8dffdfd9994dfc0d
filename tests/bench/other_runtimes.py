# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs MLton, GHC and CPython under gccost and Callgrind, and prints ratios of CPU time."""

import argparse
import tempfile
from pathlib import Path

from bench import CACHES, measure_all, print_table
from toolchains import BUILDS, DEBIAN_PYTHON, PROGRAMS, compile_haskell, compile_mlton

SETTINGS = {"without caches": "--cache-sim=no", "with caches": CACHES}


def workloads(folder):
    """Each command is made when it is wanted, since that takes a compiler."""
    return {
        "MLton native": lambda: [compile_mlton("mlton/trees.sml", folder), "10000"],
        "MLton C": lambda: [compile_mlton("mlton/trees.sml", folder, "c"), "10000"],
        "GHC": lambda: [compile_haskell("ghc/Trees.hs", folder), "4000"],
        "CPython": lambda: [DEBIAN_PYTHON, PROGRAMS / "cpython/trees.py", "1200"],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1, help="runs of each command")
    parser.add_argument("--only", default="", help="the workloads whose names contain this")
    options = parser.parse_args()
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, make_command in workloads(Path(scratch)).items():
            if options.only not in name:
                continue
            command, rows[name] = make_command(), []
            for title, setting in SETTINGS.items():
                commands = {
                    tool: [BUILDS[0].valgrind, f"--tool={tool}", *setting.split(), *command]
                    for tool in ("callgrind", "gccost")
                }
                theirs, ours = measure_all(commands, scratch, options.repeats).values()
                print(f"{name}, {title}: {theirs.seconds:.1f}s against {ours.seconds:.1f}s")
                rows[name].append(theirs.seconds / ours.seconds)
    if not rows:
        parser.error(f"no workload's name contains {options.only!r}")
    print_table("Times faster than Callgrind", list(SETTINGS), rows)


if __name__ == "__main__":
    main()
