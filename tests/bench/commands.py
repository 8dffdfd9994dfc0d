# SPDX-License-Identifier: GPL-2.0-or-later
"""Times each command, and a dump, on a small and a large input, beside a peer."""

import functools
import shlex
from pathlib import Path

from enlarge import enlarged
from measuring import CACHES, chosen, measure, measure_all, print_table, under
from toolchains import BUILDS, OCAMLS, output_of
from workloads import LARGE_HEAP, WORKLOADS, compiled, folder_for

GCCOST = BUILDS[0].gccost
ANNOTATE = BUILDS[0].valgrind.with_name("callgrind_annotate")
PROGRAMS = {"small": compiled(OCAMLS[0], "ocaml/maps.ml", "1000"), "large": WORKLOADS["ocamlopt"]}
HEAP_MEGABYTES = {"small": "1", "large": "150"}
PROFILE = "profile.out"
REPORTS = {
    "annotate": ["annotate", PROFILE],
    "annotate --json": ["annotate", "--json", PROFILE],
    "html": ["html", PROFILE, "-o", "page.html"],
    "export": ["export", "--format=pprof", PROFILE, "-o", "pprof.gz"],
    "check": ["check", "--max-gc-share=100", PROFILE],
    "diff": ["diff", PROFILE, PROFILE],
}


def in_turn(*commands):
    return ["sh", "-ec", "; ".join(shlex.join(map(str, command)) for command in commands)]


@functools.cache
def program(size, scratch):
    folder = folder_for(size, scratch)
    return PROGRAMS[size](folder), folder


@functools.cache
def profiled(size, scratch):
    """A folder that has PROFILE."""
    command, folder = program(size, scratch)
    measure(under("gccost", command, *CACHES, f"--gccost-out-file={PROFILE}"), folder)
    return folder


def seconds(theirs, ours, folder, repeats):
    usage = measure_all({"theirs": theirs, "ours": ours}, folder, repeats)
    return [each.seconds for each in usage.values()]


def time_report(arguments, size, scratch, repeats):
    theirs = in_turn(*([ANNOTATE, word] for word in arguments if word == PROFILE))
    return seconds(theirs, [GCCOST, *arguments], profiled(size, scratch), repeats)


def time_run(size, scratch, repeats):
    command, folder = program(size, scratch)
    callgrind = under("callgrind", command, *CACHES, "--callgrind-out-file=theirs.out")
    theirs = in_turn(callgrind, [ANNOTATE, "theirs.out"])
    return seconds(theirs, [GCCOST, "run", *CACHES, "--", *command], folder, repeats)


def time_dump(size, scratch, repeats):
    """The program reads its own CPU time, which includes the tool's, on each side of the dump."""
    folder = folder_for(f"{size} heap", scratch)
    command = [OCAMLS[0].compile(LARGE_HEAP, folder), HEAP_MEGABYTES[size]]

    def once(tool):
        dumping = under(tool, command, *CACHES, "--dump-before=*checkpoint*")
        return float(output_of(dumping, cwd=folder, env=BUILDS[0].environment))

    best = [min(once(tool) for _ in range(repeats)) for tool in ("callgrind", "gccost")]
    assert len(list(folder.glob("*.out.*.1"))) == 2 * repeats, "a tool made no dump"
    return best


def time_watch(size, scratch, repeats):
    """Both times include the program's own."""
    command, folder = program(size, scratch)
    record = ["perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "499", *command]
    theirs = in_turn(record, ["perf", "report", "--stdio"])
    return seconds(theirs, [GCCOST, "watch", "--frequency=499", "--", *command], folder, repeats)


ROWS = {
    **{
        name: (ANNOTATE.name, functools.partial(time_report, arguments))
        for name, arguments in REPORTS.items()
    },
    "run": (f"Callgrind, then {ANNOTATE.name}", time_run),
    "a dump": ("Callgrind's", time_dump),
    "watch": ("perf record, then perf report", time_watch),
}


def growth(names, scratch, repeats):
    folder, larger = profiled("large", scratch), folder_for("ten times", scratch)
    Path(larger, PROFILE).write_text(enlarged(Path(folder, PROFILE).read_text(), 10))
    commands = {name: [GCCOST, *REPORTS[name]] for name in names}
    before, after = (measure_all(commands, each, repeats) for each in (folder, larger))
    return {n: [new / old for old, new in zip(before[n], after[n], strict=True)] for n in names}


def compare(scratch, only, repeats):
    rows = {}
    for name, (peer, time) in chosen(ROWS, only).items():
        rows[name] = [peer]
        for size in PROGRAMS:
            theirs, ours = time(size, scratch, repeats)
            print(f"{name}, {size}: {ours:.3f}s against {theirs:.3f}s", flush=True)
            rows[name] += [theirs / ours, ours]
    headings = ["Peer", *(cell for size in PROGRAMS for cell in (size.capitalize(), "Seconds"))]
    print_table("Times faster than a peer, and gccost's CPU time", headings, rows)
    if reports := [name for name in rows if name in REPORTS]:
        title = "Growth, from the large profile to one of ten times the size"
        print_table(title, ["Time", "Memory"], growth(reports, scratch, repeats))
