# SPDX-License-Identifier: GPL-2.0-or-later
"""The files that commands read and write."""

import argparse
import errno
import gc
import os
import shutil
from pathlib import Path

from ..errors import UserError
from ..profile import callgrind, reader, search
from ..profile.merge import merge
from ..profile.model import Profile


def describe_whole_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--whole-run", action="store_true", help="add each file's other dumps, threads and workers"
    )


def describe_profiles(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="*", type=Path, help="default: the newest run in this folder"
    )
    describe_whole_run(parser)


def describe_output(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument(
        "-o", "--output", metavar=name, type=Path, required=True, help="the file to write"
    )


def _noting_other_processes(profile: Profile) -> Profile:
    if any(process.workers >= len(profile.processes) for process in profile.processes):
        profile.notes.append("The run has other processes. To add them all up, give --whole-run.")
    return profile


def read_sum(paths: list[Path], whole_run: bool) -> Profile:
    """For a command that reports once, and ends."""
    gc.disable()  # it finds next to nothing to free, and takes 40% of a large report's time
    if not whole_run:
        return _noting_other_processes(merge([reader.read(path) for path in paths]))
    found: dict[Path, Profile] = {}
    for path in paths:
        if path not in found:
            found |= search.whole_run(path)
    return merge(list(found.values()))


def read_profiles(options: argparse.Namespace) -> Profile:
    paths = options.files or [search.newest_in(Path())]
    return read_sum(paths, options.whole_run or not options.files)


def _is_profile(path: Path, inputs: list[Path]) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(len(callgrind.MARKER))
    return start == callgrind.MARKER or any(map(path.samefile, inputs))


def _write(path: Path, content: bytes) -> None:
    """A file is replaced whole or not at all. A pipe or a device is written to."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)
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
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
