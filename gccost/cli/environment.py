# SPDX-License-Identifier: GPL-2.0-or-later
"""The environment for the user's program."""

from pathlib import Path


def given_environment() -> dict[bytes, bytes]:
    """The environment as it was given, since Python may add a locale to its own."""
    entries = (
        entry.partition(b"=") for entry in Path("/proc/self/environ").read_bytes().split(b"\0")
    )
    return {name: value for name, _, value in entries if name}
