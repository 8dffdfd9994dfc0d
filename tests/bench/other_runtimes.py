# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs MLton, GHC and CPython under gccost and Callgrind, and prints ratios of CPU time."""

import tempfile
from pathlib import Path

from measuring import CACHES, chosen, measure_all, parser_for, print_table, under
from toolchains import DEBIAN_PYTHON, PROGRAMS, compile_haskell, compile_mlton

SETTINGS = {"without caches": ["--cache-sim=no"], "with caches": CACHES}


def workloads(folder):
    """Each command is made when it is wanted, since that takes a compiler."""
    return {
        "MLton native": lambda: [compile_mlton("mlton/trees.sml", folder), "10000"],
        "MLton C": lambda: [compile_mlton("mlton/trees.sml", folder, "c"), "10000"],
        "GHC": lambda: [compile_haskell("ghc/Trees.hs", folder), "4000"],
        "CPython": lambda: [DEBIAN_PYTHON, PROGRAMS / "cpython/trees.py", "1200"],
    }


def main():
    options = parser_for(__doc__).parse_args()
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, make_command in chosen(workloads(Path(scratch)), options.only).items():
            command, rows[name] = make_command(), []
            for title, setting in SETTINGS.items():
                commands = {
                    tool: under(tool, command, *setting) for tool in ("callgrind", "gccost")
                }
                theirs, ours = measure_all(commands, scratch, options.repeats).values()
                print(f"{name}, {title}: {theirs.seconds:.1f}s against {ours.seconds:.1f}s")
                rows[name].append(theirs.seconds / ours.seconds)
    print_table("Times faster than Callgrind", list(SETTINGS), rows)


if __name__ == "__main__":
    main()
