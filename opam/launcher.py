# SPDX-License-Identifier: GPL-2.0-or-later
"""Completes the switch's `valgrind`: launcher.py VALGRIND TOOL_FOLDER <valgrind.in >valgrind"""

import shlex
import sys

from cli.valgrind import tool_address


def main(valgrind: str, tool_folder: str) -> None:
    address = tool_address(tool_folder)
    values = {"@VALGRIND@": valgrind, "@FOLDER@": address.folder, "@TOOL@": address.name}
    script = sys.stdin.read()
    for mark, value in values.items():
        script = script.replace(mark, shlex.quote(value))
    sys.stdout.write(script)


if __name__ == "__main__":
    main(*sys.argv[1:])
