# SPDX-License-Identifier: GPL-2.0-or-later
"""The advice for GHC. docs/findings.md has the rules."""

from collections.abc import Iterator

from ..profile.heap import WORD_BYTES
from ..profile.ids import BlockKind
from ..profile.model import Profile
from ..text import size
from .copying import costly_copying
from .explicit import explicit_collection
from .finding import Diagnosis, Rule
from .rises import Rise, rises

_MIB = 2**20
_STILL_PROMOTED = 800  # thousandths of the work; a program usually ends by reading its data
_LEAST_THUNKS = 1 / 3  # of the live data
_NURSERIES = 16, 32  # MiB; a larger one loses more in the caches than it saves
_LEAST_SAVING = 3  # times fewer bytes copied
_LEAST_COPIED = 0.3  # of what is allocated; below that, a nursery that fits the cache wins


def _is_thunks(rise: Rise) -> bool:
    """A table whose values are lazy has one thunk for each entry, and is mostly the table."""
    is_much = rise.bytes >= _LEAST_THUNKS * rise.points[-1].live_words * WORD_BYTES
    return is_much and rise.site.block is not None and rise.site.block.kind == BlockKind.THUNK


def _growth(profile: Profile) -> Iterator[Diagnosis]:
    """Thunks keep what they mention, so with them the rest is a symptom."""
    found = rises(profile)
    for rise in filter(_is_thunks, found):
        yield Diagnosis(
            rise.site.id,
            None,
            None,
            f"{rise.message} Each thunk also keeps whatever it mentions.",
            "Evaluate the value before it is stored, as modifyIORef', foldl', Data.Map.Strict "
            "and strict fields do.",
            weight=f"At least {size(rise.bytes)}",
            title="thunks pile up",
            bytes=rise.bytes,
        )
    lasting = (r for r in found if r.is_to_the_end and r.site.last_promoted >= _STILL_PROMOTED)
    if not any(map(_is_thunks, found)) and (largest := next(lasting, None)):
        yield Diagnosis(
            largest.site.id,
            None,
            None,
            largest.message,
            "None, if this is the program's result. Otherwise remove or bound the entries, or "
            "consume a lazy list only once.",
            weight=f"At least {size(largest.bytes)}, and still growing when last seen",
            bytes=largest.bytes,
        )


def _promotion(profile: Profile) -> Iterator[Diagnosis]:
    """A nursery's survivors are copied twice, and there are at most as many as are live."""
    copying = costly_copying(profile)
    if not copying or copying.copied < _LEAST_COPIED * copying.allocated:
        return
    for nursery in _NURSERIES:
        at_most = 2 * copying.live * copying.allocated / (nursery * _MIB)
        if _LEAST_SAVING * at_most <= copying.copied and 2 * nursery * _MIB <= copying.copied:
            yield copying.diagnosis(
                f"Run with +RTS -A{nursery}m, so that more has died by each collection. That takes "
                f"{nursery} MiB for each capability, and a program linked with -rtsopts.",
                saving=int(copying.cost * (1 - at_most / copying.copied)),
            )
            return


RULES = (
    Rule("growth", "live data keeps rising", _growth, severity="memory", is_leak=True),
    explicit_collection("performGC"),
    Rule("promotion", "objects are copied, and then die", _promotion, gives_way_to=("growth",)),
)
