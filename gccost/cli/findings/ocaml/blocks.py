# SPDX-License-Identifier: GPL-2.0-or-later
"""Words for what a site makes."""

import re
from collections.abc import Mapping

from ...profile.heap import WORD_BYTES, Block, Site
from ...profile.ids import BlockKind
from ...profile.library import library_calls_at
from ...profile.model import Profile
from ...profile.places import Place
from ...text import block_size

_NOUNS: dict[str, str] = {
    BlockKind.RECORD: "records, tuples or cells",
    BlockKind.ARRAY: "arrays",
    BlockKind.FLOAT: "boxed floats",
    BlockKind.BOXED_INTEGER: "boxed integers",
    BlockKind.CLOSURE: "closures",
    BlockKind.STRING: "strings or bytes",
    BlockKind.FLOAT_ARRAY: "float arrays",
    BlockKind.CUSTOM: "Bigarrays or other custom blocks",
    BlockKind.EPHEMERON: "weak arrays or ephemerons",
}


def kind_of(block: Block | None) -> str:
    return block.kind if block else ""


def noun_for(block: Block | None) -> str:
    return _NOUNS.get(kind_of(block), "blocks")


def what_they_are(block: Block | None) -> str:
    """A sentence to add."""
    if not block:
        return ""
    return f" They are {noun_for(block)} of about {block_size(block.words * WORD_BYTES)}."


def words_of(sites: list[Site], *names: str) -> int:
    return sum(site.words[name] or 0 for site in sites for name in names)


def by_callee(place: Place, choices: Mapping[str, str], profile: Profile) -> str | None:
    """The first choice whose pattern starts the name of a library function that the line calls."""
    callees = library_calls_at(profile, place)
    fitting = (text for key, text in choices.items() if any(re.match(key, c) for c in callees))
    return next(fitting, None)
