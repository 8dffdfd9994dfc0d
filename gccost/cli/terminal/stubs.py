# SPDX-License-Identifier: GPL-2.0-or-later
"""The tables of C stubs."""

from collections import Counter
from pathlib import PurePath

from rich.text import Text

from ..profile.model import Profile
from ..profile.ordering import stub_causes, stubs_by_cost
from ..profile.places import Place
from ..profile.stubs import FATES, Stub
from ..text import abbreviated, count, percent
from .causes import place_label
from .layout import COLLECTOR, QUIET, WARNING, Cell, styled, table_without

# The headings, here and on the page, of what is measured for OCaml alone.
_OCAML_COLUMNS = frozenset(
    {"GC caused", "Bytes in", "Out", "Bytes out", "Plain roots", "Gen.", "Generational roots"}
    | {"Awaiting GC", "Declared", "Peak dead", "Wait Ir", "Finaliser Ir"}
)


def absent_columns(profile: Profile) -> frozenset[str]:
    return frozenset() if profile.is_ocaml else _OCAML_COLUMNS


def _label(stub: Stub) -> Text:
    name, file, binary = stub.function
    return place_label(Place(name, file or PurePath(binary or "").name, stub.line))


def _matters(stub: Stub) -> bool:
    return any((stub.objects, stub.counts["plain_roots"], stub.counts["generational_roots"]))


def _caused(causes: Counter[str] | None, profile: Profile) -> Text:
    return styled(
        "?" if causes is None else percent(causes.total(), profile.total["Ir"]), COLLECTOR
    )


def stub_table(profile: Profile, top: int) -> list[Text]:
    """Shows the `top` costliest stubs, and every stub that has C objects or roots."""

    def row(stub: Stub, cost: int) -> list[Cell]:
        label = _label(stub)
        if stub.caller:
            label.append_text(styled("  from ", QUIET)).append_text(place_label(stub.caller))
        counts = ("bytes_to_ocaml", "bytes_from_ocaml", "plain_roots", "generational_roots")
        return [
            f"{stub.calls:,}",
            percent(cost, profile.total["Ir"]),
            _caused(None if causes is None else causes[stub.function.name], profile),
            *(abbreviated(stub.counts[name]) for name in counts),
            label,
        ]

    if not profile.stubs:
        return []
    causes = stub_causes(profile)
    rows = [
        row(stub, cost)
        for rank, (stub, cost) in enumerate(stubs_by_cost(profile))
        if top == 0 or rank < top or _matters(stub)
    ]
    headings = ["Calls", "Incl.", "GC caused", "Bytes in", "Out", "Plain roots", "Gen.", "Stub"]
    lines = table_without(absent_columns(profile), headings, rows)
    if hidden := len(profile.stubs) - len(rows):
        lacking = "C objects or roots" if profile.is_ocaml else "C objects"
        lines.append(styled(f"{count(hidden, 'more stub')}, with no {lacking}", QUIET))
    return lines


def _object_row(stub: Stub) -> list[Cell]:
    *fates, leaked = ("?" if stub.counts[f] is None else f"{stub.counts[f]:,}" for f in FATES)
    declared, wait = stub.counts["declared_bytes"], stub.counts["mean_wait_Ir"]
    return [
        f"{stub.objects:,}",
        *fates,
        styled(leaked, WARNING if stub.counts["leaked"] else ""),
        abbreviated(stub.owned_bytes),
        "a ratio" if declared is None else abbreviated(declared),
        abbreviated(stub.counts["peak_dead_bytes"]),
        abbreviated(wait) if wait is not None or stub.counts["live"] is None else "",
        abbreviated(stub.counts["finaliser_Ir"]),
        styled(stub.function.name),
    ]


def object_table(profile: Profile) -> list[Text]:
    rows = [_object_row(stub) for stub, _ in stubs_by_cost(profile) if stub.objects]
    headings = ["C objects", "Live", "Awaiting GC", "Freed", "Leaked", "Bytes owned", "Declared"]
    headings += ["Peak dead", "Wait Ir", "Finaliser Ir", "Stub"]
    return table_without(absent_columns(profile), headings, rows) if rows else []
