# SPDX-License-Identifier: GPL-2.0-or-later
"""How functions and lines are told apart."""

from pathlib import PurePath
from typing import NamedTuple


class FunctionId(NamedTuple):
    name: str
    file: str | None
    binary: str | None  # the executable or library

    def as_json(self) -> dict[str, str | None]:
        return {"name": self.name, "file": self.file, "object": self.binary}


class CallId(NamedTuple):
    caller: FunctionId
    file: str | None  # not the caller's, if the call is in inlined code
    line: int


class Place(NamedTuple):
    function: str
    file: str | None
    line: int | None

    @property
    def position(self) -> str:
        """As in "main.ml:12", or as much of that as is known."""
        return PurePath(self.file or "").name + (f":{self.line}" if self.line else "")

    @property
    def located(self) -> str:
        return f"{self.function} ({self.position})" if self.position else self.function
