# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs gccost beside Valgrind's own tools, and prints ratios of CPU time and peak memory."""

import argparse
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from enlarge import enlarged
from toolchains import BUILDS, OCAMLS, output_of

CACHES = "--cache-sim=yes --I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64"
TOOLS = {
    "none": "--tool=none",
    "callgrind": "--tool=callgrind --cache-sim=no",
    "gccost": "--tool=gccost --cache-sim=no --alloc-sites=no --ffi-audit=no",
    "cachegrind+cache": f"--tool=cachegrind {CACHES}",
    "callgrind+cache": f"--tool=callgrind {CACHES}",
    "gccost+sites": "--tool=gccost --cache-sim=no --ffi-audit=no",
    "gccost+cache": f"--tool=gccost {CACHES} --alloc-sites=no --ffi-audit=no",
    "gccost+cache+sites": f"--tool=gccost {CACHES} --ffi-audit=no",
    "gccost+all": f"--tool=gccost {CACHES}",
}
PARTS = "gccost+cache", "gccost+cache+sites", "gccost+all"
TIME_RATIOS = {
    "Times faster than Valgrind's tools": [
        ("callgrind", "gccost"),
        ("callgrind", "gccost+sites"),
        ("callgrind+cache", "gccost+cache"),
        ("callgrind+cache", "gccost+cache+sites"),
        ("callgrind+cache", "gccost+all"),
        ("cachegrind+cache", "gccost+all"),
    ],
    "What each part adds to the CPU time": [
        ("gccost", "none"),
        ("gccost+sites", "gccost"),
        ("gccost+cache+sites", "gccost+cache"),
        ("gccost+all", "gccost+cache+sites"),
    ],
}


@dataclass
class Usage:
    seconds: float
    megabytes: float


def measure(command, folder):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, cwd=folder, env=BUILDS[0].environment, **quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, f"{command} failed"
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_all(commands, folder, repeats):
    """Takes turns, and keeps each command's least, since noise only ever adds."""
    rounds = [{name: measure(c, folder) for name, c in commands.items()} for _ in range(repeats)]
    return {
        name: min((each[name] for each in rounds), key=lambda u: u.seconds) for name in commands
    }


def under(tool, command):
    return [BUILDS[0].valgrind, *TOOLS[tool].split(), *command]


def compiler_workload(scratch):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    library = Path(output_of(["ocamlopt", "-where"]).strip())
    shutil.copy(library / "camlinternalFormat.ml", folder)
    return f"ocamlopt {OCAMLS[0].version}", ["ocamlopt.opt", "-c", "camlinternalFormat.ml"], folder


def workloads(scratch):
    """Yields each name, command and folder."""
    programs = {
        "maps": ("maps.ml", "400000"),
        "trees": ("trees.ml",),
        "c_calls": ("c_calls", "2000000"),
    }
    for ocaml in OCAMLS:
        for name, (source, *arguments) in programs.items():
            folder = Path(tempfile.mkdtemp(dir=scratch))
            program = ocaml.compile(f"ocaml/{source}", folder)
            yield f"{name} {ocaml.version}", [program, *arguments], folder
    yield compiler_workload(scratch)


