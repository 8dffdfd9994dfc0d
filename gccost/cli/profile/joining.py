# SPDX-License-Identifier: GPL-2.0-or-later
"""Joins the dumps of one process. What happened adds up; what exists is as in the last dump."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace

from .analyses.table import ANALYSES, results_in
from .dump import Dump
from .model import Profile

Dumped = tuple[Dump, Profile]


def _runs(profiles: list[Profile]) -> list[list[Dumped]]:
    """A dump that comes twice is of another run with the same process id."""
    runs: dict[Hashable, list[Dumped]] = defaultdict(list)
    repeats: Counter[Hashable] = Counter()
    for profile in profiles:
        if dump := profile.dump:
            program = dump.pid, profile.commands[0], *((p.run, p.execs) for p in profile.processes)
            identity = program, dump.number, dump.thread
            runs[program, repeats[identity]].append((dump, profile))
            repeats[identity] += 1
    return [sorted(run, key=lambda each: each[0].number) for run in runs.values()]


def _without_state(profile: Profile) -> Profile:
    changed = {a.name: a.without_state(each) for a, each in results_in(profile) if a.without_state}
    return replace(profile, **changed)


def _only_costs(profile: Profile) -> Profile:
    """Another thread's file has the analyses. Here they must count as 0, and not as unknown."""
    return replace(profile, **{analysis.name: analysis.nothing() for analysis in ANALYSES})


def _terms(run: list[Dumped]) -> list[Profile]:
    of_process = [dump for dump, _ in run if dump.holds_process]
    with_process = {dump.number for dump in of_process}
    terms = []
    for dump, profile in run:
        notes = [note for note in profile.notes if note != dump.note]
        term = replace(profile, notes=notes, **dump.withheld)
        if dump.holds_process and dump is not of_process[-1]:
            term = _without_state(term)
        elif not dump.holds_process and dump.number in with_process:
            term = _only_costs(term)
        terms.append(term)
    return terms


def _join(run: list[Dumped], add: Callable[[list[Profile]], Profile]) -> Profile:
    if len(run) == 1:
        return run[0][1]
    terms = _terms(run)
    whole = add(terms)
    whole.commands = whole.commands[:1]
    whole.processes = whole.processes[-1:]
    for analysis in ANALYSES:
        if analysis.after_joining:
            analysis.after_joining(whole, terms)
    return whole


def join_dumps(profiles: list[Profile], add: Callable[[list[Profile]], Profile]) -> list[Profile]:
    """One profile for each process."""
    return [_join(run, add) for run in _runs(profiles)] + [p for p in profiles if not p.dump]
