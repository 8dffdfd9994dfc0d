# SPDX-License-Identifier: GPL-2.0-or-later
"""The report for people."""

from typing import TextIO

from ..profile.model import Profile
from . import overview
from .functions import Selection, flat_profile
from .layout import show
from .stubs import stub_table


def print_report(profile: Profile, selection: Selection, out: TextIO) -> None:
    sections = [
        overview.headline(profile),
        overview.roles(profile),
        flat_profile(profile, selection),
        stub_table(profile, selection.top),
    ]
    show(sections, out)
