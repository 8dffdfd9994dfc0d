# SPDX-License-Identifier: GPL-2.0-or-later
"""What sampling knows of OCaml beyond its descriptions, as runtimes/ocaml/phases.c does."""

from collections.abc import Container

from ..profile.model import Runtime
from .descriptions import Rule

# OCaml 4 marks and sweeps in static functions. Without their names, the phase is just `major`.
_OCAML_4 = {
    "caml_major_collection_slice": Rule("phase", "major"),
    "caml_finish_major_cycle": Rule("phase", "major"),
    "mark_slice": Rule("inner", "mark"),
    "clean_slice": Rule("inner", "weak"),
    "sweep_slice": Rule("inner", "sweep"),
    # The free list's search, mostly for promotion. Its frame of 8 KB hides its callers.
    "caml_fl_allocate": Rule("phase", "other", hides_callers=True),
    "ff_allocate": Rule("phase", "other", hides_callers=True),
}

# One domain of OCaml 5 asks all to run a static function. Only its own stack shows what for.
_OCAML_5 = {
    "caml_try_run_on_all_domains": Rule("request", ""),
    "caml_try_run_on_all_domains_async": Rule("request", ""),
    "caml_try_run_on_all_domains_with_spin_work": Rule("request", ""),
}


def extra_rules(symbols: Container[str]) -> dict[str, Rule]:
    if "caml_empty_minor_heaps_once" in symbols:
        return _OCAML_5
    if "sweep_slice" in symbols:
        return _OCAML_4
    return _OCAML_4 | {"caml_finalise_heap": Rule("phase", "major")}  # or `sweep` would read 0


def identified(runtime: Runtime) -> Runtime:
    """The descriptions give the fork's name in place of a version."""
    if (runtime.name, runtime.version) == ("ocaml", "OxCaml"):
        return Runtime("oxcaml", "OxCaml", None, runtime.mode)
    return runtime
