# SPDX-License-Identifier: GPL-2.0-or-later
"""Recognises a described runtime in a file, and tells which rule applies at an address."""

import re
from bisect import bisect_right
from collections import defaultdict

from . import ocaml
from .descriptions import MAJOR_PHASES, Description, Rule
from .elf import Elf, Symbol

_DECIDED_LATER = "minor", "entry", *MAJOR_PHASES
_COPY = re.compile(r"\.(?:constprop|isra|part|lto_priv|cold)\b.*")
_MANGLED = re.compile(r"_Z(N?)[KL]?(?=\d)")
_LENGTH = re.compile(r"\d+")


def plain_name(symbol: str) -> str:
    """Without the suffix of a compiler's copy, or the parameters of a C++ function."""
    mangled = _MANGLED.match(symbol)
    if not mangled:
        return _COPY.sub("", symbol)
    scopes: list[str] = []
    at = mangled.end()
    while (length := _LENGTH.match(symbol, at)) and (mangled[1] or not scopes):
        at = length.end() + int(length[0])
        scopes.append(symbol[length.end() : at])
    return "::".join(scopes)


class Collector:
    def __init__(self, description: Description, symbols: dict[str, list[Symbol]]) -> None:
        self.runtime = description.runtime(symbols)
        rules = description.rules
        if self.runtime.name == "ocaml":
            rules = rules | ocaml.extra_rules(symbols)
        present = {name: rule for name, rule in rules.items() if name in symbols}
        if description.hides_phases:
            present = {
                name: rule._replace(role="other") if rule.role in _DECIDED_LATER else rule
                for name, rule in present.items()
            }
        self.can_be_sampled = any(rule.kind == "phase" for rule in present.values())
        self.phases = {rule.role for rule in present.values() if rule.kind in ("phase", "inner")}
        self._functions = {
            symbol.address: (max(symbol.size, 1), rule)
            for name, rule in present.items()
            for symbol in symbols[name]
        }
        self._starts = sorted(self._functions)

    def _rule_at(self, address: int) -> Rule | None:
        if index := bisect_right(self._starts, address):
            size, rule = self._functions[self._starts[index - 1]]
            if address < self._starts[index - 1] + size:
                return rule
        return None

    def rules_at(self, address: int, target: int | None) -> tuple[Rule | None, Rule | None]:
        """For a function, and for what it calls there. `target` is None for an indirect call."""
        rule = self._rule_at(address)
        if target is None:
            return rule, rule if rule and rule.kind == "request" else None
        callee = self._functions[target][1] if target in self._functions else None
        return rule, callee if callee and callee.kind != "request" else None


def _symbols_if_all(
    elf: Elf, wanted: list[str], exact_names: bool
) -> dict[str, list[Symbol]] | None:
    if not wanted or not all(elf.mentions(name.rpartition("::")[2]) for name in wanted):
        return None
    symbols = defaultdict(list)
    for symbol in elf.symbols():
        symbols[symbol.name].append(symbol)
        if not exact_names:
            symbols[plain_name(symbol.name)].append(symbol)
    return symbols if all(name in symbols for name in wanted) else None


def recognise(elf: Elf, descriptions: list[Description]) -> Collector | None:
    for description in descriptions:
        if symbols := _symbols_if_all(elf, description.required, description.exact_names):
            return Collector(description, symbols)
    for description in descriptions:
        if _symbols_if_all(elf, description.exported, True) or (
            description.signature and elf.image.find(description.signature.encode()) >= 0
        ):
            return Collector(description, {})
    return None
