# SPDX-License-Identifier: GPL-2.0-or-later
"""How functions and lines are told apart."""

from typing import NamedTuple


class FunctionId(NamedTuple):
    name: str
    file: str | None
    object: str | None


class SiteId(NamedTuple):
    function: str
    file: str | None
    line: int | None