def print_table(title, headings, rows):
    print(f"\n{title}\n")
    cells = [["", *headings], ["---"] * (len(headings) + 1)]
    cells += [[name, *(f"{value:.2f}" for value in values)] for name, values in rows.items()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |", flush=True)


def print_times(results, tools):
    for title, all_ratios in TIME_RATIOS.items():
        ratios = [pair for pair in all_ratios if set(pair) <= set(tools)]
        if not ratios:
            continue
        times = {
            name: [usage[a].seconds / usage[b].seconds for a, b in ratios]
            for name, usage in results.items()
        }
        times["geometric mean"] = list(map(geometric_mean, zip(*times.values(), strict=True)))
        print_table(title, [f"{a} / {b}" for a, b in ratios], times)


def print_memory(results):
    pairs = [("gccost+sites", "callgrind"), ("gccost+all", "callgrind+cache")]
    headings, memory = [], {name: [] for name in results}
    for ours, theirs in pairs:
        headings += [f"{ours} / {theirs}", "the same, allowing for the program's own"]
        for name, usage in results.items():
            peer = usage[theirs].megabytes
            allowed = peer + usage["native"].megabytes
            memory[name] += [usage[ours].megabytes / peer, usage[ours].megabytes / allowed]
    print_table("Ratios of peak memory", headings, memory)


def print_growth(scratch, repeats):
    """Each round of c_calls hands over one C object, which dies or is kept."""
    rows = {}
    for ocaml in OCAMLS:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        program = ocaml.compile("ocaml/c_calls", folder)
        for fate, rounds in ([], (10**6, 10**7)), (["keep"], (10**5, 10**6)):
            runs = {n: [program, str(n), *fate] for n in rounds}
            peers = {
                "memcheck": [BUILDS[0].valgrind, "--leak-check=full", *runs[10**6]],
                "gccost": under("gccost+all", runs[10**6]),
            }
            memcheck, ours = measure_all(peers, folder, max(repeats, 3)).values()
            short, long = (
                ours if n == 10**6 else measure(under("gccost+all", runs[n]), folder)
                for n in rounds
            )
            rows[" ".join(["c_calls", *fate, ocaml.version])] = [
                memcheck.seconds / ours.seconds,
                long.seconds / short.seconds,
                long.megabytes / short.megabytes,
            ]
    headings = ["memcheck / gccost+all, at a million", "time, at ten times as many", "memory"]
    print_table("Many C objects", headings, rows)


def print_report_speed(scratch, repeats):
    name, command, folder = compiler_workload(scratch)
    options = ["--gccost-out-file=p.out", *command]
    measure(under("gccost+all", options), folder)
    (folder / "ten.out").write_text(enlarged((folder / "p.out").read_text(), 10))
    reports = {
        "annotate": lambda path: ["annotate", path],
        "html": lambda path: ["html", path, "-o", "page.html"],
        "export": lambda path: ["export", "--format=pprof", path, "-o", "pprof.gz"],
        "diff": lambda path: ["diff", path, path],
    }
    commands = {"theirs": [BUILDS[0].valgrind.with_name("callgrind_annotate"), "p.out"]}
    for report, arguments in reports.items():
        commands |= {(report, p): [BUILDS[0].gccost, *arguments(p)] for p in ("p.out", "ten.out")}
    seconds = {key: u.seconds for key, u in measure_all(commands, folder, repeats).items()}
    ratios = [seconds["theirs"] / seconds["annotate", "p.out"]]
    ratios += [seconds[report, "ten.out"] / seconds[report, "p.out"] for report in reports]
    headings = ["callgrind_annotate / annotate", *(f"{r}, at ten times the size" for r in reports)]
    print_table("The report", headings, {name: ratios})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1, help="runs of each command")
    parser.add_argument("--only", default="", help="the workloads whose names contain this")
    parser.add_argument("--parts", action="store_true", help="only what sites and the audit add")
    options = parser.parse_args()
    tools = PARTS if options.parts else TOOLS
    with tempfile.TemporaryDirectory() as scratch:
        results = {}
        for name, command, folder in workloads(scratch):
            if options.only in name:
                commands = {"native": command} | {tool: under(tool, command) for tool in tools}
                usage = measure_all(commands, folder, options.repeats)
                print(
                    name, *(f"{t} {u.seconds:.1f}s" for t, u in usage.items()), sep="  ", flush=True
                )
                results[name] = usage
        if not results:
            parser.error(f"no workload's name contains {options.only!r}")
        print_times(results, tools)
        if not options.parts:
            print_memory(results)
            print_growth(scratch, options.repeats)
            print_report_speed(scratch, options.repeats)


if __name__ == "__main__":
    main()
