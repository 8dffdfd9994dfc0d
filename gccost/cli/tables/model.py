# SPDX-License-Identifier: GPL-2.0-or-later
"""A table: its items, and for each column, the cell that an item gives. No figure is text yet."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from ..profile.heap import WORD_BYTES
from ..profile.places import FunctionId, Place

_Item = TypeVar("_Item")


OF_THE_RUN = "shares of the run"


class Medium(Enum):
    TERMINAL = auto()
    PAGE = auto()


class Tone(Enum):
    PLAIN = auto()
    QUIET = auto()
    COLLECTOR = auto()
    WARNING = auto()


class Count(NamedTuple):
    value: int | None  # None if unknown
    tone: Tone = Tone.PLAIN
    may_round: bool = False  # to "12.3M", where room is short


class Size(NamedTuple):
    value: int | None  # in bytes
    tone: Tone = Tone.PLAIN


class Share(NamedTuple):
    value: int | None
    whole: int
    tone: Tone = Tone.PLAIN


class Words(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


class Label(NamedTuple):
    """Names some code. The page links it to its source."""

    code: Place | FunctionId
    caller: Place | None = None
    remark: str = ""  # a warning, for which the row is never left out
    via: Place | None = None  # the package's line that allocated for it
    line: int | None = None  # a function's first
    lead: str = ""  # places it in a tree


class Bar(NamedTuple):
    """Only the page draws it."""

    fraction: float
    tone: Tone


Cell = Count | Size | Share | Words | Label | Bar


def amount(value: int | None) -> Count:
    """A count whose last digits do not matter, as of instructions."""
    return Count(value, may_round=True)


def size_of(words: int | None) -> Size:
    return Size(None if words is None else words * WORD_BYTES)


class Column(NamedTuple, Generic[_Item]):
    heading: str
    cell: Callable[[_Item], Cell]
    only: Medium | None = None
    short_heading: str | None = None  # for the terminal
    is_text: bool = False  # and so aligned to the left
    is_subject: bool = False  # it names the row, so it is text, and the page puts it first


class Table(NamedTuple, Generic[_Item]):
    columns: Sequence[Column[_Item]]
    items: Sequence[_Item]
    left_out: str = ""  # as in "3 more sites"
    is_head: Callable[[_Item], bool] | None = None  # of a group, which the next rows add up to
    base: str = ""  # says what its shares are of, unless their own headings do

    def columns_for(self, medium: Medium) -> list[Column[_Item]]:
        return [column for column in self.columns if column.only in (None, medium)]
