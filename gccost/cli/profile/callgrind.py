# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the part of the Callgrind format that the tool writes (docs/format.md)."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import add
from typing import TypeVar

from .places import CallId, FunctionId
from .values import Record

FORMAT_VERSION = 1
MARKER = "# callgrind format"
RECORD_PREFIX = "# gccost "

_REFERENCE = re.compile(r"\((\d+)\)(?: (.*))?")
# The reader spells a byte that is not UTF-8 as \xNN, which JSON does not know.
_BYTE_ESCAPE = re.compile(r"\\\\|\\(?=x)")
_NAME_TABLES = {"ob": "ob", "cob": "ob", "fn": "fn", "cfn": "fn"} | dict.fromkeys(
    ("fl", "fi", "fe", "cfi"), "fl"
)

_Value = TypeVar("_Value")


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
        self.file_lines: Counter[int] = Counter()

    def parse_line(self, line: str) -> None:
        if not line or line[0] == "#":
            if line.startswith(RECORD_PREFIX):
                self._parse_record(line)
        elif self.contents.totals is not None:
            raise ValueError("it goes on after its totals")
        elif line[0] in "0123456789+-*":
            self._parse_cost(line)
        elif line.startswith("calls="):
            self.in_call = True
        elif (key := line.partition("=")[0]) in _NAME_TABLES:
            self._parse_name(key, line[len(key) + 1 :])
        else:
            self._parse_header(line)

    def _counts(self, words: list[str]) -> list[int]:
        counts = list(map(int, words))
        if not counts or len(counts) != len(self.contents.events) or min(counts) < 0:
            raise ValueError("the counts do not match the events")
        return counts

    def _move_to(self, position: str) -> None:
        if position != "*":
            self.line = int(position) + (self.line if position[0] in "+-" else 0)

    def _parse_cost(self, line: str) -> None:
        words = line.split()
        counts = self._counts(words[len(self.positions) :])
        if self.positions[-1] == "line":
            self._move_to(words[len(self.positions) - 1])
        if counts[0] and not self.in_call:
            self.file_lines[self.line] += counts[0]
        costs = self.contents.inclusive_costs if self.in_call else self.contents.self_costs
        number = self.current["cfn" if self.in_call else "fn"]
        costs[number] = list(map(add, costs[number], counts)) if number in costs else counts
        if self.in_call:
            call = CallId(self.contents.functions[self.current["fn"]], self.file, self.line)
            self.contents.callers[number][call] += counts[0]
        self.in_call = False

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

    def _parse_name(self, key: str, value: str) -> None:
        number = self.current[key] = self._number(_NAME_TABLES[key], value)
        if key == "cfn":
            self.current["cfi"] = self.current["fl"]
        elif key in ("fl", "fi", "fe"):
            self.current["cfi"] = number
            file = self.file = _known(self.names["fl"][number])
            lines = self.contents.line_instructions
            self.file_lines = lines.setdefault(file, Counter()) if file else Counter()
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
            self.contents.totals = self._counts(value.split())

    def _parse_record(self, line: str) -> None:
        text = line.removeprefix(RECORD_PREFIX)
        record = json.loads(_BYTE_ESCAPE.sub(r"\\\\", text) if "\\" in text else text)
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
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            if not line.endswith("\n"):
                raise truncated from None
            raise FormatError(f"is damaged at line {number}") from error

    contents = parser.contents
    if contents.totals is None:
        raise truncated
    if parser.plain_numbers:
        _number_in_order(contents)
    zero = [0] * len(contents.events)
    if contents.totals != list(map(sum, zip(zero, *contents.self_costs.values(), strict=True))):
        if not line.endswith("\n"):
            raise truncated
        raise FormatError("is damaged: its costs do not add up to its totals")
    return contents
