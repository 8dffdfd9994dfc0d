# SPDX-License-Identifier: GPL-2.0-or-later
"""The result of a search, for people."""

from typing import TextIO

from ..text import size
from ..tuning.conclusion import by_memory, change_in_time, conclusion
from ..tuning.search import Result, Trial
from ..tuning.settings import VARIABLE
from .layout import HEADING, QUIET, Cell, aligned, show, styled
from .line import Text


def _trials(result: Result) -> list[Text]:
    def row(trial: Trial) -> list[Cell]:
        marks = {
            "default": trial is result.default,
            "best": trial is result.best and result.fits(trial),
            "over budget": not result.fits(trial),
        }
        cells = [
            size(trial.peak_bytes),
            f"{trial.cpu_seconds:.3f} s",
            "" if trial is result.default else f"{change_in_time(trial, result):+.0%}",
            str(len(trial.runs)),
            trial.setting or "(not set)",
            ", ".join(mark for mark, applies in marks.items() if applies),
        ]
        style = HEADING if marks["best"] else QUIET if marks["over budget"] else ""
        return [styled(cell, style) for cell in cells]

    headings = ["Peak memory", "CPU time", "Change", "Runs", VARIABLE, ""]
    return aligned(headings, map(row, by_memory(result)), left={4, 5})


def print_result(result: Result, out: TextIO) -> None:
    first, *rest = conclusion(result)
    show([_trials(result), [styled(first, HEADING), *map(styled, rest)]], out)
