# SPDX-License-Identifier: GPL-2.0-or-later
"""The profiles that a command reads, and the options that say how."""

import argparse
import os
from pathlib import Path

from ..errors import UserError
from ..profile import reader, search
from ..profile.groups import GROUPINGS
from ..profile.merge import merge
from ..profile.model import Profile
from ..profile.packages import charge_packages
from ..profile.paths import CallPath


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
        raise UserError(
            "there are no call paths in a profile from the first release; make it again"
        )
    return profile.heap.paths


def read_profiles(options: argparse.Namespace) -> Profile:
    paths = options.files or [search.newest_in(Path())]
    return read_sum(paths, options.whole_run or not options.files, options)
