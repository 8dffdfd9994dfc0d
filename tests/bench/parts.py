# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures what counting, the caches, sites and the audit each add."""

from itertools import pairwise

from measuring import CACHES, chosen, measure_all, print_progress, print_table, under
from peers import with_mean
from workloads import WORKLOADS, prepared

# Each does all that the one before does, so one that seems faster shows noise.
STEPS = {
    "none": ["none"],
    "Counting": ["gccost", "--cache-sim=no", "--alloc-sites=no", "--ffi-audit=no"],
    "Caches": ["gccost", *CACHES, "--alloc-sites=no", "--ffi-audit=no"],
    "Sites": ["gccost", *CACHES, "--ffi-audit=no"],
    "The audit": ["gccost", *CACHES],
}
MOST_EXTRA_ROUNDS = 8


def cheaper_than_nothing(usage):
    return [(a, b) for a, b in pairwise(STEPS) if usage[b].seconds < usage[a].seconds]


def measure_until_ordered(commands, folder, repeats):
    usage = measure_all(commands, folder, repeats)
    for _ in range(MOST_EXTRA_ROUNDS):
        doubtful = {step: commands[step] for pair in cheaper_than_nothing(usage) for step in pair}
        for step, again in measure_all(doubtful, folder, 1).items():
            usage[step] = min(usage[step], again)
    return usage


def compare(scratch, only, repeats):
    rows, unsettled = {}, []
    for name, command, folder in prepared(chosen(WORKLOADS, only), scratch):
        commands = {step: under(tool, command, *rest) for step, (tool, *rest) in STEPS.items()}
        usage = measure_until_ordered(commands, folder, repeats)
        print_progress(name, usage)
        rows[name] = [usage[b].seconds / usage[a].seconds for a, b in pairwise(STEPS)]
        unsettled += (f"{step} on {name}" for _, step in cheaper_than_nothing(usage))
    title = "CPU time with each part, over that without it; the first is over --tool=none"
    print_table(title, list(STEPS)[1:], with_mean(rows))
    if unsettled:
        print(f"\nStill below 1 after {MOST_EXTRA_ROUNDS} more rounds: {'; '.join(unsettled)}.")
