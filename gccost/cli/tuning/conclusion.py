# SPDX-License-Identifier: GPL-2.0-or-later
"""What a search found, in words."""

from ..text import size
from .runner import assignment
from .search import Result, Trial

_SHORT_SECONDS = 0.05


def change_in_time(trial: Trial, result: Result) -> float:
    default = result.default.cpu_seconds
    return trial.cpu_seconds / default - 1 if default else 0


def conclusion(result: Result) -> list[str]:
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
    change = change_in_time(best, result)
    return [
        f"Use {assignment(best.setting)}",
        f"{abs(change):.0%} {'less' if change < 0 else 'more'} CPU time: "
        f"{best.cpu_seconds:.3f} s against {default.cpu_seconds:.3f} s, "
        f"in {len(best.confirmations)} further runs of each.",
        f"Peak memory is {size(best.peak_bytes)} against {size(default.peak_bytes)}; "
        f"the budget is {budget}.",
    ]


def by_memory(result: Result) -> list[Trial]:
    return sorted(result.trials, key=lambda trial: trial.peak_bytes)
