# SPDX-License-Identifier: GPL-2.0-or-later
"""Follows each piece of advice, and prints what that does to native CPU time and peak memory."""

import json
import tempfile
from pathlib import Path

from measuring import measure, parser_for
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
    return measure([program, *arguments], program.parent, {"OCAMLRUNPARAM": settings})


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
    options = parser_for(__doc__, repeats=9).parse_args()
    headings = [f"{what}, {ocaml.version}" for ocaml in OCAMLS for what in ("CPU", "Memory")]
    print(f"| Kind | Change | {' | '.join(headings)} |\n|---|---|{'--:|' * len(headings)}")
    for remedy in sorted(REMEDIES, key=lambda each: each.kind):
        if options.only in remedy.name:
            cells = [cell for ocaml in OCAMLS for cell in changes(remedy, ocaml, options.repeats)]
            print(f"| `{remedy.kind}` | {remedy.change} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
