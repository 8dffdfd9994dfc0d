# SPDX-License-Identifier: GPL-2.0-or-later
"""How functions and lines are told apart."""

from collections.abc import Callable
from typing import NamedTuple

from .values import Json, Record, number_or_none, text_or_none

ROOT = "(root)"  # the tool's name for what is beneath every stack


class Titled(str):
    """A name that says little, as Main.fun_519 does, with a title for people: Main.parse.(fun).

    It is still the name wherever it is compared or written for programs.
    """

    title_text: str

    def __new__(cls, name: str, title: str) -> "Titled":
        self = super().__new__(cls, name)
        self.title_text = title
        return self


def shown(name: str) -> str:
    return name.title_text if isinstance(name, Titled) else name


def base_name(path: str | None) -> str:
    """A large report asks for thousands, and PurePath takes ten times as long."""
    return (path or "").rpartition("/")[2]


class FunctionId(NamedTuple):
    name: str
    file: str | None
    binary: str | None  # the executable or library

    def as_json(self) -> Json:
        return {"name": self.name, "file": self.file, "object": self.binary}


# The new id of each function that has one.
Renaming = dict[FunctionId, FunctionId]


class CallId(NamedTuple):
    caller: FunctionId
    file: str | None  # not the caller's, if the call is in inlined code
    line: int


class Place(NamedTuple):
    """Where a site, a stub, a call or an error is."""

    function: str
    file: str | None
    line: int | None

    @property
    def position(self) -> str:
        """As in "main.ml:12", or as much of that as is known."""
        return base_name(self.file) + (f":{self.line}" if self.line else "")

    @property
    def located(self) -> str:
        name = shown(self.function)
        return f"{name} ({self.position})" if self.position else name


def place_renamer(new: Renaming) -> Callable[[Place], Place]:
    names = {function.name: new[function].name for function in new}
    return lambda place: place._replace(function=names.get(place.function, place.function))


def read_caller(record: Record, key: str = "caller") -> Place | None:
    caller = record.get(key)
    return None if caller is None else read_place(str(caller["function"]), caller)


def read_place(function: str, record: Record) -> Place:
    return Place(function, text_or_none(record["file"]), number_or_none(record["line"]))
