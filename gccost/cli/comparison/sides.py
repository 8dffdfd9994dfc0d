# SPDX-License-Identifier: GPL-2.0-or-later
"""One thing, as the old profile and the new one have it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Sides(Generic[_Item]):
    """A side is None where the item is absent."""

    old: _Item | None
    new: _Item | None

    @property
    def latest(self) -> _Item:
        item = self.old if self.new is None else self.new
        assert item is not None
        return item
