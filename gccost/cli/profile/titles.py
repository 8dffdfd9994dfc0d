# SPDX-License-Identifier: GPL-2.0-or-later
"""Titles for the functions whose names tell a reader little."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict

from .callgrind import Contents
from .places import CallId, FunctionId, Titled
from .values import Record, number

_ANONYMOUS = re.compile(r"\.(?:fun_\d+|anon_fn.*)(?:#\d+)?$")
_ORDINAL = re.compile(r"#\d+$")
_TOP_LEVEL = re.compile(r"^((?:[A-Z][^.]*\.)+[^.#]+).*")
_ADDRESS = re.compile(r"\+0x[0-9a-f]+$")
_PHASE_COLUMNS = {f"Gc{p.title()}Ir": p for p in ("minor", "roots", "mark", "sweep", "compact")}


def is_anonymous(name: str) -> bool:
    return _ANONYMOUS.search(name) is not None


def _stem(name: str) -> str:
    return _ORDINAL.sub("", name) if "#" in name else name


def _with_phase(name: str, cost: dict[str, int]) -> str | None:
    """For a stripped function that is mostly the collector's."""
    if 2 * cost.get("GcIr", 0) <= cost["Ir"]:
        return None
    column = max(_PHASE_COLUMNS, key=lambda each: cost.get(each, 0))
    is_main = 2 * cost.get(column, 0) > cost["GcIr"]
    return f"{name} (GC {_PHASE_COLUMNS[column]})" if is_main else f"{name} (GC)"


def _guess_definitions(contents: Contents, definitions: dict[int, str], lines: list[int]) -> None:
    """A function that only makes a tail call has nothing in the frame table.

    It is within the top-level function that has the nearest first line or call before it.
    """
    known: defaultdict[str | None, dict[int, str]] = defaultdict(dict)
    starts = {f: number(line) for f, line in zip(contents.functions.values(), lines, strict=False)}
    names = {f: definitions.get(n, f.name) for n, f in contents.functions.items()}
    lacking = {n: f for n, f in contents.functions.items() if is_anonymous(names[f])}
    if not (files := {function.file for function in lacking.values() if starts.get(function)}):
        return
    calls = (call for calls in contents.callers.values() for call in calls)
    for function, file, line in [*calls, *((f, f.file, line) for f, line in starts.items())]:
        name = names[function]
        if file in files and file == function.file and not is_anonymous(name):
            known[file][line] = _TOP_LEVEL.sub(r"\1", name)
    ordered = {file: sorted(by_line) for file, by_line in known.items()}
    for n, function in lacking.items():
        before = ordered.get(function.file, [])
        if starts.get(function) and (index := bisect_right(before, starts[function])):
            outer = known[function.file][before[index - 1]]
            definitions[n] = f"{outer.removesuffix('.entry').removesuffix('.(fun)')}.(fun)"


def add_titles(contents: Contents, record: Record) -> None:
    """Takes the `definitions` record."""
    definitions = {number(n): str(name) for n, name in record["names"]}
    _guess_definitions(contents, definitions, record["lines"])
    stems = Counter(_stem(function.name) for function in contents.functions.values())
    titled: dict[FunctionId, FunctionId] = {}
    for n, function in contents.functions.items():
        name, title = function.name, None
        if _ADDRESS.search(name):
            cost = dict(zip(contents.events, contents.self_costs.get(n, [0]), strict=False))
            title = definitions.get(n) or _with_phase(name, cost)
        elif is_anonymous(name) or stems[_stem(name)] > 1:
            title = definitions.get(n, name)
        if title:
            titled[function] = function._replace(name=Titled(name, title))
    contents.functions = {n: titled.get(each, each) for n, each in contents.functions.items()}
    for n, calls in contents.callers.items():
        if not titled.keys().isdisjoint([call.caller for call in calls]):
            contents.callers[n] = Counter(
                {CallId(titled.get(f, f), file, line): c for (f, file, line), c in calls.items()}
            )
