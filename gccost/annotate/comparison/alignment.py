# SPDX-License-Identifier: GPL-2.0-or-later
"""Pairs the members of two lists whose numbers (stamps, ordinals or lines) may have moved."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)
Pair = tuple[_Item | None, _Item | None]

_EQUAL_COUNTS_BONUS = 3
_LARGEST_TABLE = 250_000  # aligning in order is quadratic


class Traits(NamedTuple):
    number: int  # keeps its order in a rebuild, but not its value
    counts: tuple[int, ...]  # the same wherever the code and its input are


def _grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _likeness(a: Traits, b: Traits, length: int) -> float:
    """Numbers can agree by chance, so all that agree weigh no more than one more pair."""
    counts = zip(a.counts, b.counts, strict=True)
    ratios = (min(x, y) / max(x, y) if x != y else 1 for x, y in counts)
    bonus = _EQUAL_COUNTS_BONUS * (a.counts == b.counts) + (a.number == b.number) / length
    return 1 + sum(ratios) + bonus


def _in_order(old: list[Traits], new: list[Traits]) -> dict[int, int]:
    """The pairs of indices that do not cross, and are the most alike in sum."""
    length = max(len(old), len(new))
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i, a in enumerate(old):
        for j, b in enumerate(new):
            paired = best[i][j] + _likeness(a, b, length)
            best[i + 1][j + 1] = max(paired, best[i][j + 1], best[i + 1][j])
    partners = {}
    i, j = len(old), len(new)
    while i and j:
        if best[i][j] == best[i - 1][j]:
            i -= 1
        elif best[i][j] == best[i][j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            partners[i] = j
    return partners


def _partners(old: list[Traits], new: list[Traits]) -> dict[int, int]:
    if [a.number for a in old] == [b.number for b in new]:
        return {i: i for i in range(len(old))}
    partners = _in_order(old, new) if len(old) * len(new) <= _LARGEST_TABLE else {}
    # Code that was moved is out of order, but still has its counts.
    for trait in "counts", "number":
        taken = set(partners.values())
        waiting = defaultdict(list)
        for j in reversed(range(len(new))):
            if j not in taken:
                waiting[getattr(new[j], trait)].append(j)
        for i, a in enumerate(old):
            if i not in partners and (equals := waiting[getattr(a, trait)]):
                partners[i] = equals.pop()
    return partners


def align(
    old: Iterable[_Item],
    new: Iterable[_Item],
    keys: Sequence[Callable[[_Item], Hashable]],
    traits: Callable[[_Item], Traits],
) -> list[Pair[_Item]]:
    """Pairs items that agree in the first key, then the rest by the next. None is no partner."""
    pairs: list[Pair[_Item]] = []
    for key in keys:
        old_groups, new_groups = _grouped(old, key), _grouped(new, key)
        old, new = [], []
        for name in old_groups | new_groups:
            before = sorted(old_groups.get(name, []), key=lambda item: traits(item).number)
            after = sorted(new_groups.get(name, []), key=lambda item: traits(item).number)
            partners = _partners(list(map(traits, before)), list(map(traits, after)))
            taken = set(partners.values())
            pairs += [(before[i], after[j]) for i, j in partners.items()]
            old += [item for i, item in enumerate(before) if i not in partners]
            new += [item for j, item in enumerate(after) if j not in taken]
    return [*pairs, *((item, None) for item in old), *((None, item) for item in new)]
