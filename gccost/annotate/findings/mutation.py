# SPDX-License-Identifier: GPL-2.0-or-later
"""What the shape of the program's code costs. docs/findings.md has the rules."""

from collections import Counter
from collections.abc import Iterator

from ..profile.ids import FunctionId, SiteId
from ..profile.model import Function, Profile
from ..text import abbreviated, percent
from .finding import Finding, costly_functions, is_ocaml_5, matters

_BARRIERS = "caml_modify", "caml_initialize"
_LIBRARY_PREFIXES = "caml_", "Stdlib", "Camlinternal"
_MOST_LIBRARY_FRAMES = 8


def deep_stack(profile: Profile) -> Iterator[Finding]:
    memory = "30 MiB more" + (" for each domain" if is_ocaml_5(profile) else "")
    for place, cost in costly_functions(profile, "stack"):
        yield Finding(
            "deep-stack",
            place,
            None,
            cost,
            "Every collection scans each of its frames, and they are many.",
            "Make the recursion a tail call, or a loop. Otherwise try a larger minor heap: "
            f"OCAMLRUNPARAM=s=4M takes {memory}.",
        )


def _user_of(function: FunctionId, functions: dict[FunctionId, Function]) -> FunctionId:
    """Follows the costliest callers out of the runtime and the standard library."""
    for _ in range(_MOST_LIBRARY_FRAMES):
        callers = functions[function].callers if function in functions else None
        if not callers or not function.name.startswith(_LIBRARY_PREFIXES):
            break
        function = callers.most_common(1)[0][0]
    return function


def write_barrier(profile: Profile) -> Iterator[Finding]:
    """In bytecode every store comes from the interpreter, so there is nobody to name."""
    if not (profile.roles and profile.runtime and profile.runtime.mode == "native"):
        return
    functions = {function.id: function for function in profile.functions}
    barriers = [function for function in profile.functions if function.id.name in _BARRIERS]
    by_user: Counter[FunctionId] = Counter()
    for barrier in barriers:
        for caller, instructions in barrier.callers.items():
            by_user[_user_of(caller, functions)] += instructions
    if "barrier" not in profile.roles.parts:
        return
    calls = sum(barrier.calls for barrier in barriers)
    # The calls' inclusive cost holds the collections that a full remembered set brings on.
    own_share = min(1, profile.roles.parts["barrier"]["Ir"] / max(by_user.total(), 1))
    for user, instructions in by_user.items():
        if matters(cost := int(instructions * own_share), profile):
            yield Finding(
                "write-barrier",
                SiteId(user.name, user.file, None),
                calls,
                cost,
                f"It runs {percent(instructions, by_user.total())} of the cost of "
                f"{abbreviated(calls)} stores through the write barrier.",
                "Annotate the type where the values are integers, as in (a : int array). "
                "Otherwise store indices, or keep the changing value in a local variable.",
            )
