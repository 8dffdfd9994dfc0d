# SPDX-License-Identifier: GPL-2.0-or-later
"""The file that a command writes."""

import argparse
import errno
import os
import shutil
import sys
from pathlib import Path

from ..errors import UserError
from ..profile import callgrind

_STREAM_FOLDERS = Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")


def describe_output(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar=name,
        type=Path,
        required=True,
        help="the file to write, or - for standard output",
    )


def _is_profile(path: Path, inputs: list[Path]) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(len(callgrind.MARKER))
    return start == callgrind.MARKER or any(map(path.samefile, inputs))


def _write(path: Path, content: bytes) -> None:
    """A file is replaced whole or not at all. A stream, such as /dev/stdout, is added to."""
    if path == Path("-"):
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
        return
    if (path.exists() and not path.is_file()) or path.parent in _STREAM_FOLDERS:
        with path.open("ab") as stream:
            stream.write(content)
        return
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = path.with_name(f".gccost-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_output(options: argparse.Namespace, content: bytes) -> None:
    path = options.output
    try:
        if _is_profile(path, options.files):
            raise UserError(f"{path} is a profile; give the output another name")
        _write(path, content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
