# SPDX-License-Identifier: GPL-2.0-or-later
"""The rules of the FFI that any runtime has. Each runtime adds advice in its own terms."""

from ..text import block_size, count
from .finding import FfiRule

LEAK = FfiRule(
    "C memory leaks",
    lambda b: (
        f"{count(b.number, 'C block')} leaked, {block_size(b.bytes)}: {'; '.join(b.details)}."
    ),
    "Free it on every path.",
    {"outer-freed": "Free the inner blocks before the outer one."},
)
DOUBLE_FREE = FfiRule(
    "C memory is freed twice",
    lambda b: f"It frees a C block that is later freed again, {b.times}.",
    "Free it in one place only.",
)

FFI_RULES = {"leak": LEAK, "double-free": DOUBLE_FREE}
