# SPDX-License-Identifier: GPL-2.0-or-later
"""What the reader, the sum and the JSON report ask of an analysis."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from .. import ids
from ..callgrind import Contents
from ..model import Profile
from ..places import FunctionId, Place, Renaming
from ..values import Json, Record

_Results = TypeVar("_Results")


class Reading:
    """A file, and the profile that is being built from its records."""

    def __init__(self, contents: Contents, profile: Profile) -> None:
        self.contents, self.profile = contents, profile
        self.unknown_ids: set[str] = set()
        self.places: dict[int, Place] | None = None  # see site_places.py

    def function(self, number: int) -> FunctionId:
        return self.contents.functions[number]

    def id(self, family: str, value: object) -> str:
        """Accepts any id, and keeps a list of those that are not known."""
        text = str(value)
        if text not in ids.KNOWN[family]:
            self.unknown_ids.add(f"{family} {text}")
        return text


class Analysis(NamedTuple, Generic[_Results]):
    name: str  # the field of Profile with its results, which is None if it did not run
    record: str  # the kind that `read` is called for
    read: Callable[[Record, Reading], _Results | None]
    # Given the results of every term, and the sum so far.
    add: Callable[[list[_Results], Profile], _Results | None]
    nothing: Callable[[], _Results]  # results that change no sum
    as_json: Callable[[Profile], Json]  # its keys in the report, which are null if it did not run

    # If findings rest on it, its name for users: "Not compared, since the old profile has none: X."
    title: str | None = None
    # If its results must add up to the profile's totals, whether they do. Those of a whole process
    # cannot in one thread's file, so there they are withheld until the files are joined.
    adds_up: Callable[[_Results, Profile], bool] | None = None
    # If it names functions.
    renamed: Callable[[_Results, Renaming], _Results] | None = None
    # If it holds state, such as the live words: a dump's results without what the next repeats.
    without_state: Callable[[_Results], _Results] | None = None
    # Mends what adding gets wrong for one process, such as a peak. Given the sum, and the dumps.
    after_joining: Callable[[Profile, list[Profile]], None] | None = None
