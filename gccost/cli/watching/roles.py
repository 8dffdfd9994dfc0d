# SPDX-License-Identifier: GPL-2.0-or-later
"""The role of a sample, from its stack. As in the tool, the innermost rule that applies wins."""

from typing import NamedTuple

from .address_space import Frame
from .descriptions import MAJOR_PHASES, Rule

GENERATIONS = {"minor": "minor", "major": "major"} | dict.fromkeys(MAJOR_PHASES, "major")


class Role(NamedTuple):
    name: str
    is_collector: bool = False
    generation: str | None = None  # minor or major, which `roots` does not say by itself


PROGRAM = Role("program")


def _apply(rule: Rule, outer: Role) -> Role:
    if rule.kind == "phase" or (rule.kind == "inner" and outer.is_collector):
        return Role(rule.role, True, GENERATIONS.get(rule.role, outer.generation))
    if rule.kind == "resume" or (rule.kind == "part" and not outer.is_collector):
        return Role(rule.role)
    return outer


class Classifier:
    def __init__(self) -> None:
        # What a thread runs for its own request, the other threads run for the same purpose.
        self._requested: dict[int, Rule] = {}  # by address

    def role_of(self, frames: list[Frame]) -> Role:
        role, is_requested = PROGRAM, False
        for address, _, collector, rule, called in reversed(frames):
            if is_requested and collector and role.generation:
                self._requested[address] = Rule("phase", role.name)
            if applies := rule or self._requested.get(address):
                role = _apply(applies, role)
            if called:
                role = _apply(called, role)
            is_requested = called is not None and called.kind == "request"
        return role
