# SPDX-License-Identifier: GPL-2.0-or-later
"""System calls, and the CPU time that they took."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Kernel:
    """Both are by role, and by kind of call. A kind whose time is unknown is only in `calls`."""

    calls: Counter[tuple[str, str]] = field(default_factory=Counter)
    nanoseconds: Counter[tuple[str, str]] = field(default_factory=Counter)
