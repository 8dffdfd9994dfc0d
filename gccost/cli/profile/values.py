# SPDX-License-Identifier: GPL-2.0-or-later
"""Checks the values in a record. Each raises ValueError for one that is not of its kind."""

from collections.abc import Iterable
from typing import Any, TypeVar

Record = dict[str, Any]
Json = dict[str, Any]  # an object that a command prints

_Item = TypeVar("_Item")


def number(value: Any) -> int:
    if type(value) is not int or not 0 <= value < 2**64:
        raise ValueError("not a count")
    return value


def number_or_none(value: Any) -> int | None:
    return None if value is None else number(value)


def numbers(values: Iterable[Any], *, may_lack: bool = False) -> list[Any]:
    """Several times faster than a call for each. With `may_lack`, any of them may be None."""
    checked = list(values)
    for value in checked:
        if (type(value) is not int or value >> 64) and not (may_lack and value is None):
            raise ValueError("not a count")
    return checked


def text_or_none(value: Any) -> str | None:
    return None if value is None else str(value)


def all_known(values: list[_Item | None]) -> list[_Item] | None:
    known = [value for value in values if value is not None]
    return known if len(known) == len(values) else None


def sum_if_known(values: list[int | None]) -> int | None:
    return None if (known := all_known(values)) is None else sum(known)
