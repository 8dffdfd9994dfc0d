# SPDX-License-Identifier: GPL-2.0-or-later
"""The files that commands read and write."""

import argparse
import errno
import os
import shutil
import sys
from pathlib import Path

from ..errors import UserError
from ..profile import callgrind, reader, search
from ..profile.groups import GROUPINGS
from ..profile.merge import merge
from ..profile.model import Profile
from ..profile.packages import charge_packages
from ..profile.paths import CallPath

_STREAM_FOLDERS = Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")


def _modules(text: str) -> list[str]:
    if not (names := text.replace(",", " ").split()):
        raise argparse.ArgumentTypeError("give modules, as in Base,Lwt")
    return names


def _folder(text: str) -> Path:
    if not os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


def describe_own_code(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--library",
        metavar="MODULE,...",
        type=_modules,
        action="extend",
        default=[],
        help="charge what these modules allocate to their callers, as for installed packages",
    )
    parser.add_argument(
        "--source-root",
        metavar="DIR",
        type=_folder,
        action="append",
        default=[],
        help="where to look for source that is not found; repeatable",
    )


def describe_grouping(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--group-by",
        type=str.lower,
        choices=GROUPINGS,
        default="line",
        help="add up the rows of sites and functions; default: line",
    )


def describe_reading(parser: argparse.ArgumentParser) -> None:
    describe_own_code(parser)
    parser.add_argument(
        "--whole-run", action="store_true", help="add each file's other dumps, threads and workers"
    )


def describe_profiles(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="*", type=Path, help="default: the newest run in this folder"
    )
    describe_reading(parser)


def describe_output(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar=name,
        type=Path,
        required=True,
        help="the file to write, or - for standard output",
    )


def _noting_other_processes(profile: Profile) -> Profile:
    if any(process.workers >= len(profile.processes) for process in profile.processes):
        profile.notes.append("The run has other processes. To add them all up, give --whole-run.")
    return profile


def with_own_code(profile: Profile, options: argparse.Namespace) -> Profile:
    profile.source_roots = options.source_root
    return charge_packages(profile, options.library)


def _sum_of(paths: list[Path], whole_run: bool) -> Profile:
    if not whole_run:
        return _noting_other_processes(merge([reader.read(path) for path in paths]))
    found: dict[Path, Profile] = {}
    for path in paths:
        if path not in found:
            found |= search.whole_run(path)
    return merge(list(found.values()))


def read_sum(paths: list[Path], whole_run: bool, options: argparse.Namespace) -> Profile:
    return with_own_code(_sum_of(paths, whole_run), options)


def paths_in(profile: Profile) -> list[CallPath]:
    if not profile.heap:
        raise UserError(
            profile.with_notes("there are no call paths, since sites were not measured")
        )
    if profile.heap.paths is None:
        raise UserError("there are no call paths in a profile from gccost 0.1.0; make it again")
    return profile.heap.paths


def read_profiles(options: argparse.Namespace) -> Profile:
    paths = options.files or [search.newest_in(Path())]
    return read_sum(paths, options.whole_run or not options.files, options)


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
