# SPDX-License-Identifier: GPL-2.0-or-later
"""What a runtime description means to a sampler, which sees functions on a stack and nothing else.

The tool's parser is the only judge of the format. This reads what that has accepted.
"""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .. import valgrind
from ..errors import UserError
from ..installation import Installation
from ..profile.model import Runtime
from .elf import Elf, Symbol

MAJOR_PHASES = "mark", "sweep", "copy", "compact", "weak"
_WORD = re.compile(r"[^ \t]+")
_COMMENT = re.compile(r"(^|[ \t])#.*")
_LARGEST = 64 * 1024  # bytes, as in the tool


class Rule(NamedTuple):
    kind: str  # phase, inner, part, resume, or the request of ocaml.py
    role: str
    hides_callers: bool = False  # and so the kind of collection that it works for


_RESUME, _UNKNOWN_PHASE = Rule("resume", "program"), Rule("phase", "other")


Symbols = Mapping[str, list[Symbol]]


def _label(line: list[str], elf: Elf, symbols: Symbols) -> str | None:
    """What a line that tells the version or the mode says of this file."""
    match line:
        case ["version-text", *words]:
            text = re.escape(os.fsencode(" ".join(words)))
            found = re.search(text + rb" *(\d+\.\d+)", elf.image)
            return found[1].decode() if found else None
        case ["version-bytes", name, *offsets] if name in symbols:
            data = elf.contents(symbols[name][0])
            places = [int(each, 16 if each.startswith("0x") else 10) for each in offsets]
            if max(places) < len(data) and any(data[at] for at in places):
                return ".".join(str(data[at]) for at in places)
        case ["version" | "mode", label, name] if name in symbols:
            return label
    return None


@dataclass
class Description:
    name: str = ""
    title: str | None = None
    remedy: str | None = None
    required: list[str] = field(default_factory=list)
    needs: list[tuple[list[str], list[str]]] = field(default_factory=list)  # one of, if all of
    exported: list[str] = field(default_factory=list)  # what a stripped file still has
    signature: str | None = None  # text in such a file
    versions: list[list[str]] = field(default_factory=list)  # the words of each line
    modes: list[list[str]] = field(default_factory=list)
    exact_names: bool = False
    rules: dict[str, Rule] = field(default_factory=dict)  # by symbol
    probes: set[str] = field(default_factory=set)  # those that open a phase
    counts_minors: bool = False
    hides_phases: bool = False  # they depend on arguments, variables or other threads
    hides_collector: bool = False  # so does whether a function is the collector at all

    def runtime(self, elf: Elf, symbols: Symbols) -> Runtime:
        def first(lines: list[list[str]]) -> str | None:
            label = next(filter(None, (_label(line, elf, symbols) for line in lines)), None)
            return None if label == "?" else label

        version, mode = first(self.versions), first(self.modes)
        return Runtime(self.name.lower(), self.title or self.name, version, mode)


class _Reaction(NamedTuple):
    rule: Rule | None
    is_tested: bool
    counts_minors: bool


def _reaction(words: list[str]) -> _Reaction:
    rule, is_tested, counts_minors = None, False, False
    while words:
        match words:
            case ["if", _, _, _, *words] | ["from" | "in", _, *words]:
                is_tested = True
            case ["phase", phase, *words]:
                rule = Rule("phase", phase)
            case ["resume", *words]:
                rule = _RESUME
            case [keyword, subject, *words]:
                counts_minors |= (keyword, subject) == ("count", "minor")
            case _:
                break
    return _Reaction(rule, is_tested, counts_minors)


def _take_calls(description: Description, symbol: str, reactions: list[_Reaction]) -> None:
    """A sample does not show which test passed, so only what all outcomes share is known."""
    fallback = description.rules.get(symbol)
    outcomes = {reaction.rule or fallback for reaction in reactions}
    if all(reaction.is_tested for reaction in reactions):
        outcomes.add(fallback)
    kinds = {rule and rule.kind for rule in outcomes}
    if len(outcomes) == 1:
        if rule := outcomes.pop():
            description.rules[symbol] = rule
    elif kinds == {"phase"}:
        description.rules[symbol], description.hides_phases = _UNKNOWN_PHASE, True
    else:
        description.hides_collector |= "phase" in kinds


def _take_line(description: Description, keyword: str, words: list[str]) -> None:
    match keyword:
        case "name" | "title" | "remedy" | "signature":
            setattr(description, keyword, " ".join(words))
        case "requires":
            description.required += words
        case "stripped":
            description.exported += words
        case "needs":
            description.needs.append((words[0].split(","), words[2:]))
        case "version" | "version-bytes" | "version-text":
            description.versions.append([keyword, *words])
        case "mode":
            description.modes.append([keyword, *words])
        case "symbols":
            description.exact_names = words[0].lower() == "exported"
        case "phase" | "inner" | "part":
            description.rules |= dict.fromkeys(words[1:], Rule(keyword, words[0].lower()))
        case "resume":
            description.rules |= dict.fromkeys(words, _RESUME)
        case "worker":
            description.rules |= dict.fromkeys(words, _UNKNOWN_PHASE)
            description.hides_phases = True
        case "count" | "counter":
            description.counts_minors |= words[0].lower() == "minor"


def parse(text: str) -> Description:
    description, calls = Description(), defaultdict(list)
    lines = (_WORD.findall(_COMMENT.sub("", line)) for line in re.split(r"[\r\n]", text))
    for first, *words in filter(None, lines):
        keyword = first.lower()
        if keyword not in ("call", "probe", "store"):
            _take_line(description, keyword, words)
            continue
        reaction = _reaction([word.lower() for word in words[1:]])
        description.counts_minors |= reaction.counts_minors
        if keyword == "call":
            calls[words[0]].append(reaction)
        elif reaction.rule and reaction.rule.kind == "phase":
            description.hides_phases = True
            description.probes |= {words[0]} if keyword == "probe" else set()
    for symbol, reactions in calls.items():
        _take_calls(description, symbol, reactions)
    return description


def _read_users(path: str, names: list[str], installation: Installation) -> Description:
    try:
        with open(path, "rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise UserError(
            f"--runtime takes auto, {', '.join(names)}, or the path of a description; "
            f"{path}: {error.strerror}"
        ) from None
    if refusal := valgrind.refusal(installation, ["--runtime=/dev/stdin"], ["/bin/true"], data):
        cause = refusal.partition("cannot be used: ")[2] or refusal
        raise UserError(f"cannot use the description {path}: {cause}")
    return parse(data.decode("utf-8-sig", errors="surrogateescape"))


def built_in(installation: Installation) -> list[Description]:
    paths = sorted(Path(installation.descriptions_folder).glob("*/*.runtime"))
    return [parse(path.read_text("utf-8")) for path in paths]


def chosen(choice: str, installation: Installation) -> list[Description]:
    """`choice` is auto, the name of a built-in description, or a file."""
    known = built_in(installation)
    names = sorted({each.name.lower() for each in known})
    named = [each for each in known if choice.lower() in ("auto", each.name.lower())]
    return named or [_read_users(choice, names, installation)]
