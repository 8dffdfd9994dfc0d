# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs gccost beside Callgrind and Cachegrind, and prints ratios of CPU time and peak memory."""

import shlex
import tempfile
from pathlib import Path

import c_objects
import commands
import parts
import peers
from measuring import chosen, parser_for
from workloads import WORKLOADS, prepared

MODES = {"parts": parts, "commands": commands, "objects": c_objects}


def main():
    parser = parser_for(__doc__)
    modes = parser.add_mutually_exclusive_group()
    for name, mode in MODES.items():
        modes.add_argument(
            f"--{name}", dest="mode", action="store_const", const=mode, help=mode.__doc__
        )
    modes.add_argument(
        "--prepare",
        metavar="FOLDER",
        type=Path,
        help="Leaves the workloads' inputs there, and prints their commands.",
    )
    options = parser.parse_args()
    if options.prepare:
        workloads = chosen(WORKLOADS, options.only)
        for _, command, folder in prepared(workloads, options.prepare.resolve()):
            print(f"cd {shlex.quote(str(folder))} && {shlex.join(map(str, command))}")
        return
    with tempfile.TemporaryDirectory() as scratch:
        (options.mode or peers).compare(Path(scratch), options.only, options.repeats)


if __name__ == "__main__":
    main()
