# SPDX-License-Identifier: GPL-2.0-or-later
"""Judges a run beside the workloads of docs/workloads.md that have its series of OCaml."""

import json
from pathlib import Path

from ...profile.model import Profile, Runtime
from ..ranking import Verdict, rank
from .versions import series_of

_FEWEST_WORKLOADS = 5


def reference_shares(series: str) -> list[float]:
    workloads = json.loads(Path(__file__).with_name("reference.json").read_bytes())["workloads"]
    return [each["gc_share"] for each in workloads if series_of(each["ocaml"]) == series]


def verdict(profile: Profile, runtime: Runtime) -> Verdict:
    if not (runtime.mode == "native" and runtime.version):
        return Verdict(None, "No verdict: the reference is of native OCaml 4 and 5.")
    if profile.has_several_domains:
        return Verdict(None, "No verdict: the reference is of programs with one domain.")
    series = series_of(runtime.version)
    shares = reference_shares(series)
    if len(shares) < _FEWEST_WORKLOADS:
        return Verdict(None, f"No verdict: there is no reference for OCaml {series}.")
    return rank(profile.total["GcIr"] / profile.total["Ir"], shares, f"OCaml {series}")
