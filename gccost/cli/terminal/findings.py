# SPDX-License-Identifier: GPL-2.0-or-later
"""The numbered list of findings."""

from ..findings.finding import Finding, errors_first
from ..profile.heap import BYTECODE, NO_OWNER
from ..profile.holders import Container
from ..profile.library import declared_at
from ..profile.model import Profile
from ..profile.source import quoted
from .layout import HEADING, WARNING, styled, wrapped
from .line import Text

_INDENT = "   "


def _holder(holder: Container, profile: Profile) -> str:
    """As in "main.ml:2    let open_docs = Hashtbl.create 16    a global of Main"."""
    place = declared_at(profile, holder)
    if place.function in (NO_OWNER, BYTECODE):
        return holder.held_by[0].upper() + holder.held_by[1:]
    source = quoted(profile, place)
    where = (place.position, source) if source else (place.located,)
    return "    ".join([*where, holder.held_by])


def _entry(number: int, finding: Finding, profile: Profile) -> list[Text]:
    heading = f"{number}. {finding.weight_in(profile)}: {finding.title} [{finding.kind}]"
    place, message = finding.place.located, finding.message
    if finding.caller:
        place += f", called from {finding.caller.located}"
    if finding.holder and finding.is_leak:
        place = _holder(finding.holder, profile)
        if finding.caller:
            message += f" Most are for the call in {finding.caller.located}."
    elif profile.heap and (via := profile.heap.main_package_line(finding.place)):
        place += f"; allocated in {via.located}"
    texts = place, message, f"Change: {finding.advice}"
    return [
        styled(heading, HEADING if finding.severity == "cost" else WARNING),
        *(line for text in texts for line in wrapped(styled(text), _INDENT)),
    ]


def finding_entries(findings: list[Finding], profile: Profile) -> list[list[Text]]:
    return [_entry(n, finding, profile) for n, finding in enumerate(errors_first(findings), 1)]
