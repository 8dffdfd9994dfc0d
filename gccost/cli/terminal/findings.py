# SPDX-License-Identifier: GPL-2.0-or-later
"""The numbered list of findings."""

from rich.text import Text

from ..findings.finding import Finding
from ..profile.model import Profile
from ..text import percent
from .layout import HEADING, WARNING, styled, wrapped

_INDENT = "   "
_TITLES = {
    "leak": "C memory leaks",
    "double-free": "C memory is freed twice",
    "root-leak": "roots are never removed",
    "stale-value": "a value is used after the collector moved it",
    "unlocked-access": "the heap is touched without the runtime",
    "naked-pointer": "a naked pointer",
    "size-overstated": "a custom block overstates its size",
    "size-hidden": "a custom block hides its size",
    "custom-churn": "short-lived custom blocks drive the collector",
    "plain-roots": "plain roots are scanned again and again",
    "boundary-copy": "a stub copies much data into the heap",
    "promotion": "objects are promoted, and then die",
    "major-allocation": "large, short-lived blocks go straight to the major heap",
    "deep-stack": "a deep stack is scanned again and again",
    "write-barrier": "stores go through the write barrier",
    "forced-minor": "minor collections are forced",
    "explicit-collection": "the program asks for collections",
    "compaction": "the runtime checks whether to compact",
}


def title_of(finding: Finding) -> str:
    return _TITLES.get(finding.kind, finding.kind)


def weight_of(finding: Finding, profile: Profile) -> str:
    if finding.severity != "cost":
        return finding.severity.capitalize()
    return f"{percent(finding.cost, profile.total['Ir'])} of the run" if finding.cost else "Memory"


def _entry(number: int, finding: Finding, profile: Profile) -> list[Text]:
    heading = f"{number}. {weight_of(finding, profile)}: {title_of(finding)} [{finding.kind}]"
    place = finding.place.located
    if finding.caller:
        place += f", called from {finding.caller.located}"
    texts = place, finding.message, f"Change: {finding.advice}"
    return [
        styled(heading, HEADING if finding.severity == "cost" else WARNING),
        *(line for text in texts for line in wrapped(styled(text), _INDENT)),
    ]


def errors_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.severity != "error")


def finding_entries(findings: list[Finding], profile: Profile) -> list[list[Text]]:
    return [_entry(n, finding, profile) for n, finding in enumerate(errors_first(findings), 1)]
