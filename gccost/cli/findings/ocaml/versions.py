# SPDX-License-Identifier: GPL-2.0-or-later
"""What the rules ask about OCaml's version. Only the series matters, 4 or 5."""

from ...profile.model import Profile


def series_of(version: str) -> str:
    """As in "5" for "5.3"."""
    return version.partition(".")[0]


def is_ocaml_5(profile: Profile) -> bool:
    return profile.runtime is not None and series_of(profile.runtime.version or "") == "5"
