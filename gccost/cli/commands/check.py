# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost check: the gate for continuous integration."""

import argparse
import sys
from pathlib import Path

from ..comparison import limits
from ..comparison.limits import Judgement, Outcome
from ..errors import UserError
from ..profile import gaps, reader, search
from ..terminal.layout import WARNING, show, styled
from . import reading
from .arguments import byte_limit, increase, share

SUMMARY = "fail if a profile is past a limit, or has an error"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Exits with 1 if the profile is past a limit or has a finding that is an error, and with "
        "2 if a limit cannot be judged, a check was not made, or the program crashed."
    )
    parser.set_defaults(execute=_execute)
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="default: the newest run in this folder"
    )
    reading.describe_reading(parser)
    parser.add_argument(
        "--max-gc-share",
        metavar="PERCENT",
        type=share,
        help="the largest share of the instructions that the GC may run",
    )
    parser.add_argument(
        "--max-live",
        metavar="SIZE",
        type=byte_limit,
        help="the highest peak of live data, with the C memory that it owns, such as 500M",
    )
    parser.add_argument("--baseline", metavar="OLD", type=Path, help="the profile to compare with")
    parser.add_argument(
        "--max-increase",
        metavar="PERCENT",
        type=increase,
        help="how far all instructions, the GC's, and the peak of live data may each rise",
    )


def _execute(options: argparse.Namespace) -> int:
    if (options.baseline is None) != (options.max_increase is None):
        raise UserError("--baseline and --max-increase need each other")
    path = options.file or search.newest_in(Path())
    whole_run = options.whole_run or not options.file
    profile = reading.read_sum([path], whole_run, options)
    if not options.file and any(process.has_successor for process in profile.processes):
        raise UserError(f"the program that {path} led to has left no profile here")
    judgements = list(limits.soundness(profile))
    if options.max_gc_share is not None:
        judgements.append(limits.gc_share(profile, options.max_gc_share))
    if options.max_live is not None:
        judgements.append(limits.live_data(profile, options.max_live))
    if options.baseline:
        baseline = reading.read_sum([options.baseline], whole_run, options)
        runs = {process.run for process in baseline.processes}
        is_baseline = path.samefile(options.baseline) or reader.run_of(path) in runs
        if not options.file and is_baseline:
            raise UserError("the newest profile here is the baseline; name the FILE to check")
        judgements += limits.increases(baseline, profile, options.max_increase)
    judgements += limits.errors(profile)

    notes = gaps.other_notes(profile)
    if not options.file:
        notes.insert(0, f"The newest run here is that of {profile.commands[0]}, in {path}.")
    has_failed = any(outcome is Outcome.FAILED for outcome, _ in judgements)
    unknown = [reason for outcome, reason in judgements if outcome is Outcome.UNKNOWN]
    if unknown and not has_failed:
        raise UserError(" ".join([f"cannot judge {'; '.join(unknown)}.", *notes]))
    judgements += (Judgement(Outcome.SKIPPED, note) for note in notes)
    lines = [
        styled(f"{outcome.value:4}  {reason}", WARNING if outcome is Outcome.FAILED else "")
        for outcome, reason in judgements
    ]
    show([lines], sys.stdout)
    return 1 if has_failed else 0
