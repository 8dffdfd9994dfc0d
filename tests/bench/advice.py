# SPDX-License-Identifier: GPL-2.0-or-later
"""Follows each piece of advice, and prints what that does to native CPU time and peak memory."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from remedies import REMEDIES
from toolchains import BUILDS, OCAMLS, output_of


def environment(settings):
    return BUILDS[0].environment | {"OCAMLRUNPARAM": settings}


def advice_for(remedy, program):
    path = program.with_name("profile")
    tool = [BUILDS[0].valgrind, "--tool=gccost", "--cache-sim=no", f"--gccost-out-file={path}"]
    output_of([*tool, program, *remedy.before], env=environment(remedy.settings))
    report = json.loads(output_of([BUILDS[0].gccost, "annotate", "--json", path]))
    return remedy.finding_in(report)["advice"]


def run(program, arguments, settings):
    """CPU seconds and peak KiB. A child of Python's inherits its peak, so GNU time runs it."""
    command = ["/usr/bin/time", "--format=%M", program, *arguments]
    with subprocess.Popen(
        command, env=environment(settings), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        said = process.stderr.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, said
    return usage.ru_utime + usage.ru_stime, int(said.split()[-1])


def changes(remedy, ocaml, repeats):
    if not remedy.applies_to(ocaml):
        return ["", ""]
    with tempfile.TemporaryDirectory() as folder:
        program = remedy.compile(ocaml, Path(folder))
        ways = (remedy.before, remedy.settings), remedy.followed(advice_for(remedy, program))
        pairs = [[run(program, *way) for way in ways] for _ in range(repeats)]
    before, after = (min(runs) for runs in zip(*pairs, strict=True))
    return [f"{round(100 * (new / old - 1)):+}%" for old, new in zip(before, after, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--repeats", type=int, default=9, help="runs of each, of which the best counts"
    )
    parser.add_argument("--only", default="", help="the cases whose names contain this")
    options = parser.parse_args()
    headings = [f"{what}, {ocaml.version}" for ocaml in OCAMLS for what in ("CPU", "Memory")]
    print(f"| Kind | Change | {' | '.join(headings)} |\n|---|---|{'--:|' * len(headings)}")
    for remedy in sorted(REMEDIES, key=lambda each: each.kind):
        if options.only in remedy.name:
            cells = [cell for ocaml in OCAMLS for cell in changes(remedy, ocaml, options.repeats)]
            print(f"| `{remedy.kind}` | {remedy.change} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
