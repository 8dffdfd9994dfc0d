# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the part of the Callgrind format that the tool writes (docs/format.md)."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import add
from typing import Any, TypeVar

from .places import CallId, FunctionId
from .values import Record

FORMAT_VERSION = 1
MARKER = "# callgrind format"
RECORD_PREFIX = "# gccost "

_SITE_PREFIXES = RECORD_PREFIX + '{"record":"site",', RECORD_PREFIX + '{"record": "site",'
_BATCH = 256  # lines that are worked on together; they fit in the processor's cache
_DAMAGE = ValueError, KeyError, TypeError, RecursionError  # what parsing a damaged line raises
_REFERENCE = re.compile(r"\((\d+)\)(?: (.*))?")
# The reader spells a byte that is not UTF-8 as \xNN, which JSON does not know.
_BYTE_ESCAPE = re.compile(r"\\\\|\\(?=x)")
_NAME_TABLES = {"ob": "ob", "cob": "ob", "fn": "fn", "cfn": "fn"} | dict.fromkeys(
    ("fl", "fi", "fe", "cfi"), "fl"
)

_Value = TypeVar("_Value")
_Row = list[int]  # the counts of one line, in the order of the events


class FormatError(Exception):
    """Completes the sentence "FILE ..."."""


@dataclass
class Contents:
    """Costs are lists in the order of `events`. Functions are known by their number."""

    command: str = ""
    thread: str = ""
    events: list[str] = field(default_factory=list)
    totals: list[int] | None = None
    functions: dict[int, FunctionId] = field(default_factory=dict)
    self_costs: dict[int, list[int]] = field(default_factory=dict)
    inclusive_costs: dict[int, list[int]] = field(default_factory=dict)
    # Inclusive instructions, by callee.
    callers: dict[int, Counter[CallId]] = field(default_factory=lambda: defaultdict(Counter))
    line_instructions: dict[str, Counter[int]] = field(default_factory=dict)  # by file
    records: list[Record] = field(default_factory=list)


def _known(path: str) -> str | None:
    if path.startswith("/./"):
        return path[2:]
    return None if path == "???" else path


def _decoded(text: str) -> Any:
    return json.loads(_BYTE_ESCAPE.sub(r"\\\\", text) if "\\" in text else text)


def _column_sums(rows: list[_Row], width: int) -> _Row:
    sums = [0] * width
    for start in range(0, len(rows), _BATCH):
        sums = list(map(sum, zip(sums, *rows[start : start + _BATCH], strict=False)))
    return sums


def _add_to(costs: dict[int, list[int]], number: int, row: list[int]) -> None:
    costs[number] = list(map(add, costs[number], row)) if number in costs else row


