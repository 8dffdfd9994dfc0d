# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost annotate: the report on one or more profiles."""

import argparse
import json
import sys
from pathlib import Path

from ..exports import report as as_json
from ..tables.functions import ORDERS, Selection
from ..tables.sites import SITE_ORDERS
from ..terminal.layout import show
from ..terminal.report import print_report
from ..terminal.source import whole_file
from . import files
from .arguments import row_limit, share

SUMMARY = "report on profiles"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = "Reports on a profile. Several are added up."
    parser.set_defaults(execute=_execute)
    files.describe_profiles(parser)
    parser.add_argument("--json", action="store_true", help="print everything, as JSON")
    parser.add_argument(
        "--source",
        metavar="PATH",
        type=Path,
        action="append",
        help="print only this source file, with its costs; repeatable",
    )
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


def _execute(options: argparse.Namespace) -> int:
    profile = files.read_profiles(options)
    if options.json:
        print(json.dumps(as_json.report(profile)), flush=True)
        return 0
    top = options.top
    if top is None:
        top = Selection.top if options.threshold is None else 0
    if options.source:
        show([whole_file(profile, name) for name in options.source], sys.stdout)
        return 0
    selection = Selection(
        options.sort,
        options.event,
        top,
        float(options.threshold or 0),
        site_order=options.sort_sites,
    )
    print_report(profile, selection, sys.stdout)
    return 0
