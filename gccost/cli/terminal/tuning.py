# SPDX-License-Identifier: GPL-2.0-or-later
"""The result of a search, for people and for programs. docs/tuning.md lists the keys."""

from typing import TextIO

from rich.text import Text

from ..exports.report import FORMAT_VERSION, Json
from ..text import size
from ..tuning.runner import assignment
from ..tuning.search import Result, Trial
from ..tuning.settings import VARIABLE
from .layout import HEADING, QUIET, Cell, show, styled, table

_SHORT_SECONDS = 0.05


def _change(trial: Trial, result: Result) -> float:
    default = result.default.cpu_seconds
    return trial.cpu_seconds / default - 1 if default else 0


def _verdict(result: Result) -> list[str]:
    default, best, budget = result.default, result.best, size(result.budget)
    if not result.fits(best):
        peak = size(default.peak_bytes)
        return [f"Nothing that was tried fits the budget of {budget}. The default needs {peak}."]
    if best is default:
        lines = [f"Nothing beats the default by more than the noise, within {budget} of memory."]
        for trial in result.trials:
            if trial.confirmations and trial is not default and result.fits(trial):
                lines.append(f"{trial.setting} looked faster, but further runs did not confirm it.")
        if default.cpu_seconds < _SHORT_SECONDS:
            lines.append("The run is very short. A larger input would show more.")
        return lines
    change = _change(best, result)
    return [
        f"Use {assignment(best.setting)}",
        f"{abs(change):.0%} {'less' if change < 0 else 'more'} CPU time: "
        f"{best.cpu_seconds:.3f} s against {default.cpu_seconds:.3f} s, "
        f"in {len(best.confirmations)} further runs of each.",
        f"Peak memory is {size(best.peak_bytes)} against {size(default.peak_bytes)}; "
        f"the budget is {budget}.",
    ]


def _by_memory(result: Result) -> list[Trial]:
    return sorted(result.trials, key=lambda trial: trial.peak_bytes)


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
            "" if trial is result.default else f"{_change(trial, result):+.0%}",
            str(len(trial.runs)),
            trial.setting or "(not set)",
            ", ".join(mark for mark, applies in marks.items() if applies),
        ]
        style = HEADING if marks["best"] else QUIET if marks["over budget"] else ""
        return [styled(cell, style) for cell in cells]

    headings = ["Peak memory", "CPU time", "Change", "Runs", VARIABLE, ""]
    return table(headings, map(row, _by_memory(result)), left={4, 5})


def print_result(result: Result, out: TextIO) -> None:
    first, *rest = _verdict(result)
    show([_trials(result), [styled(first, HEADING), *map(styled, rest)]], out)


def result_as_json(result: Result) -> Json:
    def describe(trial: Trial) -> Json:
        return {
            VARIABLE: trial.setting,
            "cpu_seconds": round(trial.cpu_seconds, 6),
            "peak_rss_bytes": trial.peak_bytes,
            "runs": len(trial.runs),
            "within_budget": result.fits(trial),
        }

    return {
        "format": FORMAT_VERSION,
        "default": describe(result.default),
        "best": describe(result.best),
        "improved": result.best is not result.default,
        "budget_bytes": result.budget,
        "trials": [describe(trial) for trial in _by_memory(result)],
        "message": "\n".join(_verdict(result)),
    }
