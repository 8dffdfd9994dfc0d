# SPDX-License-Identifier: GPL-2.0-or-later
"""Folded stacks: a line "OUTERMOST;...;INNERMOST COUNT" for each, in instructions or words."""

from collections import Counter

from ..profile.model import Profile
from ..profile.paths import METRICS, CallPath, frame_names
from ..text import printable


def folded(profile: Profile, paths: list[CallPath], metric: str) -> bytes:
    # The format has no escaping, so its separator is spelled out as control characters are.
    names = {
        function: printable(name).replace(";", r"\x3b")
        for function, name in frame_names(paths, profile.first_lines).items()
    }
    stacks: Counter[str] = Counter()
    for path in paths:
        stacks[";".join([names[p.function] for p in path.frames])] += METRICS[metric].of(path) or 0
    return "".join(f"{stack} {n}\n" for stack, n in sorted((+stacks).items())).encode()
