# SPDX-License-Identifier: GPL-2.0-or-later
"""The start of the terminal report, which answers the main questions in one screen."""

from ..findings.finding import Finding
from ..findings.focus import focus_heading, focus_of, focus_weight
from ..findings.rules import findings_in
from ..profile.gaps import has_gaps
from ..profile.model import Profile
from ..profile.values import sum_if_known
from ..text import count, percent
from ..tuning.settings import TUNABLE_RUNTIMES
from .findings import finding_entries
from .layout import HEADING, QUIET, styled, wrapped
from .line import Text
from .overview import headline

_SCREEN_LINES = 30


def _ffi(profile: Profile) -> list[Text]:
    if not profile.stubs:
        return [] if profile.stubs is None else [styled("FFI: no C stubs were called.")]
    line = f"FFI: {count(sum(stub.calls for stub in profile.stubs), 'call')} to "
    line += count(len(profile.stubs), "stub")
    if profile.roles and "foreign" in profile.roles.parts:
        line += f", {percent(profile.roles.parts['foreign']['Ir'], profile.total['Ir'])} of the run"
    if objects := sum(stub.objects for stub in profile.stubs):
        leaked = sum_if_known([stub.counts["leaked"] for stub in profile.stubs])
        line += f"; {count(objects, 'C object')}, "
        line += "leaks unknown" if leaked is None else f"{leaked:,} leaked"
    if profile.coverage and (not_run := len(profile.coverage.not_run)):
        line += f"; {count(not_run, 'more stub')} did not run"
    return wrapped(styled(line + "."))


def _focus(profile: Profile, findings: list[Finding]) -> list[Text]:
    """Where to start, for the cost that no finding explains."""
    entries = focus_of(profile, findings)
    lines = [styled(focus_heading(entries, profile), HEADING)] if entries else []
    for entry in entries:
        line = f"{focus_weight(entry, profile)}: {entry.place.located}"
        if entry.modules:
            line += f"; led by {' and '.join(entry.modules)}"
        if entry.caller:
            line += f", mostly for {entry.caller.located}"
        lines += wrapped(styled(line), "   ")
    return lines


def _next_step(profile: Profile, later: int) -> Text:
    below = f"{count(later, 'more finding')} and the tables" if later else "the tables"
    is_tunable = profile.runtime and profile.runtime.name in TUNABLE_RUNTIMES
    tune = "; 'gccost tune' for settings" if is_tunable else ""
    return styled(f"Next: {below} below; 'gccost html' for a page{tune}.", QUIET)


def first_screen(profile: Profile) -> list[list[Text]]:
    """The findings that do not fit on it come straight after."""
    findings = findings_in(profile)
    head, foot = headline(profile), _ffi(profile)
    entries = finding_entries(findings or [], profile)
    focus = _focus(profile, findings or [])
    room = _SCREEN_LINES - len(head) - len(foot) - 2
    # If room is short, the first finding gets it, then the focus, and then the other findings.
    has_room = len(focus) + 1 + sum(len(entry) + 1 for entry in entries[:1]) <= room
    room -= len(focus) + 1 if focus and has_room else 0
    fitting = 0
    while fitting < len(entries) and (room := room - len(entries[fitting]) - 1) >= 0:
        fitting += 1
    if findings == []:
        nothing = (
            "Nothing was found in the part that was checked."
            if has_gaps(profile)
            else "No findings."
        )
        foot[:0] = wrapped(styled(nothing))
    foot.append(_next_step(profile, len(entries) - fitting))
    on_screen, later = (focus, []) if has_room else ([], focus)
    return [head, *entries[:fitting], on_screen, foot, *entries[fitting:], later]
