# SPDX-License-Identifier: GPL-2.0-or-later
"""What the rules ask about OCaml's version."""

from ...profile.model import Profile


def series_of(version: str) -> str:
    """As in "5" for "5.3"."""
    return version.partition(".")[0]


def is_ocaml_5(profile: Profile) -> bool:
    return profile.runtime is not None and series_of(profile.runtime.version or "") == "5"


def can_compact(profile: Profile) -> bool:
    """In 5.0 and 5.1, Gc.compact only collects."""
    return profile.runtime is not None and profile.runtime.version not in ("5.0", "5.1")