class _Parser:
    def __init__(self) -> None:
        self.contents = Contents()
        self.has_format = False
        self.names: dict[str, dict[int, str]] = {"ob": {}, "fl": {}, "fn": {}}
        self.current: dict[str, int] = {}
        # Names that the file does not number get negative numbers here.
        self.plain_numbers: dict[tuple[str, int, str], int] = {}
        self.positions = ["line"]
        self.line = 0
        self.in_call = False
        self.file: str | None = None
        self.file_lines: Counter[int] | None = None
        self.own_rows: list[_Row] = []  # of the current function, that are not yet added up
        self.references: dict[str, tuple[str, int]] = {}  # of each line like "cfn=(12)" so far
        self.site_texts: list[str] = []  # of the `site` records in a row that are not yet decoded
        self.line_parsers = _LINE_PARSERS

    def parse_other(self, line: str) -> None:
        if not (line := line.strip()):
            return
        if self.contents.totals is not None and line[0] != "#":
            raise ValueError("it goes on after its totals")
        self.line_parsers.get(line[0], _Parser._parse_header)(self, line)

    def parse_comment(self, line: str) -> None:
        if line.startswith(_SITE_PREFIXES):
            self.site_texts.append(line[len(RECORD_PREFIX) :])
            if len(self.site_texts) == _BATCH:
                self.decode_sites()
        elif line.startswith(RECORD_PREFIX):
            self.decode_sites()
            self._parse_record(line.removeprefix(RECORD_PREFIX))

    def _row(self, words: list[str], may_be_negative: bool) -> _Row:
        row = list(map(int, words))
        if not row or len(row) != len(self.contents.events) or (may_be_negative and min(row) < 0):
            raise ValueError("the counts do not match the events")
        return row

    def parse_cost(self, line: str) -> None:
        words = line.split()
        row = self._row(words[len(self.positions) :], "-" in line)
        if self.positions[-1] == "line" and (position := words[-1 - len(row)]) != "*":
            self.line = int(position) + (self.line if position[0] in "+-" else 0)
        if self.in_call:
            self.in_call, callee = False, self.current["cfn"]
            _add_to(self.contents.inclusive_costs, callee, row)
            call = CallId(self.contents.functions[self.current["fn"]], self.file, self.line)
            callers = self.contents.callers[callee]
            callers[call] = callers.get(call, 0) + row[0]
        else:
            self.own_rows.append(row)
            if row[0] and (lines := self.file_lines) is not None:
                lines[self.line] = lines.get(self.line, 0) + row[0]

    def parse_setting(self, line: str) -> None:
        """Such as "fn=(12) main", or else a header that starts with the same letter."""
        if reference := self.references.get(line):
            self._set_name(*reference)
        elif line.startswith("calls="):
            self.in_call = True
        else:
            key, _, value = line.rstrip().partition("=")
            if key not in _NAME_TABLES:
                self._parse_header(line)
                return
            number = self._number(_NAME_TABLES[key], value)
            if value == f"({number})":
                self.references[line] = key, number
            self._set_name(key, number)

    def _number(self, table: str, value: str) -> int:
        if match := _REFERENCE.fullmatch(value):
            number, name = int(match[1]), match[2]
        else:
            # A function's name is unique within its file.
            identity = table, self.current["cfi"] if table == "fn" else 0, value
            number = self.plain_numbers.setdefault(identity, -1 - len(self.plain_numbers))
            name = value
        if name is not None:
            self.names[table][number] = name
        return number

    def _end_function(self) -> None:
        if rows := self.own_rows:
            row = rows[0] if len(rows) == 1 else _column_sums(rows, len(rows[0]))
            _add_to(self.contents.self_costs, self.current["fn"], row)
            self.own_rows = []

    def _set_name(self, key: str, number: int) -> None:
        if key == "fn":
            self._end_function()
        self.current[key] = number
        if key == "cfn":
            self.current["cfi"] = self.current["fl"]
        elif key in ("fl", "fi", "fe"):
            self.current["cfi"] = number
            file = self.file = _known(self.names["fl"][number])
            lines = self.contents.line_instructions
            if file and file not in lines:
                lines[file] = Counter()
            self.file_lines = lines[file] if file else None
        elif key == "fn":
            self.contents.functions[number] = FunctionId(
                self.names["fn"][number],
                _known(self.names["fl"][self.current["fl"]]),
                _known(self.names["ob"][self.current["ob"]]),
            )

    def _parse_header(self, line: str) -> None:
        key, colon, value = line.partition(":")
        if not colon:
            raise ValueError("this is not a line of a profile")
        if key == "cmd":
            self.contents.command = value.strip()
        elif key == "thread":
            self.contents.thread = value.strip()
        elif key == "positions":
            self.positions = value.split()
            if self.positions not in (["line"], ["instr"], ["instr", "line"]):
                raise ValueError("the positions are not as gccost writes them")
        elif key == "events":
            if not self.has_format:
                raise FormatError("was not written by gccost; use valgrind --tool=gccost")
            if self.contents.events or value.split()[:1] != ["Ir"]:
                raise ValueError("the events are not as gccost writes them")
            self.contents.events = value.split()
        elif key == "totals":
            self._end_function()
            self.contents.totals = self._row(value.split(), may_be_negative=True)
            self.line_parsers = {"#": _Parser.parse_comment}

    def decode_sites(self) -> None:
        """Half of a large profile is sites. Decoded together, they share their keys' strings."""
        if not (texts := self.site_texts):
            return
        self.site_texts = []
        try:
            records = _decoded(f"[{','.join(texts)}]")
            if [record["record"] for record in records] != ["site"] * len(texts):
                raise ValueError("not one on each line")
        except _DAMAGE as error:
            raise FormatError("is damaged in its 'site' record") from error
        self.contents.records += records

    def _parse_record(self, text: str) -> None:
        record = _decoded(text)
        if record["record"] != "format":
            self.contents.records.append(record)
        elif record["version"] == FORMAT_VERSION:
            self.has_format = True
        else:
            raise FormatError(
                f"has format version {record['version']}, and this gccost reads version "
                f"{FORMAT_VERSION}; use a newer gccost"
            )


# By a line's first character. Each takes the line with its end.
_LINE_PARSERS: dict[str, Callable[[_Parser, str], None]] = {
    **dict.fromkeys("0123456789+-*", _Parser.parse_cost),
    **dict.fromkeys("cfo", _Parser.parse_setting),
    "#": _Parser.parse_comment,
}


def _number_in_order(contents: Contents) -> None:
    """Records know functions by the order of their `fn=` lines."""
    numbers = {old: new for new, old in enumerate(contents.functions, start=1)}

    def renumbered(by_function: dict[int, _Value]) -> dict[int, _Value]:
        return {numbers[old]: value for old, value in by_function.items() if old in numbers}

    contents.functions = renumbered(contents.functions)
    contents.self_costs = renumbered(contents.self_costs)
    contents.inclusive_costs = renumbered(contents.inclusive_costs)
    contents.callers = defaultdict(Counter, renumbered(contents.callers))


def parse(lines: Iterable[str]) -> Contents:
    """Takes the lines after the marker, with their line ends."""
    parser = _Parser()
    truncated = FormatError("is truncated: it ends before its totals")
    line = ""
    for number, line in enumerate(lines, start=2):
        try:
            parser.line_parsers.get(line[:1], _Parser.parse_other)(parser, line)
        except _DAMAGE as error:
            if not line.endswith("\n"):
                raise truncated from None
            raise FormatError(f"is damaged at line {number}") from error

    contents = parser.contents
    if contents.totals is None:
        raise truncated
    parser.decode_sites()
    if parser.plain_numbers:
        _number_in_order(contents)
    if contents.totals != _column_sums(list(contents.self_costs.values()), len(contents.events)):
        if not line.endswith("\n"):
            raise truncated
        raise FormatError("is damaged: its costs do not add up to its totals")
    return contents
