# SPDX-License-Identifier: GPL-2.0-or-later
"""Chooses how to measure a running process."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from ..errors import UserError
from .descriptions import Description
from .process import Process
from .sampler import Sampler
from .tool import Tool, vgdb_prefix

_START_UP = 2.0  # seconds in which a new process may still be a wrapper script, or loading
_GLANCE = 0.05  # seconds between looks at one


def _is_starting(process: Process) -> bool:
    is_young = process.age() < _START_UP
    if process.has_ended(within=_GLANCE if is_young else 0):
        raise process.ended_error()
    return is_young


def _is_gccost_run(process: Process) -> bool:
    words = process.command()[:4]  # Python, its flags, and ours
    return any(Path(word).name == "gccost" and then == "run" for word, then in pairwise(words))


def _program_of(run: Process) -> Process:
    """`gccost run` checks its options in one child, and then runs the program in another."""
    while not run.has_ended(within=_GLANCE):
        for pid in run.children():
            with suppress(UserError):
                child = Process(pid)
                if any(word.startswith("--gccost-list-file=") for word in child.command()):
                    return child
    raise run.ended_error()


def attach(
    process: Process, descriptions: list[Description], frequency: int, valgrind: str
) -> Sampler | Tool:
    sampler = Sampler(process, descriptions, frequency)
    while True:
        tool = process.valgrind_tool()
        if tool == "gccost":
            if vgdb_prefix(process) or not _is_starting(process):
                return Tool(process, valgrind)
        elif tool:
            raise UserError(
                f"process {process.pid} runs under Valgrind's {tool}, which hides its collector; "
                "run it natively, or under --tool=gccost"
            )
        elif _is_gccost_run(process):
            return attach(_program_of(process), descriptions, frequency, valgrind)
        elif not (problem := sampler.look_for_collector()):
            sampler.start(is_launch=False)
            return sampler
        elif not _is_starting(process):
            if children := process.children():
                problem = (
                    f"{problem.rstrip('.')}. If it is a wrapper, watch its child, {children[0]}"
                )
            raise UserError(f"process {process.pid}: {problem}")
