# SPDX-License-Identifier: GPL-2.0-or-later
"""The table of C stubs."""

from rich.text import Text

from ..profile.model import Profile, Stub
from ..text import count, percent
from .functions import label
from .layout import QUIET, Cell, styled, table
from .ordering import stubs_by_cost


def _memory(stub: Stub) -> list[Cell]:
    if stub.objects == 0:
        return ["0", "", "", ""]
    declared = "a ratio" if stub.declared_bytes is None else f"{stub.declared_bytes:,}"
    return [f"{stub.objects:,}", f"{stub.freed:,}", declared, f"{stub.owned_bytes:,}"]


def stub_table(profile: Profile, top: int) -> list[Text]:
    """Shows the `top` costliest stubs, and every stub that handed over C memory."""
    if not profile.stubs:
        return [] if profile.stubs is None else [styled("No C stubs were called.")]
    rows = [
        [
            f"{stub.calls:,}",
            percent(cost, profile.total["Ir"]),
            *_memory(stub),
            label(stub.function),
        ]
        for rank, (stub, cost) in enumerate(stubs_by_cost(profile))
        if top == 0 or rank < top or stub.objects > 0
    ]
    headings = ["Calls", "Incl.", "C objects", "Freed", "Bytes declared", "Bytes owned", "Stub"]
    lines = table(headings, rows, left={len(headings) - 1})
    if hidden := len(profile.stubs) - len(rows):
        lines.append(styled(f"{count(hidden, 'more stub')}, with no C objects", QUIET))
    return lines
