# SPDX-License-Identifier: GPL-2.0-or-later
"""The numbered list of findings."""

from rich.text import Text

from ..findings.finding import Finding, errors_first
from ..profile.model import Profile
from .layout import HEADING, WARNING, styled, wrapped

_INDENT = "   "


def _entry(number: int, finding: Finding, profile: Profile) -> list[Text]:
    heading = f"{number}. {finding.weight_in(profile)}: {finding.title} [{finding.kind}]"
    place = finding.place.located
    if finding.caller:
        place += f", called from {finding.caller.located}"
    texts = place, finding.message, f"Change: {finding.advice}"
    return [
        styled(heading, HEADING if finding.severity == "cost" else WARNING),
        *(line for text in texts for line in wrapped(styled(text), _INDENT)),
    ]


def finding_entries(findings: list[Finding], profile: Profile) -> list[list[Text]]:
    return [_entry(n, finding, profile) for n, finding in enumerate(errors_first(findings), 1)]
