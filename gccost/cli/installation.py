# SPDX-License-Identifier: GPL-2.0-or-later
"""Where the rest of gccost was installed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Installation:
    version: str
    valgrind: str
    tool_folder: str
    descriptions_folder: str
