# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the part of the Callgrind format that the tool writes (docs/format.md)."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .places import CallId, FunctionId
from .values import Record

FORMAT_VERSION = 1
MARKER = "# callgrind format"
RECORD_PREFIX = "# gccost "

_SITE_PREFIX = RECORD_PREFIX + '{"record":"site",'
_DAMAGE = ValueError, KeyError, TypeError, RecursionError  # what parsing a damaged line raises
_REFERENCE = re.compile(r"\((\d+)\)(?: (.*))?")
# The reader spells a byte that is not UTF-8 as \xNN, which JSON does not know.
_BYTE_ESCAPE = re.compile(r"\\\\|\\(?=x)")
_NAME_TABLES = {"ob": "ob", "cob": "ob", "fn": "fn", "cfn": "fn"} | dict.fromkeys(
    ("fl", "fi", "fe", "cfi"), "fl"
)

_Value = TypeVar("_Value")
_Row = tuple[int, ...]  # the counts of one line, in the order of the events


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


def _sums(rows_by_function: dict[int, list[_Row]]) -> dict[int, list[int]]:
    return {
        number: list(rows[0] if len(rows) == 1 else map(sum, zip(*rows, strict=False)))
        for number, rows in rows_by_function.items()
    }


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
        self.self_rows: defaultdict[int, list[_Row]] = defaultdict(list)
        self.call_rows: defaultdict[int, list[_Row]] = defaultdict(list)  # by callee
        self.references: dict[str, int] = {}  # the number in each "(12)" that has been seen
        self.site_texts: list[str] = []  # of the `site` records in a row that are not yet decoded

    def parse_line(self, line: str) -> None:
        if not line or line[0] == "#":
            if line.startswith(_SITE_PREFIX):
                self.site_texts.append(line.removeprefix(RECORD_PREFIX))
            elif line.startswith(RECORD_PREFIX):
                self.decode_sites()
                self._parse_record(line.removeprefix(RECORD_PREFIX))
        elif self.contents.totals is not None:
            raise ValueError("it goes on after its totals")
        elif line[0] in "0123456789+-*":
            self._parse_cost(line)
        else:
            key, equals, value = line.partition("=")
            if key in _NAME_TABLES:
                self._parse_name(key, value)
            elif key == "calls" and equals:
                self.in_call = True
            else:
                self._parse_header(line)

    def _row(self, text: str) -> _Row:
        row = tuple(map(int, text.split()))
        if not row or len(row) != len(self.contents.events) or ("-" in text and min(row) < 0):
            raise ValueError("the counts do not match the events")
        return row

    def _parse_cost(self, line: str) -> None:
        words = line.split(None, len(self.positions))
        if len(words) <= len(self.positions):
            raise ValueError("there are no counts")
        position, row = words[-2], self._row(words[-1])
        if self.positions[-1] == "line" and position != "*":
            self.line = int(position) + (self.line if position[0] in "+-" else 0)
        if self.in_call:
            self.in_call, callee = False, self.current["cfn"]
            self.call_rows[callee].append(row)
            call = CallId(self.contents.functions[self.current["fn"]], self.file, self.line)
            callers = self.contents.callers[callee]
            callers[call] = callers.get(call, 0) + row[0]
        else:
            self.self_rows[self.current["fn"]].append(row)
            if row[0] and (lines := self.file_lines) is not None:
                lines[self.line] = lines.get(self.line, 0) + row[0]

    def _number(self, table: str, value: str) -> int:
        if match := _REFERENCE.fullmatch(value):
            number, name = int(match[1]), match[2]
            if name is None:
                self.references[value] = number
        else:
            # A function's name is unique within its file.
            identity = table, self.current["cfi"] if table == "fn" else 0, value
            number = self.plain_numbers.setdefault(identity, -1 - len(self.plain_numbers))
            name = value
        if name is not None:
            self.names[table][number] = name
        return number

    def _parse_name(self, key: str, value: str) -> None:
        number = self.references.get(value) or self._number(_NAME_TABLES[key], value)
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
            self.contents.totals = list(self._row(value))

    def decode_sites(self) -> None:
        """Half of a large profile is sites. Decoded together, they share their keys' strings."""
        texts, self.site_texts = self.site_texts, []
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
            parser.parse_line(line.strip())
        except _DAMAGE as error:
            if not line.endswith("\n"):
                raise truncated from None
            raise FormatError(f"is damaged at line {number}") from error

    contents = parser.contents
    if contents.totals is None:
        raise truncated
    parser.decode_sites()
    contents.self_costs, contents.inclusive_costs = _sums(parser.self_rows), _sums(parser.call_rows)
    if parser.plain_numbers:
        _number_in_order(contents)
    zero = [0] * len(contents.events)
    if contents.totals != list(map(sum, zip(zero, *contents.self_costs.values(), strict=True))):
        if not line.endswith("\n"):
            raise truncated
        raise FormatError("is damaged: its costs do not add up to its totals")
    return contents
