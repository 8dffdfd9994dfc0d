# SPDX-License-Identifier: GPL-2.0-or-later
"""Checks the values in a record. Each raises ValueError for one that is not of its kind."""

from typing import Any

Record = dict[str, Any]
Json = dict[str, Any]  # an object that a command prints


def number(value: Any) -> int:
    if type(value) is not int or not 0 <= value < 2**64:
        raise ValueError("not a count")
    return value


def number_or_none(value: Any) -> int | None:
    """A profile has very many of these, so the usual case makes no further call."""
    return value if value is None or (type(value) is int and 0 <= value < 2**64) else number(value)


def text_or_none(value: Any) -> str | None:
    return None if value is None else str(value)


def sum_if_known(values: list[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return sum(known) if len(known) == len(values) else None
