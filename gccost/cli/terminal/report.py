# SPDX-License-Identifier: GPL-2.0-or-later
"""The report for people."""

from typing import TextIO

from ..profile.groups import grouped_by
from ..profile.heap import Heap
from ..profile.model import Profile
from ..tables.coverage import coverage_text
from ..tables.functions import Selection, function_table
from ..tables.memory import resident_table
from ..tables.pauses import pause_lengths, pause_table
from ..tables.roles import generation_table, kernel_table, role_table
from ..tables.sites import LEAST_SHARE, live_table, reason_table, site_table, sum_note
from ..tables.stubs import object_table, stub_table
from ..text import count
from .first_screen import first_screen
from .layout import HEADING, QUIET, show, styled, wrapped
from .line import Text
from .memory import heap_charts, holder_lines
from .source import excerpts
from .table import drawn, drawn_unless_empty


def _pauses(profile: Profile) -> list[Text]:
    timeline = profile.timeline
    if not (timeline and timeline.pauses):
        return []
    title = f"{count(timeline.lengths.total(), 'pause')}, in instructions: "
    return [
        styled(title, HEADING) + styled(pause_lengths(timeline)),
        *drawn(pause_table(profile)),
        styled("'gccost trace' puts them on a timeline.", QUIET),
    ]


def _live_sites(profile: Profile, heap: Heap, top: int) -> list[Text]:
    lines, note = drawn_unless_empty(live_table(profile, heap, top)), sum_note(profile)
    return [*lines, styled(note, QUIET)] if lines and note else lines


def print_report(profile: Profile, selection: Selection, out: TextIO) -> None:
    groups = grouped_by(selection.group_by, profile)
    sections = [
        *first_screen(profile),
        drawn(role_table(profile)),
        drawn_unless_empty(generation_table(profile)),
    ]
    if heap := groups.heap:
        sections += [
            drawn(site_table(profile, heap, selection.top, selection.site_order)),
            *excerpts(profile),
            drawn_unless_empty(
                reason_table(profile, heap, least=LEAST_SHARE * profile.total["GcIr"])
            ),
            heap_charts(profile, heap),
            drawn_unless_empty(resident_table(profile)),
            holder_lines(profile, selection.top),
            _live_sites(profile, heap, selection.top),
        ]
    sections += [
        _pauses(profile),
        drawn_unless_empty(kernel_table(profile, profile.kernel)) if profile.kernel else [],
        drawn(function_table(groups, selection)),
        drawn_unless_empty(stub_table(profile, selection.top)),
        drawn_unless_empty(object_table(profile)),
        wrapped(styled(covered)) if (covered := coverage_text(profile, selection.top)) else [],
    ]
    show(sections, out)
