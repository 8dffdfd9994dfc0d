# SPDX-License-Identifier: GPL-2.0-or-later
"""The words and the advice for each rule of OCaml's FFI. docs/ffi.md has the rules."""

from ...profile.ids import Cause
from ...text import count
from ..ffi import DOUBLE_FREE, LEAK
from ..finding import FfiRule

FFI_RULES = {
    "leak": LEAK._replace(
        advice="Wrap the pointer in a custom block with a finaliser, or free it on every path.",
        advice_by_detail={
            **LEAK.advice_by_detail,
            "no-finaliser": "Free them in the finalize function of a custom block.",
            "finaliser-misses": "Make the finaliser free all that the object owns.",
        },
    ),
    "double-free": DOUBLE_FREE._replace(
        advice="Set the value's pointer to NULL when you free it, and check for NULL."
    ),
    "root-leak": FfiRule(
        "roots are never removed",
        lambda b: f"{count(b.number, 'registered root')} leaked: {'; '.join(b.details)}.",
        "Remove the root before its cell is freed or forgotten.",
        {"cycle": "Keep the closure on the OCaml side, or make it refer to the value weakly."},
        causes=(Cause.PLAIN_ROOTS, Cause.GENERATIONAL_ROOTS),
    ),
    "naked-pointer": FfiRule(
        "a naked pointer",
        lambda b: f"It passes off {count(b.number, 'C heap pointer')} as OCaml values.",
        "Wrap the pointer in a custom or abstract block. OCaml 5 requires it.",
    ),
    "stale-value": FfiRule(
        "a value is used after the collector moved it",
        lambda b: (
            f"It {' and '.join(b.details)} a value's old address after a collection, {b.times}."
        ),
        "Declare each value with CAMLparam or CAMLlocal, and take pointers into it again after "
        "anything that can collect.",
    ),
    "unlocked-access": FfiRule(
        "the heap is touched without the runtime",
        lambda b: (
            f"It {' and '.join(b.details)} the OCaml heap with the runtime released, {b.times}."
        ),
        "Copy what you need to C memory before you release the runtime, and copy results back "
        "after you acquire it.",
    ),
}
