# SPDX-License-Identifier: GPL-2.0-or-later
"""What it costs MLton and GHC to copy the objects that survive their collections."""

from typing import NamedTuple

from ..profile.heap import WORD_BYTES, Site
from ..profile.ids import Cause
from ..profile.model import Profile
from ..text import percent, size
from .costs import LEAST_BLAMELESS_INSTRUCTIONS, caused_by, is_a_fifth, worst_site
from .finding import Diagnosis


class Copying(NamedTuple):
    cost: int
    site: Site  # the costliest
    copied: int  # these three are bytes
    allocated: int
    live: int

    def diagnosis(self, advice: str, saving: int | None = None) -> Diagnosis:
        share = percent(caused_by([self.site], Cause.PROMOTION), self.cost)
        message = (
            f"Collections copy {size(self.copied)} in all, though about {size(self.live)} is "
            f"live. This site causes {share} of that cost."
        )
        return Diagnosis(self.site.id, None, self.cost, message, advice, saving=saving)


def costly_copying(profile: Profile) -> Copying | None:
    heap, peak = profile.heap, profile.peak_live_bytes
    if not (heap and peak):
        return None
    cost = caused_by(heap.sites, Cause.PROMOTION, Cause.MAJOR_ALLOCATION)
    if cost < LEAST_BLAMELESS_INSTRUCTIONS or not is_a_fifth(cost, profile):
        return None
    site = worst_site(heap.sites, Cause.PROMOTION)
    copied = heap.words("copied") * WORD_BYTES
    # A run may have no major collection but its last, and what one collection copies is live too.
    counts = profile.collections or {}
    mean = copied // max((counts.get("minor") or 0) + (counts.get("major") or 0), 1)
    return Copying(cost, site, copied, heap.all_words * WORD_BYTES, max(peak, mean))
