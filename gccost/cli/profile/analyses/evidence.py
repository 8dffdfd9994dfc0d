# SPDX-License-Identifier: GPL-2.0-or-later
"""The evidence for advice."""

from collections import Counter
from dataclasses import replace

from ..evidence import STORE_COUNTS, Cycles, Evidence, added, store_count
from ..model import Profile
from ..places import Place, Renaming, place_renamer, read_place
from ..values import Json, Record, number
from .analysis import Analysis, Reading


def _place(entry: Record, reading: Reading) -> Place:
    name = str(entry["name"]) if "name" in entry else reading.function(entry["function"]).name
    return read_place(name, entry)


def _read(record: Record, reading: Reading) -> Evidence:
    setter, spawner, searcher = record["setter"], record["spawner"], record["list_searcher"]
    stores = [
        (_place(entry, reading), Counter({key: number(entry[key]) for key in STORE_COUNTS}))
        for entry in record["stores"]
    ]
    return Evidence(
        {str(name): number(value) for name, value in record["settings"].items()},
        None if setter is None else _place(setter, reading),
        [Cycles(*map(number, row)) for row in record["cycles"]],
        added(stores),
        None if searcher is None else reading.function(searcher),
        number(record["ephemeron_marking_Ir"]),
        number(record["idle_wakings"]),
        None if spawner is None else _place(spawner, reading),
    )


def _add(terms: list[Evidence], _: Profile) -> Evidence:
    first, *others = [term.settings for term in terms if term.settings] or [{}]
    return Evidence(
        {name: n for name, n in first.items() if all(each.get(name) == n for each in others)},
        next((term.setter for term in reversed(terms) if term.setter), None),
        [cycles for term in terms for cycles in term.cycles],
        added([row for term in terms for row in term.stores.items()]),
        next((term.list_searcher for term in terms if term.list_searcher), None),
        sum(term.ephemeron_marking for term in terms),
        sum(term.idle_wakings for term in terms),
        next((term.spawner for term in reversed(terms) if term.spawner), None),
    )


def _renamed(evidence: Evidence, new: Renaming) -> Evidence:
    moved, searcher = place_renamer(new), evidence.list_searcher
    return replace(
        evidence,
        setter=evidence.setter and moved(evidence.setter),
        stores=added([(moved(place), n) for place, n in evidence.stores.items()]),
        list_searcher=searcher and new.get(searcher, searcher),
        spawner=evidence.spawner and moved(evidence.spawner),
    )


def _as_json(profile: Profile) -> Json:
    if not (evidence := profile.evidence):
        return dict.fromkeys(("settings", "cycles", "stores", "idle_wakings"))
    stores = sorted(evidence.stores.items(), key=lambda row: -store_count(row[1]))
    return {
        "settings": {**evidence.settings, "set_by": evidence.setter and evidence.setter._asdict()},
        "cycles": [cycles._asdict() for cycles in evidence.cycles],
        "stores": [{**place._asdict(), **counts} for place, counts in stores],
        "idle_wakings": evidence.idle_wakings,
    }


EVIDENCE: Analysis[Evidence] = Analysis(
    name="evidence",
    record="evidence",
    read=_read,
    add=_add,
    nothing=Evidence,
    as_json=_as_json,
    renamed=_renamed,
)
