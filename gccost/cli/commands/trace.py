# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost trace: the collections on a timeline, for Perfetto."""

import argparse
import json

from ..errors import UserError
from ..exports.trace import trace
from . import output, reading

SUMMARY = "write the collections on a timeline, for Perfetto"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Writes each collection and slice in the JSON trace format that Perfetto opens. "
        "The clock is instructions, shown as microseconds."
    )
    parser.set_defaults(execute=_execute)
    reading.describe_profiles(parser)
    output.describe_output(parser, "TRACE")


def _execute(options: argparse.Namespace) -> int:
    profile = reading.read_profiles(options)
    if not profile.roles:
        raise UserError(profile.with_notes(f"there is no timeline, since {profile.why_no_roles}"))
    if not profile.timeline:
        raise UserError(
            "there is no timeline in this profile; make it again, or for one thread's file, "
            "give --whole-run"
        )
    output.write_output(options, json.dumps(trace(profile.timeline, profile.commands[0])).encode())
    return 0
