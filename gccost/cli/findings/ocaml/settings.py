# SPDX-License-Identifier: GPL-2.0-or-later
"""Advice on the collector's settings, which starts from those in force.

Whether a setting helps depends on the caches and the kernel, which instructions do not show. So a
rule advises one only where that has proved faster natively, and otherwise points to `gccost tune`.
"""

from typing import NamedTuple

from ...profile.model import Profile

TUNE = "'gccost tune' times other settings."
NO_FAULT = f"Nothing in the code is at fault. {TUNE}"
NEVER_COMPACT = 1_000_000  # as max_overhead


class _Setting(NamedTuple):
    letter: str  # in OCAMLRUNPARAM
    default: int


# By their names in Gc.control.
_SETTINGS = {
    "minor_heap_size": _Setting("s", 2**18),
    "space_overhead": _Setting("o", 120),
    "max_overhead": _Setting("O", 500),
    "allocation_policy": _Setting("a", 2),
    "custom_major_ratio": _Setting("M", 44),
}


def in_force(name: str, profile: Profile) -> int | None:
    return profile.evidence.settings.get(name) if profile.evidence else None


def set_to(profile: Profile, **changes: int) -> str:
    """As in "Run with OCAMLRUNPARAM=o=400". Gc.set may override that, and other settings stay."""
    if profile.evidence and (setter := profile.evidence.setter):
        fields = " and ".join(f"{name} = {value}" for name, value in changes.items())
        return f"Give {fields} to the Gc.set in {setter.located}"
    words = [
        f"{letter}={value}"
        for name, (letter, default) in _SETTINGS.items()
        if (value := changes.get(name, in_force(name, profile))) is not None
        and (name in changes or value != default)
    ]
    return f"Run with OCAMLRUNPARAM={','.join(words)}"
