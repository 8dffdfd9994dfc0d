# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost diff: what changed between two profiles."""

import argparse
import sys
from pathlib import Path

from ..comparison.changes import compare
from ..exports import diff as diff_json
from ..exports.json_text import print_json
from ..terminal.diff import print_comparison
from . import reading
from .arguments import row_limit

SUMMARY = "compare two profiles"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Compares two profiles by phase, finding, holder, site and function, with the largest "
        "change first. They may come from different builds."
    )
    parser.set_defaults(execute=_execute)
    parser.add_argument("old", metavar="OLD", type=Path, help="the profile before the change")
    parser.add_argument("new", metavar="NEW", type=Path, help="the profile after it")
    reading.describe_reading(parser)
    reading.describe_grouping(parser)
    parser.add_argument("--json", action="store_true", help="print everything, as JSON")
    parser.add_argument(
        "--top",
        metavar="N",
        type=row_limit,
        default=10,
        help="show N holders, sites and functions, or 'all'; default: %(default)s",
    )


def _execute(options: argparse.Namespace) -> int:
    old, new = (
        reading.read_sum([p], options.whole_run, options) for p in (options.old, options.new)
    )
    comparison = compare(old, new, options.group_by)
    if options.json:
        print_json(diff_json.report(comparison), sys.stdout)
    else:
        print_comparison(comparison, options.top, sys.stdout)
    return 0
