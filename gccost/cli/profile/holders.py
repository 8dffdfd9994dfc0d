# SPDX-License-Identifier: GPL-2.0-or-later
"""What keeps live data alive. A container *retains* what would be freed with it."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from .heap import BYTECODE, NO_OWNER, WORD_BYTES
from .ids import RootKind
from .places import Place

PERIODS = 20  # into which the process's work is divided
# Of what it retains. A record that only leads to two tables is no holder; the tables are.
_LEAST_OWN_SHARE = 0.2
_UNKNOWN_C_ROOT = "a root of the runtime or of C"  # the runtime registers some, as for Domain.DLS
_ROOTS_OF_ONE_BLOCK = RootKind.C_ROOT, RootKind.FINALISER, RootKind.OUTSIDE


class Root(NamedTuple):
    kind: str  # a RootKind, unless the tool is newer
    place: Place | None  # a global's `let`, a frame's line, or the line that registered a C root
    unit: str | None  # a global's module

    @property
    def has_let(self) -> bool:
        """Whether a global's block was made in its own module, and not by a package or a helper."""
        if not (self.place and self.place.file):
            return False
        module = re.split(r"\.|__", self.unit or "")[-1].lower()
        return not module or module == PurePath(self.place.file).name.partition(".")[0].lower()

    @property
    def description(self) -> str:
        if self.place and self.place.function == BYTECODE:
            return "a variable of the program"
        match self.kind:
            case RootKind.GLOBAL:
                return f"a global of {self.unit}" if self.unit else "a global"
            case RootKind.STACK:
                return f"a local of {self.place.located}" if self.place else "a local"
            case RootKind.C_ROOT:
                return f"a C root of {self.place.located}" if self.place else _UNKNOWN_C_ROOT
            case RootKind.FINALISER:
                return "a finaliser"
            case RootKind.OUTSIDE:
                return "C code, not Python"
        return "a root of the runtime"


class Content(NamedTuple):
    """The blocks of one site in a container."""

    site: Place
    blocks: int
    words: int
    c_bytes: int

    @property
    def bytes(self) -> int:
        return self.words * WORD_BYTES + self.c_bytes


class Growth(NamedTuple):
    """The blocks by which a container was seen to grow."""

    entries: Content
    is_local: bool  # only a variable held it, so it was gone by the end
    is_at_exit: bool  # and not at a dump


@dataclass(eq=False)
class Container:
    site: Place
    is_group: bool  # many small blocks of one site, which no one container dominates
    blocks: int
    retained_words: int  # this and the next include its children
    retained_c_bytes: int
    root: Root
    path: list[Place]  # between the root and it, outermost first
    contents: list[Content]  # the largest sites, without its children
    entries: Content  # of its *adder*, the site that adds to it
    entry_count: int  # an estimate, since the adder may make several blocks for each
    knows_c: bool  # if not, as with the audit off, its C bytes are 0 here
    children: list["Container"] = field(default_factory=list)
    growth: Growth | None = None
    marked_words: int | None = None  # an estimate for the whole run, with its children

    @property
    def bytes(self) -> int:
        return self.retained_words * WORD_BYTES + self.retained_c_bytes

    @property
    def own_bytes(self) -> int:
        return self.bytes - sum(child.bytes for child in self.children)

    @property
    def place(self) -> Place:
        """Where it was made. Static data, as in `let seen = ref []` with flambda, has no site."""
        return self.entries.site if self.site.function == NO_OWNER else self.site

    @property
    def is_shared(self) -> bool:
        """A group's blocks are in several containers, unless each has a root of its own."""
        has_own_roots = self.root.kind in _ROOTS_OF_ONE_BLOCK and not self.path
        return self.is_group and not has_own_roots

    @property
    def held_by(self) -> str:
        """As in "a global of Main", or "within a global of Main (main.ml:2)"."""
        root, holder = self.root, self.root.description
        is_inner = root.kind == RootKind.GLOBAL and root.place not in (None, self.site)
        if is_inner and root.place and (position := root.place.position):
            holder += f" ({position})" if root.has_let else f" (made at {position})"
        if self.is_shared:
            return f"shared by several holders, such as {holder}"
        return f"within {holder}" if self.path or holder != root.description else holder

    def words_from(self, site: Place) -> int:
        return sum(content.words for content in self.contents if content.site == site)

    def is_like(self, other: "Container") -> bool:
        """Whether they are one container, at two moments."""
        return (self.site, self.entries.site) == (other.site, other.entries.site)


def by_size(containers: list[Container]) -> list[Container]:
    return sorted(containers, key=lambda container: -container.bytes)


def holder_of(site: Place, containers: list[Container]) -> Container | None:
    """The one with the most of the site's words."""
    holding = [container for container in containers if container.words_from(site)]
    return max(holding, key=lambda container: container.words_from(site)) if holding else None


@dataclass
class Snapshot:
    """The containers at one moment. Each has at least a hundredth of the live data."""

    live_words: int
    live_c_bytes: int
    containers: list[Container]  # parents first

    @property
    def bytes(self) -> int:
        return self.live_words * WORD_BYTES + self.live_c_bytes

    @property
    def outermost(self) -> list[Container]:
        inner = {child for container in self.containers for child in container.children}
        return by_size([container for container in self.containers if container not in inner])

    @property
    def holders(self) -> list[Container]:
        """Those where data accumulates, the largest first."""
        return by_size(
            [c for c in self.containers if c.growth or c.own_bytes >= _LEAST_OWN_SHARE * c.bytes]
        )


@dataclass
class Holders:
    peak: Snapshot | None = None  # of live data; in a sum, that of the largest process
    end: Snapshot | None = None
    growing: list[Container] = field(default_factory=list)  # in any process, as last seen
