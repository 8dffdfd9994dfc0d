# SPDX-License-Identifier: GPL-2.0-or-later
"""The role of a sample, from its stack. As in the tool, the innermost rule that applies wins."""

from collections import Counter
from typing import NamedTuple

from .address_space import Frame
from .descriptions import MAJOR_PHASES, Rule

GENERATIONS = {"minor": "minor", "major": "major"} | dict.fromkeys(MAJOR_PHASES, "major")
EITHER = "minor or major"


class Role(NamedTuple):
    name: str
    is_collector: bool = False
    generation: str | None = None  # minor or major, which `roots` does not say by itself


PROGRAM = Role("program")
_DECISIVE = "phase", "resume"  # whatever is further out


def _apply(rule: Rule, outer: Role) -> Role:
    if rule.kind == "phase" or (rule.kind == "inner" and outer.is_collector):
        inherited = outer.generation or (EITHER if rule.hides_callers else None)
        return Role(rule.role, True, GENERATIONS.get(rule.role, inherited))
    if rule.kind == "resume" or (rule.kind == "part" and not outer.is_collector):
        return Role(rule.role)
    return outer


class Classifier:
    def __init__(self) -> None:
        # What a thread runs for its own request, the other threads run for the same purpose.
        self._requested: dict[int, Rule] = {}  # by address
        self._recursions: dict[int, Role | None] = {}  # by the call's address; None if it varies

    def role_of(self, frames: list[Frame]) -> Role | None:
        """None if the stack cannot tell."""
        outermost = frames[-1]
        # The copy of the stack may end in the middle of a recursion, and hide a collector further
        # out. That call then has the role that it had when last seen on a shallower stack.
        calls = Counter(frame.address for frame in frames)
        is_cut_short = outermost.step is not None and calls[outermost.address] > 1
        known = self._recursions.get(outermost.address) if is_cut_short else PROGRAM
        role, is_requested = known or PROGRAM, False
        is_sure = known is not None and not outermost.is_unreadable
        for frame in reversed(frames):
            address, called = frame.address, frame.called
            if is_requested and frame.collector and role.generation:
                self._requested[address] = Rule("phase", role.name)
            if applies := frame.rule or self._requested.get(address):
                role = _apply(applies, role)
            is_sure |= any(each.kind in _DECISIVE for each in (applies, called) if each)
            if is_sure and calls[address] > 1:
                before = self._recursions.get(address, role)
                agrees = before and before.is_collector == role.is_collector
                self._recursions[address] = role if agrees else None
            if called:
                role = _apply(called, role)
            is_requested = called is not None and called.kind == "request"
        return role if is_sure or role != PROGRAM else None
