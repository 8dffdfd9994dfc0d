# SPDX-License-Identifier: GPL-2.0-or-later
"""A finding, and the rules that give findings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..profile.holders import Container
from ..profile.ids import Cause
from ..profile.model import Profile
from ..profile.places import Place
from ..text import count, percent


class Diagnosis(NamedTuple):
    """What a rule says of one place."""

    place: Place  # what to change
    number: int | None  # of whatever the message counts
    cost: int | None  # instructions
    message: str
    advice: str
    caller: Place | None = None
    holder: Container | None = None
    weight: str | None = None  # for a heading, in place of the cost: "95 MiB of slack"
    title: str | None = None  # in place of the rule's
    saving: int | None = None  # the instructions that the advice would save, if not all the cost
    maker: Place | None = None  # the site that has the cost, where the change is in its caller
    bytes: int | None = None  # the size in `weight`


class Rule(NamedTuple):
    """A kind of finding that follows from what the tool measured."""

    kind: str
    title: str
    diagnose: Callable[[Profile], Iterable[Diagnosis]]
    gives_way_to: tuple[str, ...] = ()  # kinds that replace it where one function has both
    severity: str = "cost"
    is_leak: bool = False  # costs may only follow from it, so it comes before them
    # Kinds of earlier rules that replace it wherever they are, if they have half of its cost.
    explained_by: tuple[str, ...] = ()
    symptoms: tuple[str, ...] = ()  # kinds that it comes before, if it saves half as much as they


class Breaches(NamedTuple):
    """The errors of one kind in one function."""

    number: int
    bytes: int
    details: list[str]  # the tool's words for each way in which the rule was broken
    ids: list[str]  # of those ways
    other: Place | None = None  # the second place of the most frequent, as its kind defines

    @property
    def times(self) -> str:
        return "once" if self.number == 1 else count(self.number, "time")

    def with_other(self, sentence: str) -> str:
        """A sentence to add, in which {} is the other place. It is empty if there is none."""
        return f" {sentence.format(self.other.located)}" if self.other else ""


class FfiRule(NamedTuple):
    """The words for a kind of error, which the tool itself finds."""

    title: str
    message: Callable[[Breaches], str]
    advice: str
    advice_by_detail: Mapping[str, str] = {}  # replaces `advice` for these ids
    causes: tuple[Cause, ...] = ()  # those by which a stub that breaks it makes the collector work


@dataclass(frozen=True)
class Finding:
    kind: str
    title: str
    severity: str
    place: Place
    count: int | None
    cost: int | None
    message: str
    advice: str
    caller: Place | None
    holder: Container | None = None
    weight: str | None = None
    is_leak: bool = False
    saving: int = 0  # instructions; it only ranks findings
    symptoms: tuple[str, ...] = ()
    bytes: int | None = None  # the size of a finding about memory

    def weight_in(self, profile: Profile) -> str:
        """As in "Error" or "12.5% of the run"."""
        if self.weight:
            return self.weight
        if self.severity != "cost":
            return self.severity.capitalize()
        return f"{percent(self.cost, profile.total['Ir'])} of the run" if self.cost else "Memory"


def errors_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.severity != "error")
