# SPDX-License-Identifier: GPL-2.0-or-later
"""Words for the rules that the tool saw broken. Those of one kind in one function are one."""

from collections import defaultdict
from collections.abc import Iterator

from ..profile.model import Profile
from ..profile.places import Place
from ..profile.stubs import Error
from ..text import count, size
from .finding import Finding, caused_by

_ADVICE_BY_DETAIL = {
    "it keeps alive the value whose finaliser would remove it": (
        "Keep the closure on the OCaml side, or make it refer to the value weakly."
    ),
    "the value has no finaliser": "Free them in the finalize function of a custom block.",
    "its finaliser does not free them": "Make the finaliser free all that the object owns.",
    "the block that led to them was freed": "Free the inner blocks before the outer one.",
}
_ADVICE = {
    "leak": "Wrap the pointer in a custom block with a finaliser, or free it on every path.",
    "double-free": "Set the value's pointer to NULL when you free it, and check for NULL.",
    "root-leak": "Remove the root before its cell is freed or forgotten.",
    "naked-pointer": "Wrap the pointer in a custom or abstract block. OCaml 5 requires it.",
    "stale-value": "Declare each value with CAMLparam or CAMLlocal, and take pointers into it "
    "again after anything that can collect.",
    "unlocked-access": "Copy what you need to C memory before you release the runtime, and copy "
    "results back after you acquire it.",
}
_MLTON_ADVICE = {
    "leak": "Free it on every path, or hold the pointer in a MLton.Finalizable.t whose finalizer "
    "frees it.",
    "double-free": "Free it in one place only. If a finalizer frees it too, keep the pointer in a "
    "ref, and set that to MLton.Pointer.null.",
}


def _advice(error: Error) -> str:
    by_kind = _MLTON_ADVICE if error.runtime == "mlton" else _ADVICE
    return _ADVICE_BY_DETAIL.get(error.detail, by_kind.get(error.kind, ""))


def _message(kind: str, number: int, n_bytes: int, details: list[str]) -> str:
    times = "once" if number == 1 else f"{number:,} times"
    match kind:
        case "leak":
            return f"{count(number, 'C block')} leaked, {size(n_bytes)}: {'; '.join(details)}."
        case "root-leak":
            return f"{count(number, 'registered root')} leaked: {'; '.join(details)}."
        case "double-free":
            return f"It frees a C block that is later freed again, {times}."
        case "naked-pointer":
            return f"It passes off {count(number, 'C heap pointer')} as OCaml values."
        case "stale-value":
            return f"It {' and '.join(details)} a value's old address after a collection, {times}."
        case "unlocked-access":
            return f"It {' and '.join(details)} the OCaml heap with the runtime released, {times}."
    return "; ".join(details)


def _finding(group: list[Error], profile: Profile, callers: dict[str, Place | None]) -> Finding:
    group = sorted(group, key=lambda error: -error.count)
    worst, number = group[0], sum(error.count for error in group)
    details = list(dict.fromkeys(error.detail for error in group))
    name = worst.place.function
    cost = None
    if worst.kind == "root-leak" and profile.heap:
        cost = caused_by(profile.heap.by_stub.get(name, []), "plain_roots", "generational_roots")
    return Finding(
        worst.kind,
        worst.place,
        number,
        cost,
        _message(worst.kind, number, sum(error.bytes for error in group), details),
        _advice(worst),
        worst.severity,
        callers.get(name),
    )


def broken_rules(profile: Profile) -> Iterator[Finding]:
    groups = defaultdict(list)
    for error in profile.errors:
        groups[error.kind, error.place.function, error.place.file].append(error)
    callers = {stub.function.name: stub.caller for stub in profile.stubs or []}
    return (_finding(group, profile, callers) for group in groups.values())
