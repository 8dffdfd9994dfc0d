# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost html: the report as one page."""

import argparse
import errno
import os
import shutil
from pathlib import Path

from ..errors import UserError
from ..profile import callgrind, reader
from ..profile.merge import merge
from .arguments import profiles

SUMMARY = "write the report as a web page"


def describe(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Writes the report as one page that needs no network. It includes source code. "
        "Several profiles are added up."
    )
    parser.set_defaults(execute=_execute)
    parser.add_argument(
        "files", metavar="FILE", nargs="*", type=Path, help="default: the newest in this folder"
    )
    parser.add_argument(
        "-o", "--output", metavar="PAGE", type=Path, required=True, help="the file to write"
    )


def _is_profile(page: Path, inputs: list[Path]) -> bool:
    if not page.is_file():
        return False
    with page.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(len(callgrind.MARKER))
    return start == callgrind.MARKER or any(map(page.samefile, inputs))


def _write(page: Path, content: bytes) -> None:
    """A file is replaced whole or not at all. A pipe or a device is written to."""
    if page.exists() and not page.is_file():
        page.write_bytes(content)
        return
    page = Path(os.path.realpath(page))
    if page.exists() and not os.access(page, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = page.with_name(f".gccost-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            if page.exists():
                shutil.copymode(page, draft)
            file.write(content)
        draft.replace(page)
    finally:
        draft.unlink(missing_ok=True)


def _execute(options: argparse.Namespace) -> int:
    # Imported here, since loading Jinja2 would delay every other command.
    try:
        from ..page.render import render
    except ModuleNotFoundError as error:
        raise UserError(f"{error}; on Debian, install python3-jinja2") from error

    inputs, page = options.files or [reader.newest_in(Path())], options.output
    content = render(merge(profiles(inputs))).encode()
    try:
        if _is_profile(page, inputs):
            raise UserError(f"{page} is a profile; give the page another name")
        _write(page, content)
    except OSError as error:
        raise UserError(f"cannot write {page}: {error.strerror}") from error
    return 0
