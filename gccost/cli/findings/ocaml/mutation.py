# SPDX-License-Identifier: GPL-2.0-or-later
"""What the shape of the program's code costs. docs/findings.md has the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...profile.evidence import store_count
from ...profile.ids import Cause
from ...profile.library import Use, uses_of
from ...profile.model import Profile
from ...text import abbreviated
from ..costs import HONEST_MARGIN, costly_functions, matters, those_that_matter, worst_place
from ..finding import Diagnosis

_BARRIERS = "caml_modify", "caml_initialize"
_NEARLY_ALL = 0.9
_NOTICEABLE_SHARE = 0.01  # of the barrier's instructions, for one line's stores in the library
_TAIL_CALL = "Make the recursion a tail call or a loop, as in List.rev_map and List.fold_left."
# Natively, reversing the result costs as much as scanning a stack that takes half of the run.
_NO_REVERSAL = " Do without a List.rev, which would cost as much as this saves."


def deep_stack(profile: Profile) -> Iterator[Diagnosis]:
    for sites, cost in costly_functions(profile, Cause.STACK):
        yield Diagnosis(
            worst_place(sites, Cause.STACK),
            None,
            cost,
            "Every collection scans the frames of its recursion, and they are many.",
            _TAIL_CALL if 2 * cost >= profile.total["Ir"] else _TAIL_CALL + _NO_REVERSAL,
        )


def _barrier_total(profile: Profile) -> int:
    return profile.roles.parts.get("barrier", {}).get("Ir", 0) if profile.roles else 0


def stores_in(function: str, profile: Profile) -> Counter[str]:
    by_function = profile.evidence.stores_by_function if profile.evidence else {}
    return by_function.get(function, Counter())


def barrier_cost_of(stores: int, profile: Profile) -> int:
    whole = profile.evidence.all_stores if profile.evidence else 0
    return _barrier_total(profile) * stores // max(whole, 1)


def _stores_integers(use: Use, profile: Profile) -> bool:
    """Only those can do without the barrier. In a profile with no samples, any store may be one."""
    if not profile.evidence:
        return True
    counts = profile.evidence.stores_at(use.place)
    return counts["integers"] > _NEARLY_ALL * store_count(counts)


def _barrier_advice(use: Use, profile: Profile) -> str:
    if use.callee not in _BARRIERS:
        return "The library cannot know the type. Write the loop yourself, on an int array."
    if any(stub.function.name == use.place.function for stub in profile.stubs or []):
        return "Where the old and the new value are both integers, assign to Field directly."
    return (
        "Annotate the type where the values are integers, as in (a : int array). If the type is "
        "an option or the like, skip the stores that change nothing."
    )


def write_barrier(profile: Profile) -> Iterator[Diagnosis]:
    """In bytecode every store comes from the interpreter, so there is nobody to name."""
    total = _barrier_total(profile)
    if not (matters(total, profile) and profile.runtime and profile.runtime.mode == "native"):
        return
    barriers = [function for function in profile.functions if function.id.name in _BARRIERS]
    calls = sum(barrier.calls for barrier in barriers)
    # caml_modify starts a minor collection when the remembered set is full, and its inclusive cost
    # has that in it. So scale each caller's cost down to what the barrier itself ran.
    whole = max(total, sum(barrier.callers.total() for barrier in barriers))
    by_function: defaultdict[str, Counter[Use]] = defaultdict(Counter)
    for use, instructions in uses_of(profile, barriers).items():
        if _stores_integers(use, profile):
            by_function[use.place.function][use] = instructions * total // whole

    noticeable = _NOTICEABLE_SHARE * total
    in_library = [
        name
        for name, uses in by_function.items()
        if any(use.callee not in _BARRIERS and n > noticeable for use, n in uses.items())
    ]

    def weight(uses: Counter[Use]) -> int:
        """Any use of Hashtbl or Queue has stores, so those in the library count for less."""
        return sum(n if use.callee in _BARRIERS else n // HONEST_MARGIN for use, n in uses.items())

    for uses, _ in those_that_matter(((u, weight(u)) for u in by_function.values()), profile):
        ((worst, _),), cost = uses.most_common(1), uses.total()
        # How a library function's stores divide among its callers is not measured.
        is_counted = all(use.callee in _BARRIERS for use in uses) or len(in_library) <= 1
        stores = calls * cost // total if is_counted else None
        where = "" if worst.callee in _BARRIERS else f", mainly within {worst.callee}"
        many = "many" if stores is None else f"about {abbreviated(stores)}"
        yield Diagnosis(
            worst.place,
            stores,
            cost,
            f"It makes {many} stores through the write barrier{where}.",
            _barrier_advice(worst, profile),
        )
