# SPDX-License-Identifier: GPL-2.0-or-later
"""How to start the tool, and whether it would start."""

import os
import subprocess
from typing import NamedTuple

from .environment import given_environment
from .installation import Installation


class ToolAddress(NamedTuple):
    """Valgrind runs the file FOLDER/NAME-PLATFORM, given VALGRIND_LIB=FOLDER and --tool=NAME."""

    folder: str
    name: str


def tool_address(tool_folder: str) -> ToolAddress:
    """Valgrind also puts a library of the folder in LD_PRELOAD, which splits at spaces and colons.

    If the folder's path has one, the name leads to it from Valgrind's own, to which its links go.
    """
    if " " not in tool_folder and ":" not in tool_folder:
        return ToolAddress(tool_folder, "gccost")
    own_folder = os.path.dirname(os.path.realpath(os.path.join(tool_folder, "default.supp")))
    return ToolAddress(own_folder, os.path.relpath(os.path.join(tool_folder, "gccost"), own_folder))


def command(installation: Installation, options: list[str]) -> list[str]:
    # The last --tool wins. callgrind_control looks for the first.
    name = tool_address(installation.tool_folder).name
    return [installation.valgrind, "--tool=callgrind", f"--tool={name}", "-q", *options]


def environment(installation: Installation) -> dict[bytes, bytes]:
    folder = tool_address(installation.tool_folder).folder
    return given_environment() | {b"VALGRIND_LIB": os.fsencode(folder)}


def refusal(
    installation: Installation, options: list[str], program: list[str], stdin: bytes = b""
) -> str | None:
    """Why the tool would not start, if it would not. The program does not run."""
    done = subprocess.run(
        command(installation, [*options, "--gccost-check-only=yes", "--log-fd=2", "--", *program]),
        env=environment(installation),
        input=stdin,
        capture_output=True,
        close_fds=False,
    )
    if done.returncode == 0:
        return None
    said = done.stderr.decode(errors="backslashreplace")
    lines = [line.removeprefix("valgrind: ") for line in said.splitlines()]
    causes = [line.rstrip(".") for line in lines if not line.startswith("Use --help")]
    return ": ".join(causes) or "Valgrind does not start"
