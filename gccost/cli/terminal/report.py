# SPDX-License-Identifier: GPL-2.0-or-later
"""The report for people."""

from typing import TextIO

from ..profile.model import Profile
from . import causes, memory, overview, pauses, source
from .first_screen import first_screen
from .functions import Selection, flat_profile
from .layout import show
from .stubs import object_table, stub_table


def print_report(profile: Profile, selection: Selection, out: TextIO) -> None:
    sections = [*first_screen(profile), overview.roles(profile), overview.generations(profile)]
    if heap := profile.heap:
        sections += [
            causes.cause_table(profile, heap, selection.top),
            *source.excerpts(profile),
            causes.reason_table(profile, heap),
            memory.heap_charts(profile, heap),
            memory.live_table(profile, heap, selection.top),
        ]
    if profile.timeline:
        sections.append(pauses.pause_table(profile, profile.timeline))
    if profile.kernel:
        sections.append(pauses.kernel_table(profile, profile.kernel))
    sections += [
        flat_profile(profile, selection),
        stub_table(profile, selection.top),
        object_table(profile),
    ]
    show(sections, out)
