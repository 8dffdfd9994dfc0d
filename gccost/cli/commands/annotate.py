# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost annotate: the report on one or more profiles."""

import argparse
import sys
from pathlib import Path

from ..errors import UserError
from ..exports import report as as_json
from ..exports.json_text import print_json
from ..profile.analyses.paths import paths_as_json
from ..profile.model import Profile
from ..tables.callers import function_named, through
from ..tables.functions import ORDERS, Selection
from ..tables.sites import SITE_ORDERS
from ..terminal.callers import caller_lines
from ..terminal.layout import show
from ..terminal.report import print_report
from ..terminal.source import whole_file
from . import reading
from .arguments import row_limit, share

SUMMARY = "report on profiles"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = "Reports on a profile. Several are added up."
    parser.set_defaults(execute=_execute)
    reading.describe_profiles(parser)
    parser.add_argument("--json", action="store_true", help="print everything, as JSON")
    parser.add_argument(
        "--source",
        metavar="PATH",
        type=Path,
        action="append",
        help="print only this source file, with its costs; repeatable",
    )
    parser.add_argument(
        "--callers",
        metavar="FUNCTION",
        help="print only the paths that lead to this function, with their shares of what it causes",
    )
    reading.describe_grouping(parser)
    flat = parser.add_argument_group("the tables")
    flat.add_argument(
        "--sort",
        type=str.lower,
        choices=ORDERS,
        default=Selection.sort,
        help="the functions' order; default: self",
    )
    flat.add_argument(
        "--sort-sites",
        type=str.lower,
        choices=SITE_ORDERS,
        default=Selection.site_order,
        help="the sites' order; default: caused",
    )
    flat.add_argument(
        "--event", default=Selection.event, help="the cost to show, such as D1mr; default: Ir"
    )
    flat.add_argument(
        "--top",
        metavar="N",
        type=row_limit,
        help=f"show N rows, or 'all'; default: {Selection.top}, or all with --threshold",
    )
    flat.add_argument(
        "--threshold", metavar="PERCENT", type=share, help="hide rows below this share"
    )


def _print_callers(profile: Profile, options: argparse.Namespace, selection: Selection) -> None:
    paths = reading.paths_in(profile)
    function = function_named(options.callers, profile, paths)
    start = through(function, paths)
    if options.json:
        leading = paths_as_json([path for path, _ in start])
        print_json({"function": function, "paths": leading}, sys.stdout)
    else:
        show([caller_lines(profile, function, start, selection)], sys.stdout)


def _execute(options: argparse.Namespace) -> int:
    if options.callers is not None and options.source:
        raise UserError("give either --callers or --source")
    if options.callers is not None and (options.event, options.group_by) != ("Ir", "line"):
        raise UserError("--callers takes neither --event nor --group-by")
    profile = reading.read_profiles(options)
    top = options.top
    if top is None:
        top = Selection.top if options.threshold is None else 0
    threshold = float(options.threshold or 0)
    selection = Selection(
        options.sort, options.event, top, threshold, options.group_by, options.sort_sites
    )
    if options.callers is not None:
        _print_callers(profile, options, selection)
    elif options.json:
        print_json(as_json.report(profile, options.group_by), sys.stdout)
    elif options.source:
        show([whole_file(profile, name) for name in options.source], sys.stdout)
    else:
        print_report(profile, selection, sys.stdout)
    return 0
