# SPDX-License-Identifier: GPL-2.0-or-later
"""Chooses how to measure a running process."""

from ..errors import UserError
from .descriptions import Description
from .process import Process
from .sampler import Sampler
from .tool import Tool, vgdb_prefix

_START_UP = 2.0  # seconds in which a new process may still be a wrapper script, or loading


def _is_starting(process: Process) -> bool:
    is_young = process.age() < _START_UP
    if process.has_ended(within=0.05 if is_young else 0):
        raise process.ended_error()
    return is_young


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
        elif not (problem := sampler.look_for_collector()):
            sampler.start(is_launch=False)
            return sampler
        elif not _is_starting(process):
            raise UserError(f"process {process.pid}: {problem}")
