# SPDX-License-Identifier: GPL-2.0-or-later
"""Whether the collector's share is normal, beside the workloads in docs/normal.md."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Literal

from ..profile.model import Profile

_SHORTEST_RUN = 50_000_000  # instructions; below this, building the program's data dominates
_FEWEST_WORKLOADS = 5
_HIGH_RANK = 0.75
_FAR_ABOVE_MEDIAN = 2  # so that one odd workload does not excuse a run


@dataclass(frozen=True)
class Verdict:
    kind: Literal["normal", "high", "abnormal"] | None
    text: str


def _series(version: str) -> str:
    return version.partition(".")[0]


def reference_shares(series: str) -> list[float]:
    workloads = json.loads(Path(__file__).parent.joinpath("ocaml/reference.json").read_bytes())[
        "workloads"
    ]
    return [each["gc_share"] for each in workloads if _series(each["ocaml"]) == series]


def rank(share: float, shares: list[float], reference: str) -> Verdict:
    lower = sum(other < share for other in shares)
    among = f"{len(shares)} {reference} reference workloads (median {median(shares):.0%})."
    if lower == len(shares):
        return Verdict("abnormal", f"Not normal: above all {among}")
    if lower == len(shares) - 1 and share > _FAR_ABOVE_MEDIAN * median(shares):
        return Verdict("abnormal", f"Not normal: above {lower} of {among}")
    if lower >= _HIGH_RANK * len(shares):
        return Verdict("high", f"High: above {lower} of {among}")
    if lower == 0:
        return Verdict("normal", f"Normal: below all {among}")
    return Verdict("normal", f"Normal: above {lower} of {among}")


def verdict_on(profile: Profile) -> Verdict:
    runtime = profile.runtime
    if not profile.roles:
        return Verdict(None, "No verdict: the GC's cost is unknown.")
    if not (runtime and profile.is_ocaml):
        subject = runtime.title if runtime else "this collector"
        return Verdict(None, f"No verdict: there is no reference for {subject}.")
    if profile.total["Ir"] < _SHORTEST_RUN:
        return Verdict(None, "No verdict: the run is too short to judge.")
    if not (runtime.mode == "native" and runtime.version):
        return Verdict(None, "No verdict: the reference is of native OCaml 4 and 5.")
    series = _series(runtime.version)
    shares = reference_shares(series)
    if len(shares) < _FEWEST_WORKLOADS:
        return Verdict(None, f"No verdict: there is no reference for OCaml {series}.")
    return rank(profile.total["GcIr"] / profile.total["Ir"], shares, f"OCaml {series}")
