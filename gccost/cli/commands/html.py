# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost html: the report as one page."""

import argparse

from ..errors import UserError
from . import output, reading

SUMMARY = "write the report as a web page"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Writes the report as one page that needs no network. It includes source code. "
        "Several profiles are added up."
    )
    parser.set_defaults(execute=_execute)
    reading.describe_profiles(parser)
    output.describe_output(parser, "PAGE")


def _execute(options: argparse.Namespace) -> int:
    # Imported here, since --help must work without Jinja2.
    try:
        from ..page.render import render
    except ModuleNotFoundError as error:
        raise UserError(f"{error}; on Debian, install python3-jinja2") from error

    output.write_output(options, render(reading.read_profiles(options)).encode())
    return 0
