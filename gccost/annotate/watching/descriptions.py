# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the tool's runtime descriptions. Lines that mean nothing to a sampler are passed over."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import UserError
from ..profile.model import Runtime

MAJOR_PHASES = "mark", "sweep", "copy", "compact", "weak"
_PHASES = "minor", "roots", *MAJOR_PHASES, "finalise", "heap", "stack", "wait", "entry", "other"
_PARTS = "program", "barrier", "alloc", "foreign"
_COMMENT = re.compile(r"(^|\s)#.*")
_LARGEST = 64 * 1024  # bytes, as in the tool


class Rule(NamedTuple):
    kind: str  # phase, inner, part, resume, or the request of ocaml.py
    role: str


@dataclass
class Description:
    name: str = ""
    title: str | None = None
    required: list[str] = field(default_factory=list)
    exported: list[str] = field(default_factory=list)  # what a stripped file still has
    signature: str | None = None  # text in such a file
    versions: list[tuple[str, str]] = field(default_factory=list)  # label and symbol
    modes: list[tuple[str, str]] = field(default_factory=list)
    exact_names: bool = False
    rules: dict[str, Rule] = field(default_factory=dict)  # by symbol
    hides_phases: bool = False  # they depend on arguments, variables or other threads

    def runtime(self, symbols: Container[str]) -> Runtime:
        version, mode = (
            next((label for label, symbol in variants if symbol in symbols), None)
            for variants in (self.versions, self.modes)
        )
        return Runtime(self.name.lower(), self.title or self.name, version, mode)


def _take_line(description: Description, keyword: str, words: list[str]) -> None:
    match keyword, words:
        case "name", [name]:
            description.name = name
        case "title", _:
            description.title = " ".join(words)
        case "stripped", _:
            description.exported += words
        case "signature", _:
            description.signature = " ".join(words)
        case "worker", _:
            description.rules |= dict.fromkeys(words, Rule("phase", "other"))
            description.hides_phases = True
        case (("call" | "probe" | "store"), _):
            description.hides_phases |= "phase" in map(str.lower, words)
        case "requires", [_, *_]:
            description.required += words
        case "version", [label, symbol]:
            description.versions.append((label, symbol))
        case "mode", [label, symbol]:
            description.modes.append((label, symbol))
        case "symbols", [choice]:
            description.exact_names = choice.lower() == "exported"
        case "resume", [_, *_]:
            description.rules |= dict.fromkeys(words, Rule(keyword, "program"))
        case (("phase" | "inner" | "part"), [role, _, *_]):
            roles = _PARTS if keyword == "part" else _PHASES
            if role.lower() not in roles:
                raise ValueError(f"'{keyword}' takes one of: {', '.join(roles)}")
            description.rules |= dict.fromkeys(words[1:], Rule(keyword, role.lower()))
        case (("name" | "requires" | "version" | "mode" | "symbols" | "resume"), _):
            raise ValueError(f"'{keyword}' has the wrong number of words")
        case (("phase" | "inner" | "part"), _):
            raise ValueError(f"'{keyword}' takes a role and one or more symbols")


def parse(text: str) -> Description:
    """Raises ValueError with the cause."""
    split = (_COMMENT.sub("", line).split() for line in text.splitlines())
    lines = [(number, words) for number, words in enumerate(split, 1) if words]
    if not lines or [word.lower() for word in lines[0][1]] != ["gccost-runtime", "1"]:
        raise ValueError("a runtime description starts with 'gccost-runtime 1'")
    description = Description()
    for number, (keyword, *words) in lines[1:]:
        try:
            _take_line(description, keyword.lower(), words)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if not (description.name and description.required):
        raise ValueError(f"there is no '{'requires' if description.name else 'name'}' line")
    return description


def _read(path: Path) -> Description:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
        if len(data) > _LARGEST:
            raise ValueError(f"it is larger than the limit of {_LARGEST} bytes")
        return parse(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text"
    except ValueError as error:
        problem = str(error)
    except OSError as error:
        problem = error.strerror
    raise UserError(f"cannot use the description {path}: {problem}")


def chosen(choice: str, folder: Path) -> list[Description]:
    """`choice` is auto, the name of a description in `folder`, or a file."""
    built_in = [_read(path) for path in sorted(folder.glob("*/*.runtime"))]
    if choice.lower() == "auto":
        return built_in
    named = [each for each in built_in if each.name.lower() == choice.lower()]
    return named or [_read(Path(choice))]
