# SPDX-License-Identifier: GPL-2.0-or-later
"""The place that each id of a site or a frame stands for."""

from collections import defaultdict

from ..places import Place, base_name, read_place
from ..values import Record, text_or_none
from .analysis import Reading


def _file_key(function: str, file: str) -> tuple[str, str]:
    """The top module and the base name, as in ("Z", "z.ml")."""
    return function.partition(".")[0], base_name(file)


def _real_paths(reading: Reading) -> dict[tuple[str, str], str]:
    """By `_file_key`, where only one file fits.

    Code inlined from another folder's compilation, such as a package's, has a path that starts from
    the wrong folder. Functions that were not inlined have the right one.
    """
    known = {(function.id.name, function.id.file) for function in reading.profile.functions}
    known |= {
        (reading.function(record["function"]).name, text_or_none(record["file"]))
        for record in reading.contents.records
        if record["record"] == "site" and "name" not in record
    }
    paths: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for name, file in known:
        if file:
            paths[_file_key(name, file)].add(file)
    return {key: files.pop() for key, files in paths.items() if len(files) == 1}


def places_by_id(reading: Reading) -> dict[int, Place]:
    """Other records name a site by its id."""

    def place_of(record: Record) -> Place:
        if "name" not in record:
            return read_place(reading.function(record["function"]).name, record)
        name, file, line = read_place(str(record["name"]), record)
        return Place(name, file and paths.get(_file_key(name, file), file), line)

    if reading.places is None:
        paths = _real_paths(reading)
        records = reading.contents.records
        sites = [record for record in records if record["record"] == "site"]
        sites += (frame for r in records if r["record"] == "paths" for frame in r["frames"])
        reading.places = {record["id"]: place_of(record) for record in sites}
    return reading.places
