# SPDX-License-Identifier: GPL-2.0-or-later
"""The runtime's counts of its collections, by kind and by generation, and of its domains."""

from itertools import zip_longest

from ..generations import UNCOLLECTED, Generation
from ..model import COLLECTION_KINDS, Profile
from ..values import Json, Record, number, number_or_none, sum_if_known
from .analysis import Analysis, Reading

_Counts = dict[str, int | None]


def _read_collections(record: Record, _: Reading) -> _Counts:
    return {kind: number_or_none(record[kind]) for kind in COLLECTION_KINDS}


def _add_collections(terms: list[_Counts], _: Profile) -> _Counts:
    return {kind: sum_if_known([term[kind] for term in terms]) for kind in COLLECTION_KINDS}


COLLECTIONS: Analysis[_Counts] = Analysis(
    name="collections",
    record="collections",
    read=_read_collections,
    add=_add_collections,
    nothing=lambda: dict.fromkeys(COLLECTION_KINDS, 0),
    as_json=lambda profile: {"collections": profile.collections},
)


_FIGURES = "Ir", "examined", "freed"


def _read_generations(record: Record, _: Reading) -> list[Generation]:
    return [
        Generation(
            number(entry["collections"]), *(number_or_none(entry.get(key)) for key in _FIGURES)
        )
        for entry in record["generations"]
    ]


def _add_generations(terms: list[list[Generation]], total: Profile) -> list[Generation] | None:
    """Generation 1 of GHC is not generation 1 of CPython, so they need one runtime."""
    if not total.runtime:
        return None
    return [
        Generation(
            sum(each.collections for each in group),
            sum_if_known([each.instructions for each in group]),
            sum_if_known([each.examined for each in group]),
            sum_if_known([each.freed for each in group]),
        )
        for group in zip_longest(*terms, fillvalue=UNCOLLECTED)
    ]


def _generations_as_json(profile: Profile) -> Json:
    entries = [
        dict(zip(("collections", *_FIGURES), each.as_reported(), strict=True))
        for each in profile.generations or []
    ]
    return {"generations": None if profile.generations is None else entries}


GENERATIONS: Analysis[list[Generation]] = Analysis(
    name="generations",
    record="generations",
    read=_read_generations,
    add=_add_generations,
    nothing=list,
    as_json=_generations_as_json,
)

DOMAINS: Analysis[int] = Analysis(
    name="domains",
    record="domains",
    read=lambda record, _: number(record["count"]),
    add=lambda terms, _: max(terms),
    nothing=int,
    as_json=lambda profile: {"domains": profile.domains},
)
