# SPDX-License-Identifier: GPL-2.0-or-later
"""Pairs the members of two lists whose numbers may have moved.

After an edit, the closure Main.fun_120 may be Main.fun_131, the namesake f#2 may be f#3, and the
site on line 40 may be on line 42. Their order and their counts still show which is which.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from ..grouping import grouped

_Item = TypeVar("_Item")
Pair = tuple[_Item | None, _Item | None]

_EQUAL_COUNTS_BONUS = 3
_FEWEST_TO_VOTE = 3
_LARGEST_TABLE = 250_000  # aligning in order is quadratic


class Traits(NamedTuple):
    series: Hashable  # what the number counts within, such as a file
    number: int  # keeps its order in a rebuild, but not its value
    counts: tuple[int, ...]  # the same wherever the code and its input are


def _likeness(a: Traits, b: Traits, length: int) -> float:
    """Equal numbers may be chance, so over a whole list they add no more than one pair does."""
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


def _unique_counts(side: list[Traits]) -> set[Traits]:
    groups = grouped(side, lambda each: each.counts)
    return {group[0] for group in groups.values() if len(group) == 1}


def _unmoved(old: list[Traits], new: list[Traits]) -> Iterable[Traits]:
    """Those that have kept their number, and not by chance.

    If lines 10, 12 and 14 become 12, 14 and 16, two numbers agree, but a shift of 2 explains three.
    So equal numbers count only if they are twice as many as any one shift explains, or if an item's
    counts are unique and equal too.
    """
    before, after = {a.number for a in old}, {b.number for b in new}
    if before == after:
        return old
    common = before & after
    if len(common) >= _FEWEST_TO_VOTE and len(old) * len(new) <= _LARGEST_TABLE:
        shifts = Counter(b - a for a in before for b in after if a != b)
        if len(common) >= 2 * max(shifts.values()):
            return [a for a in old if a.number in common]
    return _unique_counts(old) & _unique_counts(new)


def _partners(old: list[Traits], new: list[Traits], settled: int) -> dict[int, int]:
    """Both are sorted. Numbers up to `settled` have not moved: one with no match did not run."""
    before, after = [a.number for a in old], [b.number for b in new]
    if before == after:
        return {i: i for i in range(len(old))}
    first_old = first_new = 0
    if not set(before).isdisjoint(after):
        first_old, first_new = bisect(before, settled), bisect(after, settled)
    indices = {number: j for j, number in enumerate(after[:first_new])}
    partners = {i: indices.pop(n) for i, n in enumerate(before[:first_old]) if n in indices}
    if (len(old) - first_old) * (len(new) - first_new) <= _LARGEST_TABLE:
        aligned = _in_order(old[first_old:], new[first_new:])
        partners |= {first_old + i: first_new + j for i, j in aligned.items()}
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
    """Pairs items that agree in a key. Those that agree with nothing try the next key."""

    def in_order(items: Iterable[_Item]) -> list[_Item]:
        return sorted(items, key=lambda item: traits(item).number)

    pairs: list[Pair[_Item]] = []
    for key in keys:
        olds, news = grouped(in_order(old), key), grouped(in_order(new), key)
        groups = [(olds.get(name, []), news.get(name, [])) for name in olds | news]
        described = [(list(map(traits, a)), list(map(traits, b))) for a, b in groups]
        # An edit moves all that follows it, so whatever precedes an unmoved item is unmoved too.
        settled: Counter[Hashable] = Counter()
        for each in (each for group in described for each in _unmoved(*group)):
            settled[each.series] = max(settled[each.series], each.number)
        old, new = [], []
        for (before, after), (a, b) in zip(groups, described, strict=True):
            if not before or not after:
                old += before
                new += after
                continue
            partners = _partners(a, b, settled[a[0].series])
            taken = set(partners.values())
            pairs += [
                (x, after[partners[i]] if i in partners else None) for i, x in enumerate(before)
            ]
            pairs += [(None, item) for j, item in enumerate(after) if j not in taken]
    return [*pairs, *((item, None) for item in old), *((None, item) for item in new)]
