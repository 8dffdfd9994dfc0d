# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost export: the call paths, for other viewers."""

import argparse

from ..errors import UserError
from ..exports.folded import folded
from ..exports.pprof import pprof
from ..profile.paths import METRICS
from . import output, reading

SUMMARY = "write the call paths for pprof, or as folded stacks"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Writes the call paths for 'go tool pprof', or as the folded stacks that speedscope and "
        "flamegraph.pl read. Several profiles are added up."
    )
    parser.set_defaults(execute=_execute)
    reading.describe_profiles(parser)
    output.describe_output(parser, "OUT")
    parser.add_argument(
        "--format", type=str.lower, choices=("pprof", "folded"), required=True, help="of OUT"
    )
    parser.add_argument(
        "--metric",
        type=str.lower,
        choices=METRICS,
        default="caused",
        help="the one that folded stacks hold, or that pprof shows first; default: caused",
    )


def _execute(options: argparse.Namespace) -> int:
    profile = reading.read_profiles(options)
    paths = reading.paths_in(profile)
    if METRICS[options.metric].total(paths) is None:
        raise UserError(profile.with_notes("live data was not measured"))
    write = pprof if options.format == "pprof" else folded
    output.write_output(options, write(profile, paths, options.metric))
    return 0
