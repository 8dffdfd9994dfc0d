# SPDX-License-Identifier: GPL-2.0-or-later
"""How to start the tool, and whether it would start."""

import os
import subprocess

from .environment import given_environment
from .installation import Installation


def command(installation: Installation, options: list[str]) -> list[str]:
    # The last --tool wins. callgrind_control looks for the first.
    return [installation.valgrind, "--tool=callgrind", "--tool=gccost", "-q", *options]


def environment(installation: Installation) -> dict[bytes, bytes]:
    return given_environment() | {b"VALGRIND_LIB": os.fsencode(installation.tool_folder)}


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
