# SPDX-License-Identifier: GPL-2.0-or-later
"""Recognises the described runtimes in a file, and tells which rule applies at an address."""

import functools
import os
import re
from bisect import bisect_right
from collections import defaultdict
from itertools import chain

from . import ocaml
from .descriptions import MAJOR_PHASES, Description, Rule, Symbols
from .elf import Elf

# What sampling knows of a runtime beyond its description, by name.
_EXTRA_RULES = {"ocaml": ocaml.extra_rules}
# As in the tool, if one of these calls another runtime, such as CPython, that is foreign code.
_HOSTS = {"ocaml"}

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


def _probe_name(name: str) -> str:
    """DTrace writes a dash where the probe has two underscores."""
    return name.replace("-", "__")


def _has_all(symbols: Symbols, names: list[str]) -> bool:
    """A compiler's `f.cold` is a fragment, and does not show that `f` exists."""

    def has(name: str) -> bool:
        return any(".cold" not in each.name[len(name) :] for each in symbols.get(name, ()))

    return bool(names) and all(has(name) or has(_probe_name(name)) for name in names)


def _first_missing(symbols: Symbols, description: Description) -> str | None:
    required: list[tuple[list[str], list[str]]] = [([name], []) for name in description.required]
    for choices, conditions in required + description.needs:
        if all(_has_all(symbols, [name]) for name in conditions) and not any(
            _has_all(symbols, [name]) for name in choices
        ):
            return " or ".join(choices)
    return None


def _opens_phase(rule: Rule) -> bool:
    return rule.kind == "phase"


class Collector:
    def __init__(self, description: Description, elf: Elf, symbols: Symbols, name: str) -> None:
        """`name` is the file's."""
        self.runtime = ocaml.identified(description.runtime(elf, symbols))
        self._missing = _first_missing(symbols, description)
        rules = {} if self._missing else description.rules
        self.is_host = description.name.lower() in _HOSTS
        if rules and (extra_rules := _EXTRA_RULES.get(description.name.lower())):
            rules = rules | extra_rules(symbols)
        present = {name: rule for name, rule in rules.items() if name in symbols}
        if description.hides_phases:
            present = {
                name: rule._replace(role="other") if rule.role in _DECIDED_LATER else rule
                for name, rule in present.items()
            }
        self.phases = {rule.role for rule in present.values() if rule.kind in ("phase", "inner")}
        # A minor collection with no phase of its own marks and sweeps like a major one.
        self.shows_generations = not description.hides_phases and (
            "minor" in self.phases or not description.counts_minors
        )
        self._functions = {
            symbol.address: (max(symbol.size, 1), rule)
            for name, rule in present.items()
            for symbol in symbols[name]
        }
        self._starts = sorted(self._functions)
        self.problem = self._problem(description, elf, name)

    def _problem(self, description: Description, elf: Elf, file: str) -> str | None:
        """Why it cannot be sampled, and the remedy."""
        subject = f"the {self.runtime.title} collector cannot be sampled"
        under_tool = "run it under the tool, with gccost run, and watch that"
        opening = set(map(_probe_name, description.probes))
        around = [self._rule_at(probe.address) for probe in elf.probes() if probe.name in opening]
        if not all(rule and rule.kind in ("phase", "inner") for rule in around):
            return (
                f"{subject}, as only probes show it in {file}; "
                f"{under_tool}, or use a build with symbols"
            )
        if description.hides_collector or not any(map(_opens_phase, description.rules.values())):
            return f"{subject}, as no function is always its own; {under_tool}"
        if any(_opens_phase(rule) for _, rule in self._functions.values()):
            return None
        remedy = "Install its debug package, or use a build that is not stripped."
        if description.remedy and not description.probes:  # it may recommend them
            remedy = description.remedy.replace("VERSION", self.runtime.version or "VERSION")
        lack = "symbols for it" if elf.is_stripped or not self._missing else self._missing
        return f"{subject}, as {file} has no {lack}. {remedy}"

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


def _may_have_all(elf: Elf, names: list[str]) -> bool:
    """Much faster than reading the symbols."""
    probes = {probe.name for probe in elf.probes()}
    return bool(names) and all(
        _probe_name(name) in probes or elf.mentions(name.rpartition("::")[2]) for name in names
    )


def _has_signature(elf: Elf, description: Description) -> bool:
    if not (description.signature and elf.is_executable and elf.is_stripped):
        return False
    return elf.image.find(os.fsencode(description.signature)) >= 0


def recognise(elf: Elf, name: str, descriptions: list[Description]) -> list[Collector]:
    """Of descriptions with one name, the first that fits applies; a stripped form fits last."""

    @functools.cache
    def symbols(exact_names: bool) -> Symbols:
        table = defaultdict(list)
        for symbol in chain(elf.symbols(), elf.probes()):
            table[symbol.name].append(symbol)
            if not exact_names:
                table[plain_name(symbol.name)].append(symbol)
        return table

    def has(description: Description, names: list[str]) -> bool:
        return _may_have_all(elf, names) and _has_all(symbols(description.exact_names), names)

    named = [each for each in descriptions if has(each, each.required)]
    whole = [each for each in named if not _first_missing(symbols(each.exact_names), each)]
    stripped = [d for d in descriptions if has(d, d.exported) or _has_signature(elf, d)]
    fitting = {each.name: each for each in reversed(whole + stripped + named)}
    return [Collector(each, elf, symbols(each.exact_names), name) for each in fitting.values()]
