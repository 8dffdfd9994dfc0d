# SPDX-License-Identifier: GPL-2.0-or-later
"""Refuses a program whose collector is not OCaml's, since no setting would reach it."""

from contextlib import suppress

from ..errors import UserError
from ..watching.collector import recognise
from ..watching.descriptions import Description
from ..watching.elf import Elf
from .settings import TUNABLE_RUNTIMES


def refuse_if_among(files: list[str], program: str, descriptions: list[Description]) -> None:
    """`files` are executables and libraries. It is enough that one has a runtime to tune."""
    titles = {}
    for file in files:
        with suppress(OSError, ValueError):
            for collector in recognise(Elf(file), file, descriptions):
                titles[collector.runtime.name] = collector.runtime.title
    if titles and TUNABLE_RUNTIMES.isdisjoint(titles):
        raise UserError(
            f"{program} uses {' and '.join(titles.values())}, for which there are no settings to "
            "try; to compare settings of your own, use 'gccost run' and 'gccost diff'"
        )
