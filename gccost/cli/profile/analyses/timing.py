# SPDX-License-Identifier: GPL-2.0-or-later
"""The CPU time of a native run, which `gccost run --time` adds."""

from ..evidence import Timing
from ..model import Profile
from ..values import Json, Record, number
from .analysis import Analysis, Reading


def _read(record: Record, _: Reading) -> Timing:
    timing = Timing(*(number(record[key]) for key in Timing._fields))
    if not timing.gc_samples <= timing.samples > 0:
        raise ValueError("not a share")
    return timing


def _add(terms: list[Timing], _: Profile) -> Timing | None:
    """Each file of a run has the time of the whole run. Different runs have none in common."""
    timings = {term for term in terms if term.samples}
    return timings.pop() if len(timings) == 1 else None


def _as_json(profile: Profile) -> Json:
    timing = profile.timing
    return {
        "time": timing
        and {
            "cpu_seconds": timing.cpu_nanoseconds / 1e9,
            "samples": timing.samples,
            "gc_share": timing.gc_samples / timing.samples,
            "error": timing.error_permille / 1000,
        }
    }


TIMING: Analysis[Timing] = Analysis(
    name="timing",
    record="time",
    read=_read,
    add=_add,
    nothing=lambda: Timing(0, 0, 0, 0),
    as_json=_as_json,
)
