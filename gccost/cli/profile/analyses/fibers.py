# SPDX-License-Identifier: GPL-2.0-or-later
"""The fibers that were dropped."""

from ...grouping import grouped
from ..memory import DroppedFibers
from ..places import Renaming, place_renamer
from ..values import Record, number
from .analysis import Analysis, Reading
from .site_places import places_by_id


def _add(terms: list[list[DroppedFibers]]) -> list[DroppedFibers]:
    groups = grouped((each for term in terms for each in term), lambda each: each.place)
    return [
        DroppedFibers(place, sum(each.number for each in group), sum(each.bytes for each in group))
        for place, group in groups.items()
    ]


def _read(record: Record, reading: Reading) -> list[DroppedFibers]:
    places, rows = places_by_id(reading), record["dropped"]
    return _add([[DroppedFibers(places[s], number(n), number(size)) for s, n, size in rows]])


def _renamed(fibers: list[DroppedFibers], new: Renaming) -> list[DroppedFibers]:
    moved = place_renamer(new)
    return [each._replace(place=moved(each.place)) for each in fibers]


FIBERS: Analysis[list[DroppedFibers]] = Analysis(
    name="dropped_fibers",
    record="fibers",
    read=_read,
    add=lambda terms, _: _add(terms),
    nothing=list,
    as_json=lambda _: {},
    renamed=_renamed,
    without_state=lambda _: [],
)
