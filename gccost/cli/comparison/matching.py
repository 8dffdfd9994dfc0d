# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds the same function, site and finding in two builds."""

import os
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

from ..findings.finding import Finding
from ..profile.heap import Site
from ..profile.holders import Container
from ..profile.model import Function, Profile
from ..profile.places import Place
from .alignment import Pair, Traits, align

# What tells namesakes apart: an ordinal, a binary's name, or the suffix of a compiler's copy.
_SUFFIXES = re.compile(r"(?:#\d+| \([^()]*\)|\.(?:constprop|isra|part|lto_priv)\.\d+)+$")
_STAMP = re.compile(r"(?<=\.fun)_(\d{1,18})$")
_ORDINAL = re.compile(r"#(\d{1,18})")

_Placed = TypeVar("_Placed", Site, Finding, Container)


@cache
def _stem(name: str) -> str:
    return _STAMP.sub("", _SUFFIXES.sub("", name))


def _number(name: str) -> int:
    match = _STAMP.search(_SUFFIXES.sub("", name)) or _ORDINAL.search(name)
    return int(match[1]) if match else 1


@cache
def _base(path: str | None) -> str:
    return os.path.basename(path or "")


class _Numbered(NamedTuple):
    function: Function
    stem: str
    number: int


def _numbered(profile: Profile) -> list[_Numbered]:
    return [
        _Numbered(f, _stem(f.id.name), profile.hidden_ordinals.get(f.id) or _number(f.id.name))
        for f in profile.functions
    ]


def _traits(each: _Numbered) -> Traits:
    function = each.function
    series = each.stem, _base(function.id.file)
    return Traits(series, each.number, (function.calls, function.self_cost["Ir"]))


def match_functions(old: Profile, new: Profile) -> list[Pair[Function]]:
    before, after = _numbered(old), _numbered(new)
    # A build without -g has no files, so there the name has to do.
    unplaced = {each.stem for each in before + after if each.function.id.file is None}
    pairs = align(
        before,
        after,
        [
            lambda f: (f.stem, _base(f.function.id.file), _base(f.function.id.binary)),
            lambda f: (f.stem, _base(f.function.id.file)),
            lambda f: (f.stem, None if f.stem in unplaced else _base(f.function.id.file)),
        ],
        _traits,
    )
    return [(a.function if a else None, b.function if b else None) for a, b in pairs]


def _match_placed(
    old: list[_Placed],
    new: list[_Placed],
    functions: list[Pair[Function]],
    describe: Callable[[_Placed], tuple[str, Place, tuple[int, ...]]],
) -> list[Pair[_Placed]]:
    """`describe` gives an item's kind, place and counts."""
    old_owners = {a.id.name: index for index, (a, _) in enumerate(functions) if a}
    new_owners = {b.id.name: index for index, (_, b) in enumerate(functions) if b}
    owners = {id(item): old_owners.get(describe(item)[1].function) for item in old}
    owners |= {id(item): new_owners.get(describe(item)[1].function) for item in new}

    def by_owner(item: _Placed) -> tuple[object, ...]:
        kind, place, _ = describe(item)
        return kind, owners[id(item)], _stem(place.function), _base(place.file)

    def by_name(item: _Placed) -> tuple[object, ...]:
        """For a function that one of the builds inlined, or compiled without -g."""
        kind, place, _ = describe(item)
        stem = _stem(place.function)
        return kind, stem, None if stem in loose else id(item)

    def traits(item: _Placed) -> Traits:
        _, place, counts = describe(item)
        return Traits(_base(place.file), place.line or 0, counts)

    places = [(describe(item)[1], owners[id(item)]) for item in old + new]
    loose = {_stem(place.function) for place, owner in places if owner is None or not place.file}
    return align(old, new, [by_owner, by_name], traits)


def match_sites(
    old: list[Site], new: list[Site], functions: list[Pair[Function]]
) -> list[Pair[Site]]:
    def describe(site: Site) -> tuple[str, Place, tuple[int, ...]]:
        return "", site.id, (site.words["allocated"] or 0, site.words["major"] or 0)

    return _match_placed(old, new, functions, describe)


def match_holders(
    old: list[Container], new: list[Container], functions: list[Pair[Function]]
) -> list[Pair[Container]]:
    return _match_placed(old, new, functions, lambda c: (c.root.kind, c.place, (c.bytes,)))


def match_findings(
    old: list[Finding], new: list[Finding], functions: list[Pair[Function]]
) -> list[Pair[Finding]]:
    return _match_placed(old, new, functions, lambda f: (f.kind, f.place, (f.count or 0,)))
