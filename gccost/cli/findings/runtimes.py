# SPDX-License-Identifier: GPL-2.0-or-later
"""Which rules and advice apply to each runtime. Nothing else here names a runtime."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..profile.model import Profile, Runtime
from . import cpython, ffi, ghc, mlton
from .finding import FfiRule, Rule
from .ocaml import ffi as ocaml_ffi
from .ocaml import reference as ocaml_reference
from .ocaml import rules as ocaml_rules
from .ranking import Verdict


class Adviser(NamedTuple):
    rules: tuple[Rule, ...] = ()
    ffi_rules: Mapping[str, FfiRule] = ffi.FFI_RULES  # by kind of error
    # Ranks a run among reference workloads, if the runtime has them.
    verdict: Callable[[Profile, Runtime], Verdict] | None = None


ADVISERS = {
    "ocaml": Adviser(ocaml_rules.RULES, ocaml_ffi.FFI_RULES, ocaml_reference.verdict),
    "mlton": Adviser(mlton.RULES, mlton.FFI_RULES),
    "ghc": Adviser(ghc.RULES),
    "cpython": Adviser(cpython.RULES),
}


def adviser_for(runtime: str | None) -> Adviser:
    return ADVISERS.get(runtime or "", Adviser())
