# SPDX-License-Identifier: GPL-2.0-or-later
"""Advice on the size of the minor heap, where that is what decides how often it is collected."""

from ...profile.model import Profile
from .reasons import FORCING, number_of, reasons_among
from .versions import is_ocaml_5

_ADVISED_WORDS = 4 * 2**20


def larger_minor_heap(profile: Profile) -> str:
    """A sentence to add, unless most collections are forced or the heap is already large."""
    minors = (profile.collections or {}).get("minor") or 0
    forced = number_of(reasons_among(profile, *FORCING), "minor")
    words = sum(site.words["allocated"] or 0 for site in profile.heap.sites) if profile.heap else 0
    if minors and (2 * forced > minors or 2 * words > minors * _ADVISED_WORDS):
        return ""
    memory = "30 MiB more" + (" for each domain" if is_ocaml_5(profile) else "")
    return f" Otherwise try a larger minor heap: OCAMLRUNPARAM=s=4M takes {memory}."
