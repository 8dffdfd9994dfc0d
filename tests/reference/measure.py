# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures the collector's share in packaged programs; rewrites the reference and its table."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from reference import cpu_time
from reference.workloads import WORKLOADS
from toolchains import BUILDS, ROOT, output_of

REFERENCE = ROOT / "gccost/cli/findings/ocaml/reference.json"
PAGE = ROOT / "docs/workloads.md"
TABLES = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end -->)", re.DOTALL)
# Some commands only start the real program. What runs through a shell is not OCaml: as, cpp.
TOOL = ["--tool=gccost", "--cache-sim=no", "--trace-children=yes", "--trace-children-skip=*/sh"]


def prepare(workload, scratch):
    """Returns a command, a new folder, and an environment without the user's settings."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
    return [workload.program, *workload.prepare(folder)], folder, environment


def profile(workload, scratch):
    """Returns the profile of the busiest process, and its report."""
    command, folder, environment = prepare(workload, scratch)
    output_of(
        [BUILDS[0].valgrind, *TOOL, "--gccost-out-file=profile.%p", *command],
        cwd=folder,
        env=environment | {"VALGRIND_LIB": str(BUILDS[0].tools)},
        stdin=subprocess.DEVNULL,
    )
    reports = {
        file: json.loads(output_of([BUILDS[0].gccost, "annotate", "--json", file]))
        for file in folder.glob("profile.*")
    }
    return max(reports.items(), key=lambda entry: entry[1]["total"]["Ir"])


def measure(workload, scratch, options):
    file, report = profile(workload, scratch)
    assert report["runtime"], f"gccost found no OCaml runtime in {workload.program}"
    version, instructions = report["runtime"]["version"], report["total"]["Ir"]
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, options.keep / f"{version}-{workload.name}.out")
    weights = cpu_time.Weights(report["functions"])
    cpu_shares = [
        cpu_time.gc_share(cpu_time.sample(*prepare(workload, scratch)), weights)
        for _ in range(options.repeats)
    ]
    gc_share = report["gc"]["Ir"] / instructions
    print(
        f"{workload.name:17} OCaml {version:5} {instructions / 1e9:5.2f}G  GC {gc_share:5.1%}"
        f"  of CPU time {min(cpu_shares):5.1%} to {max(cpu_shares):5.1%}",
        flush=True,
    )
    return {
        "name": workload.name,
        "program": workload.program,
        "ocaml": version,
        "instructions": instructions,
        "gc_share": round(gc_share, 3),
        "cpu_share": round(median(cpu_shares), 3),
    }


def merge(stored, measured):
    """A stored row stays until its workload is removed, or is measured on the same version."""
    names = {workload.name for workload in WORKLOADS}
    rows = {(row["ocaml"], row["name"]): row for row in stored + measured if row["name"] in names}
    return [rows[key] for key in sorted(rows)]


def table(major, rows):
    tasks = {workload.name: workload.task for workload in WORKLOADS}
    programs = {row["program"] for row in rows}
    lines = [
        f"## OCaml {major}\n",
        f"{len(rows)} workloads of {len(programs)} programs.\n",
        "| Program | Task | OCaml | Instructions | GC, of instructions | GC, of CPU time |",
        "|---|---|---|--:|--:|--:|",
    ]
    lines += [
        f"| {row['program']} | {tasks[row['name']]} | {row['ocaml']} "
        f"| {row['instructions'] / 1e9:.1f}G | {row['gc_share']:.0%} | {row['cpu_share']:.0%} |"
        for row in sorted(rows, key=lambda row: row["gc_share"])
    ]
    gc_share, cpu_share = (median(row[key] for row in rows) for key in ("gc_share", "cpu_share"))
    lines.append(f"| **Median** | | | | **{gc_share:.0%}** | **{cpu_share:.0%}** |")
    return "\n".join(lines) + "\n\n"


def tables(rows):
    by_major = {}
    for row in rows:
        by_major.setdefault(row["ocaml"].partition(".")[0], []).append(row)
    return "\n" + "".join(table(major, group) for major, group in by_major.items())


def stored_rows():
    return json.loads(REFERENCE.read_text())["workloads"]


def store(measured):
    rows = merge(stored_rows(), measured)
    lines = ",\n".join(f"  {json.dumps(row)}" for row in rows)
    REFERENCE.write_text(f'{{"workloads": [\n{lines}\n]}}\n')
    PAGE.write_text(TABLES.sub(lambda _: tables(rows), PAGE.read_text()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="native runs of each workload")
    parser.add_argument("--only", default="", help="the workloads whose names contain this")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save the profiles there")
    options = parser.parse_args()
    chosen = [workload for workload in WORKLOADS if options.only in workload.name]
    if not chosen:
        parser.error(f"no workload's name contains {options.only!r}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not shutil.which("perf"):
        sys.exit("perf is not installed")
    for workload in chosen:
        if shutil.which(workload.program):
            with tempfile.TemporaryDirectory() as scratch:
                store([measure(workload, scratch, options)])
        else:
            print(f"{workload.name:17} skipped: {workload.program} is not installed", flush=True)


if __name__ == "__main__":
    main()
