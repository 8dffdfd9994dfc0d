# SPDX-License-Identifier: GPL-2.0-or-later
"""The advice for MLton. docs/findings.md has the rules."""

from collections.abc import Iterator

from ..profile.heap import WORD_BYTES
from ..profile.holders import Container, holder_of
from ..profile.model import Profile
from ..text import size
from .copying import costly_copying
from .explicit import explicit_collection
from .ffi import DOUBLE_FREE, LEAK
from .finding import Diagnosis, Rule
from .rises import Rise, rises

# In thousandths of the work.
_STILL_ALLOCATES = 900
_RECENT = 500

_MOSTLY_KEPT = 0.7  # of a site's words
_LEAST_COPIES = 8  # of each word that survives


def _lasts(rise: Rise) -> bool:
    """MLton grows its heap eightfold, so its last collection may come early in the run.

    An early rise counts only if it kept most of what the site had made by then.
    """
    time, made = rise.points[-1].time or 0, rise.site.all_words * WORD_BYTES
    is_telling = time >= _RECENT or rise.bytes >= _MOSTLY_KEPT * made * time / 1000
    return rise.is_to_the_end and rise.site.last_allocated >= _STILL_ALLOCATES and is_telling


def _growth(profile: Profile) -> Iterator[Diagnosis]:
    """The cells of a list and its items are one finding."""
    seen: list[Container | None] = []
    for rise in filter(_lasts, rises(profile)):
        if (holder := holder_of(rise.site.id, profile.containers_at_peak)) not in seen:
            seen.append(holder)
            n_bytes = max(rise.bytes, holder.bytes if holder else 0)
            yield Diagnosis(
                rise.site.id,
                None,
                None,
                f"{rise.site.id.located} makes most of it. {rise.message}",
                "None, if this is the program's result. Otherwise remove or bound the entries.",
                holder=holder,
                weight=f"At least {size(n_bytes)}, and still growing when last seen",
                bytes=n_bytes,
            )


def _live_data(profile: Profile) -> Iterator[Diagnosis]:
    """Minor collections pay only if little survives them. Otherwise they are slower natively."""
    copying, counts = costly_copying(profile), profile.collections or {}
    if not (copying and profile.heap) or counts.get("minor"):
        return
    entered = (profile.heap.words("promoted") + profile.heap.words("major")) * WORD_BYTES
    if copying.copied >= _LEAST_COPIES * max(entered, copying.live):
        yield copying.diagnosis(
            "Run with @MLton copy-generational-ratio 100.0 --. Minor collections then leave old "
            "data where it is.",
        )


RULES = (
    Rule("growth", "one holder keeps it", _growth, severity="memory", is_leak=True),
    explicit_collection("MLton.GC.collect"),
    Rule("live-data", "collections copy data that stays", _live_data, gives_way_to=("growth",)),
)

FFI_RULES = {
    "leak": LEAK._replace(
        advice="Free it on every path, or hold the pointer in a MLton.Finalizable.t whose "
        "finalizer frees it."
    ),
    "double-free": DOUBLE_FREE._replace(
        advice="Free it in one place only. If a finalizer frees it too, keep the pointer in a "
        "ref, and set that to MLton.Pointer.null."
    ),
}
