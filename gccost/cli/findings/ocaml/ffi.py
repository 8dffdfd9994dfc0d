# SPDX-License-Identifier: GPL-2.0-or-later
"""The words and the advice for each rule of OCaml's FFI. docs/ffi.md has the rules."""

from ...profile.ids import Cause
from ...text import count
from ..ffi import DOUBLE_FREE, LEAK
from ..finding import Breaches, FfiRule

_PAIR_THEM = "Follow each release of the runtime with exactly one acquisition, on every path."
# These ways complete "It ... the OCaml heap". The words of the others are whole clauses.
_USES_OF_HEAP = {
    "reads": "reads",
    "writes": "writes to",
    "system-call-reads": "has a system call read",
    "system-call-writes": "has a system call write to",
    "runtime-call": "has the runtime use",
}


def _does(b: Breaches) -> str:
    return f"It {' and '.join(b.details)}, {b.times}."


def _naked_pointer(b: Breaches) -> str:
    pointer = "C pointer" if "static" in b.ids else "C heap pointer"
    return f"It passes off {count(b.number, pointer)} as OCaml values."


def _stale_value(b: Breaches) -> str:
    """Without another place, a collection was seen to move it."""
    uses = " and ".join(b.details)
    if not b.other:
        return f"It {uses} a value's old address after a collection, {b.times}."
    moved = b.with_other("The value could have moved during the call in {}.")
    return f"It {uses} an address that a collection could have outdated, {b.times}.{moved}"


def _dangling_roots(b: Breaches) -> str:
    return f"It, or a function that it calls, {' and '.join(b.details)}."


def _unlocked_access(b: Breaches) -> str:
    uses = " and ".join(_USES_OF_HEAP[way] for way in b.ids if way in _USES_OF_HEAP)
    clauses = [f"{uses} the OCaml heap with the runtime released"] if uses else []
    clauses += (
        text for way, text in zip(b.ids, b.details, strict=True) if way not in _USES_OF_HEAP
    )
    return _does(b._replace(details=clauses))


FFI_RULES = {
    "leak": LEAK._replace(
        advice="Wrap the pointer in a custom block with a finaliser, or free it on every path.",
        advice_by_detail={
            **LEAK.advice_by_detail,
            "no-finaliser": "Free them in the finalize function of a custom block.",
            "lost": "Free it before the stub returns, and before anything that raises.",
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
        _naked_pointer,
        "Wrap the pointer in a custom or abstract block. OCaml 5 requires it.",
    ),
    "stale-value": FfiRule(
        "a value is used after the collector could move it",
        _stale_value,
        "Declare each value with CAMLparam or CAMLlocal, and take pointers into it again after "
        "anything that can collect.",
        {
            "copies-after-allocating": "Allocate the result first and then copy into it from a "
            "registered value, or copy the text to C memory first."
        },
    ),
    "missing-root": FfiRule(
        "a value is kept in C memory without a root",
        lambda b: (
            f"It keeps a pointer to OCaml's heap in C memory, which a later call uses {b.times}."
            + b.with_other("That use is in {}.")
        ),
        "Register the cell with caml_register_generational_global_root. A pointer into a value "
        "cannot be kept at all: copy the data, or put it in memory from malloc.",
    ),
    "missing-barrier": FfiRule(
        "a store bypasses the write barrier",
        lambda b: f"It assigns directly to {' and to '.join(b.details)}, {b.times}.",
        "Use Store_field. Only a small block that was just allocated may be assigned to directly.",
        {"generational-root": "Use caml_modify_generational_global_root."},
    ),
    "bad-allocation": FfiRule(
        "a block is allocated wrongly",
        lambda b: _does(b) + b.with_other("The block is allocated in {}."),
        "Use caml_alloc, or set every field before the next allocation.",
        {
            "size": "Use caml_alloc and Store_field, which take any size.",
            "modified": "Set each field for the first time with caml_initialize.",
        },
    ),
    "dangling-roots": FfiRule(
        "roots outlive their function",
        _dangling_roots,
        "After CAMLparam, leave by CAMLreturn, CAMLreturnT or CAMLreturn0 on every path.",
        {"global-root": "Declare it with CAMLlocal, or remove the root on every path."},
    ),
    "wrong-noalloc": FfiRule(
        "a [@@noalloc] stub needs the runtime",
        _does,
        "Remove [@@noalloc] from its external.",
    ),
    "finaliser-misuse": FfiRule(
        "a finaliser uses the runtime",
        _does,
        "Only free C memory and remove roots there. For more, use Gc.finalise.",
    ),
    "use-after-free": FfiRule(
        "C memory is used after it is freed",
        lambda b: _does(b) + b.with_other("It is freed, or could be, in {}."),
        "Finish with the block before you free it, and then set the value's pointer to NULL.",
        {"owner-unregistered": "Keep the value that owns it alive, with CAMLparam."},
    ),
    "overrun": FfiRule(
        "a write goes past the end of a block",
        lambda b: f"It writes past the end of {' and of '.join(b.details)}, {b.times}.",
        "Allocate room for all that you write, or check the length first.",
    ),
    "bad-value": FfiRule(
        "a word is no OCaml value",
        lambda b: f"It {' and '.join(b.details)} a word that is no OCaml value, {b.times}.",
        "Convert integers with Val_long or Val_bool, and return Val_unit in place of void.",
    ),
    "unlocked-access": FfiRule(
        "the heap or the runtime is used without its lock",
        _unlocked_access,
        "Copy what you need to C memory before you release the runtime, and copy results back "
        "after you acquire it.",
        {
            "runtime-call": "Acquire the runtime first. A thread that C has made must call "
            "caml_c_thread_register before that.",
            "raises": "Acquire the runtime first, even to raise an exception.",
            "local-roots": "Move CAMLparam to a function that is called with the runtime held.",
            **dict.fromkeys(("returns", "releases-twice", "acquires-twice"), _PAIR_THEM),
        },
    ),
}
