# SPDX-License-Identifier: GPL-2.0-or-later
"""Compares gccost, with everything on, with Callgrind and Cachegrind on the same caches."""

from statistics import geometric_mean

from measuring import CACHES, chosen, measure_all, print_progress, print_table, under
from workloads import TINY, WORKLOADS, prepared

PEERS = "callgrind", "cachegrind"
TOOLS = *PEERS, "gccost"


def with_mean(rows):
    counted = {name: row for name, row in rows.items() if name != TINY}
    if len(counted) < 2:
        return rows
    mean = list(map(geometric_mean, zip(*counted.values(), strict=True)))
    return counted | {"Geometric mean": mean} | rows


def compare(scratch, only, repeats):
    times, memory = {}, {}
    for name, command, folder in prepared(chosen(WORKLOADS, only), scratch):
        commands = {"native": command} | {tool: under(tool, command, *CACHES) for tool in TOOLS}
        # A tiny run is the noisiest, and the cheapest to repeat.
        usage = measure_all(commands, folder, max(repeats, 5) if name == TINY else repeats)
        print_progress(name, usage)
        ours = usage["gccost"]
        times[name] = [usage[peer].seconds / ours.seconds for peer in PEERS]
        times[name].append(ours.seconds / usage["native"].seconds)
        memory[name] = [f"{each.megabytes:.0f}" for each in usage.values()]
        memory[name].append(ours.megabytes / usage["callgrind"].megabytes)
    names = [peer.capitalize() for peer in PEERS]
    print_table(
        "Times faster, with everything on and the same caches",
        [*names, "Times slower than native"],
        with_mean(times),
    )
    print_table("Peak memory, in MiB", ["Native", *names, "gccost", "Over Callgrind's"], memory)
