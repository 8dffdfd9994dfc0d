# SPDX-License-Identifier: GPL-2.0-or-later
"""The numbered list of findings."""

from pathlib import PurePath
from textwrap import wrap

from rich.text import Text

from ..findings.finding import Finding
from ..profile.ids import SiteId
from ..profile.model import Profile
from ..text import percent
from .layout import HEADING, WARNING, styled

_WIDTH = 100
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
}


def _located(place: SiteId) -> str:
    where = PurePath(place.file or "").name + (f":{place.line}" if place.line else "")
    return f"{place.function} ({where})" if where else place.function


def _indented(text: str) -> list[Text]:
    lines = wrap(text, _WIDTH - len(_INDENT), break_long_words=False, break_on_hyphens=False)
    return [styled(_INDENT + line) for line in lines]


def _entry(number: int, finding: Finding, profile: Profile) -> list[Text]:
    is_cost = finding.severity == "cost"
    weight = finding.severity.capitalize()
    if is_cost:
        share = finding.cost and percent(finding.cost, profile.total["Ir"])
        weight = f"{share} of the run" if share else "Memory"
    title = _TITLES.get(finding.kind, finding.kind)
    place = _located(finding.place)
    if finding.caller:
        place += f", called from {_located(finding.caller)}"
    return [
        styled(f"{number}. {weight}: {title} [{finding.kind}]", HEADING if is_cost else WARNING),
        styled(_INDENT + place),
        *_indented(finding.message),
        *_indented(f"Change: {finding.advice}"),
    ]


def finding_entries(findings: list[Finding], profile: Profile) -> list[list[Text]]:
    """Errors come first."""
    ordered = sorted(findings, key=lambda finding: finding.severity != "error")
    return [_entry(number, finding, profile) for number, finding in enumerate(ordered, 1)]
