# SPDX-License-Identifier: GPL-2.0-or-later
"""The kinds of value that options take."""

import argparse
import math
import os
import re
import shutil
from fractions import Fraction

from ..errors import UserError

_SIZE = re.compile(r"(\d{1,18}(?:\.\d{1,18})?) ?([KMGT])(?:I?B)?", re.IGNORECASE | re.ASCII)


def row_limit(text: str) -> int:
    """All rows are 0."""
    if text.lower() == "all":
        return 0
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a whole number or 'all', not {text!r}")
    return int(text)


def _percentage(text: str, largest: float, expected: str) -> Fraction:
    """Exact, so that a figure that is just at a limit is not past it."""
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = -1
    if not (0 <= value <= largest and math.isfinite(value)):
        raise argparse.ArgumentTypeError(f"give a percentage {expected}, not {text!r}")
    return Fraction(str(value))


def share(text: str) -> Fraction:
    return _percentage(text, 100, "from 0 to 100")


def increase(text: str) -> Fraction:
    return _percentage(text, math.inf, "of 0 or more")


def byte_size(text: str) -> int:
    match = _SIZE.fullmatch(text)
    if not match or not float(match[1]):
        raise argparse.ArgumentTypeError(f"give a size such as 500M or 1.5G, not {text!r}")
    return int(float(match[1]) * (1 << 10 * " KMGT".index(match[2].upper())))


def byte_limit(text: str) -> int:
    """A size, or a plain number of bytes."""
    return int(text) if re.fullmatch(r"[1-9][0-9]{0,17}", text) else byte_size(text)


def program(words: list[str], subcommand: str) -> list[str]:
    """The command that follows a subcommand's options."""
    command = words[1:] if words[:1] == ["--"] else words
    if not command:
        usage = f"gccost {subcommand} [OPTION...] -- PROG [ARG...]"
        raise UserError(f"there is no program to run; use: {usage}")
    if not shutil.which(command[0]):
        is_there = "/" in command[0] and os.path.exists(command[0])
        raise UserError(f"cannot run {command[0]}: {'not executable' if is_there else 'not found'}")
    return command
