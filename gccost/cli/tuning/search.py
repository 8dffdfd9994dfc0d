# SPDX-License-Identifier: GPL-2.0-or-later
"""Climbs one ladder of settings at a time, then tests the winner on runs of its own.

The fastest of many noisy trials looks better than it is, so the runs that chose it prove nothing.
A busy machine's speed also drifts twofold within seconds, so only neighbouring runs are compared.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import geometric_mean, median

from .runner import Run
from .settings import FRUGAL_STEPS, LADDERS, combined
from .significance import chance_of_ranks

_GAIN = 0.97  # of the other's time, at most
_LEAST_SECONDS = 0.002
# A race has four rounds. A setting that has failed to gain 3% in any round stays in only while its
# mean time, as a ratio of the leader's, is below that round's bar.
_BARS = (1.1, 0.95, 0.9, 0.85)
_CONFIRMATIONS = 3
_MOST_CHANCE = 0.004  # for each, so that noise passes one about 1 time in 100
FEWEST_REPEATS = 8  # noise alone wins 7 out of 7 with a chance of 0.008, which is above that


def default_budget(peak_bytes: int) -> int:
    return peak_bytes * 3 // 2 + 64 * 2**20


@dataclass(eq=False)
class Trial:
    setting: str
    runs: list[Run] = field(default_factory=list)
    confirmations: list[float] = field(default_factory=list)  # the seconds of its last runs

    @property
    def cpu_seconds(self) -> float:
        return median(self.confirmations or [run.cpu_seconds for run in self.runs])

    @property
    def peak_bytes(self) -> int:
        return max(run.peak_bytes for run in self.runs)


@dataclass(frozen=True)
class Result:
    default: Trial
    best: Trial  # the default, if nothing beats it
    trials: list[Trial]
    budget: int

    def fits(self, trial: Trial) -> bool:
        return trial.peak_bytes <= self.budget


def _ratio(seconds: float, other: float) -> float:
    return 1 if abs(seconds - other) < _LEAST_SECONDS or not seconds * other else seconds / other


class _Search:
    def __init__(self, run: Callable[[str], Run], setting: str, budget: int | None) -> None:
        self._run = run
        self.default = Trial(setting)
        self.trials = {setting: self.default}
        self.measure(self.default)
        self.budget = budget or default_budget(self.default.peak_bytes)

    def measure(self, trial: Trial) -> float:
        trial.runs.append(self._run(trial.setting))
        return trial.runs[-1].cpu_seconds

    def fits(self, trial: Trial) -> bool:
        return trial.peak_bytes <= self.budget

    def trial(self, base: Trial, step: str) -> Trial:
        """It has run at least once."""
        setting = combined(base.setting, step)
        if setting not in self.trials:
            self.trials[setting] = Trial(setting)
            self.measure(self.trials[setting])
        return self.trials[setting]

    def climb(self, base: Trial, steps: Iterable[str]) -> list[Trial]:
        """The steps before the first that is over the budget."""
        climbed = []
        for step in steps:
            if not self.fits(trial := self.trial(base, step)):
                break
            climbed.append(trial)
        return climbed

    def race(self, leader: Trial, rivals: list[Trial]) -> Trial:
        """The rivals have just run, which counts as their first round."""
        ratios: dict[Trial, list[float]] = {rival: [] for rival in rivals if rival is not leader}
        for number, bar in enumerate(_BARS):
            if not ratios:
                return leader
            to_beat = self.measure(leader)
            for rival, so_far in ratios.items():
                seconds = self.measure(rival) if number else rival.runs[-1].cpu_seconds
                so_far.append(_ratio(seconds, to_beat))
            ratios = {
                rival: so_far
                for rival, so_far in ratios.items()
                if self.fits(rival) and (max(so_far) <= _GAIN or geometric_mean(so_far) < bar)
            }
        means = {rival: geometric_mean(so_far) for rival, so_far in ratios.items()}
        equals = [rival for rival, mean in means.items() if _GAIN * mean <= min(means.values())]
        return min(equals, key=lambda rival: rival.peak_bytes, default=leader)

    def fastest(self) -> Trial:
        leader = self.default
        for steps in LADDERS:
            # If the leader has spent the budget, it may be better spent on this ladder.
            rivals = self.climb(leader, steps) or self.climb(self.default, steps)
            leader = self.race(leader, rivals)
        return leader

    def first_to_fit(self) -> Trial:
        trials = (self.trial(self.default, step) for step in FRUGAL_STEPS)
        return next(filter(self.fits, trials), self.default)

    def alternate(self, rival: Trial, repeats: int) -> None:
        for number in range(repeats):
            for trial in (self.default, rival) if number % 2 else (rival, self.default):
                trial.confirmations.append(self.measure(trial))

    def confirm(self, rival: Trial, repeats: int) -> bool:
        for _ in range(_CONFIRMATIONS):
            self.alternate(rival, repeats)
            ratios = list(map(_ratio, rival.confirmations, self.default.confirmations))
            if median(ratios) > _GAIN:
                return False
            is_faster = _ratio(rival.cpu_seconds, self.default.cpu_seconds) <= _GAIN
            if is_faster and chance_of_ranks(ratios) <= _MOST_CHANCE:
                return True
        return False


def tune(run: Callable[[str], Run], setting: str, budget: int | None, repeats: int) -> Result:
    """Starts from `setting`. If that is over the budget, any setting within it is better."""
    search = _Search(run, setting, budget)
    default = search.default
    if search.fits(default):
        best = search.fastest()
        if best is not default and not search.confirm(best, repeats):
            best = default
    elif (best := search.first_to_fit()) is not default:
        search.alternate(best, repeats)
    best = best if search.fits(best) else default
    return Result(default, best, list(search.trials.values()), search.budget)
