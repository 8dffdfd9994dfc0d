# SPDX-License-Identifier: GPL-2.0-or-later
"""Floats and integers that are put in boxes. docs/findings.md has the rule."""

from collections.abc import Iterator

from ...grouping import grouped
from ...profile.heap import WORD_BYTES, Site
from ...profile.ids import Cause
from ...profile.model import Profile
from ...profile.titles import is_anonymous
from ...text import size
from ..costs import HONEST_MARGIN, sites_by_function, those_that_matter
from ..finding import Diagnosis
from .blocks import words_of
from .mutation import barrier_cost_of, stores_in

# Making a box inline takes six instructions, and reading it another.
_INSTRUCTIONS_PER_BOX = 7
_BOX_WORDS = {"boxed_float": 2, "boxed_integer": 3}

_IN_STUB = "Declare the external's argument and result [@unboxed], with a second stub for that."
_STORED = {
    "boxed_float": "Keep the floats in a record that has only float fields, or in a float array.",
    "boxed_integer": "Keep them as int if 63 bits will do, and otherwise in Bytes or a Bigarray.",
}
_PASSED = {
    "boxed_float": "A float is boxed to pass through a closure, polymorphic code or a call that "
    "is not inlined. Write a for loop, with the floats in local refs or a float array.",
    "boxed_integer": "Use int if 63 bits will do. Otherwise keep the arithmetic within one "
    "function, with a local ref, and mark its helpers [@inline].",
}


def _boxes(sites: list[Site]) -> int:
    return sum(words_of(sites, name) // words for name, words in _BOX_WORDS.items())


def _boxing_functions(profile: Profile) -> list[list[Site]]:
    """An anonymous function counts with a named one that boxes on the same line."""
    everywhere = (site for group in sites_by_function(profile) for site in group)
    sites = [s for s in everywhere if s.words["boxed_float"] or s.words["boxed_integer"]]
    named = {
        s.id[1:]: s.id.function for s in sites if s.id.line and not is_anonymous(s.id.function)
    }

    def owner(site: Site) -> tuple[str, str | None]:
        name = site.id.function
        return named.get(site.id[1:], name) if is_anonymous(name) else name, site.id.file

    return list(grouped(sites, owner).values())


def _stored(sites: list[Site], profile: Profile) -> int:
    """The boxes that these sites' functions store through the write barrier."""
    names = {site.id.function for site in sites}
    return sum(stores_in(name, profile)["boxes"] for name in names)


def _part(cost: int, words: int, all_words: int | None) -> int:
    return cost * words // max(all_words or 1, words)


def _cost(sites: list[Site], profile: Profile) -> int:
    collecting = sum(
        _part(site.causes[Cause.ALLOCATION], words_of([site], *_BOX_WORDS), site.words["allocated"])
        + _part(
            site.causes[Cause.PROMOTION], words_of([site], "boxed_promoted"), site.words["promoted"]
        )
        for site in sites
    )
    storing = barrier_cost_of(_stored(sites, profile), profile)
    return _INSTRUCTIONS_PER_BOX * _boxes(sites) + collecting + storing


def boxed_floats(profile: Profile) -> Iterator[Diagnosis]:
    costs = ((sites, _cost(sites, profile)) for sites in _boxing_functions(profile))
    for sites, cost in those_that_matter(costs, profile, HONEST_MARGIN):
        worst = max(sites, key=lambda site: (not is_anonymous(site.id.function), _boxes([site])))
        name = max(_BOX_WORDS, key=lambda each: words_of(sites, each))
        n_bytes, boxes = WORD_BYTES * words_of(sites, *_BOX_WORDS), _boxes(sites)
        noun = "floats" if name == "boxed_float" else "Int64s, Int32s or Nativeints"
        is_stored = 4 * _stored(sites, profile) > boxes
        is_kept = 4 * words_of(sites, "boxed_promoted") > words_of(sites, *_BOX_WORDS)
        fate = ", and stores them through the write barrier" if is_stored else ""
        advice = (_STORED if is_stored or is_kept else _PASSED)[name]
        yield Diagnosis(
            worst.id,
            boxes,
            cost,
            f"It boxes {size(n_bytes)} of {noun}{fate}. The cost is an estimate.",
            _IN_STUB if worst.stub else advice,
            title=None if name == "boxed_float" else "integers are boxed",
        )
