# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures the audit on millions of C objects, beside Memcheck."""

from measuring import CACHES, chosen, measure_all, print_table, under
from toolchains import OCAMLS
from workloads import folder_for

MILLION = 10**6
# Each round of c_calls hands over one C object, which dies or is kept.
ROUNDS = {(): (MILLION, 10 * MILLION), ("keep",): (MILLION // 10, MILLION)}


def compare(scratch, only, repeats):
    cases = {
        " ".join(["c_calls", *fate, ocaml.version]): (ocaml, fate)
        for ocaml in OCAMLS
        for fate in ROUNDS
    }
    rows = {}
    for name, (ocaml, fate) in chosen(cases, only).items():
        folder = folder_for(name, scratch)
        program = ocaml.compile("ocaml/c_calls", folder)
        runs = {n: [program, str(n), *fate] for n in ROUNDS[fate]}
        commands = {n: under("gccost", run, *CACHES) for n, run in runs.items()}
        commands["memcheck"] = under("memcheck", runs[MILLION], "--leak-check=full")
        usage = measure_all(commands, folder, repeats)
        few, many, memcheck = usage.values()
        rows[name] = [
            memcheck.seconds / usage[MILLION].seconds,
            many.seconds / few.seconds,
            many.megabytes / few.megabytes,
        ]
    headings = ["Times faster than Memcheck, at a million", "Time, at ten times as many", "Memory"]
    print_table("Many C objects", headings, rows)
