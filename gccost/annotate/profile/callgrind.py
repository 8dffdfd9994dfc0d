# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the part of the Callgrind format that the tool writes (docs/format.md)."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import add

from .ids import CallId, FunctionId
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


class FormatError(Exception):
    """Completes the sentence "FILE ..."."""


@dataclass
class Contents:
    """Costs are lists in the order of `events`. Functions are known by their number."""

    command: str = ""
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
        self.in_call = False
        self.file: str | None = None
        self.file_lines: Counter[int] = Counter()

    def parse_line(self, line: str) -> None:
        if line.startswith(RECORD_PREFIX):
            self._parse_record(line)
        elif not line or line[0] == "#":
            pass
        elif self.contents.totals is not None:
            raise ValueError("it goes on after its totals")
        elif line[0].isdigit():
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

    def _parse_cost(self, line: str) -> None:
        position, *words = line.split()
        counts = self._counts(words)
        if counts[0] and not self.in_call:
            self.file_lines[int(position)] += counts[0]
        costs = self.contents.inclusive_costs if self.in_call else self.contents.self_costs
        number = self.current["cfn" if self.in_call else "fn"]
        costs[number] = list(map(add, costs[number], counts)) if number in costs else counts
        if self.in_call:
            call = CallId(self.contents.functions[self.current["fn"]], self.file, int(position))
            self.contents.callers[number][call] += counts[0]
        self.in_call = False

    def _parse_name(self, key: str, value: str) -> None:
        match = _REFERENCE.fullmatch(value)
        if not match:
            raise ValueError("a name has no number")
        number = self.current[key] = int(match[1])
        if match[2] is not None:
            self.names[_NAME_TABLES[key]][number] = match[2]
        if key in ("fl", "fi", "fe"):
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
        elif key == "events":
            if not self.has_format:
                raise FormatError("was not written by gccost; use valgrind --tool=gccost")
            if self.contents.events or value.split()[:1] != ["Ir"]:
                raise ValueError("the events are not as gccost writes them")
            self.contents.events = value.split()
        elif key == "totals":
            self.contents.totals = self._counts(value.split())

    def _parse_record(self, line: str) -> None:
        record = json.loads(_BYTE_ESCAPE.sub(r"\\\\", line.removeprefix(RECORD_PREFIX)))
        if record["record"] != "format":
            self.contents.records.append(record)
        elif record["version"] == FORMAT_VERSION:
            self.has_format = True
        else:
            raise FormatError(
                f"has format version {record['version']}, and this gccost reads version "
                f"{FORMAT_VERSION}; use a newer gccost"
            )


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
    zero = [0] * len(contents.events)
    if contents.totals != list(map(sum, zip(zero, *contents.self_costs.values(), strict=True))):
        if not line.endswith("\n"):
            raise truncated
        raise FormatError("is damaged: its costs do not add up to its totals")
    return contents
