# SPDX-License-Identifier: GPL-2.0-or-later
"""The result of a search, for programs. docs/json.md lists the keys."""

from ..profile.values import Json
from ..tuning.conclusion import by_memory, conclusion
from ..tuning.search import Result, Trial
from ..tuning.settings import VARIABLE
from .report import FORMAT_VERSION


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
        "trials": [describe(trial) for trial in by_memory(result)],
        "message": "\n".join(conclusion(result)),
    }
