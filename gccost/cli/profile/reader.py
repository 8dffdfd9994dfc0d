# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the model from a profile's file."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from ..errors import UserError
from . import callgrind, values
from .analyses import checks
from .analyses.analysis import Reading
from .analyses.table import ANALYSES, results_in
from .callgrind import Contents, FormatError
from .dump import read_dump
from .heap import NO_OWNER
from .ids import Check, Ending
from .migration import Migration
from .model import Cost, Function, Profile, Roles, Unchecked, read_runtime
from .places import ROOT, FunctionId
from .process import Process, given_command, read_process
from .titles import add_titles
from .values import Record

_LONGEST_HEADER = 1024
_NO_DEFINITIONS: Record = {"record": "definitions", "lines": [], "names": []}
_ANALYSIS_OF_RECORD = {analysis.record: analysis for analysis in ANALYSES}


def _functions(contents: Contents, call_counts: list[int]) -> list[Function]:
    """The root calls each thread's first function. Its own cost is what no line has caused."""

    def cost(costs: dict[int, list[int]], number: int) -> Cost:
        values.number(max(counts := costs.get(number, zero)))
        return dict(zip(contents.events, counts, strict=True))

    zero = [0] * len(contents.events)
    functions = []
    for number, function in contents.functions.items():
        own, inclusive = cost(contents.self_costs, number), cost(contents.inclusive_costs, number)
        if (function.name, function.binary) != (ROOT, None):
            calls = values.number(call_counts[number - 1])
            functions.append(Function(function, calls, own, inclusive, contents.callers[number]))
        elif any(own.values()):
            functions.append(Function(FunctionId(NO_OWNER, None, None), 0, own, own))
    return functions


def _apply(record: Record, reading: Reading) -> None:
    """A record of an unknown kind is skipped, so that adding one needs no new format."""
    profile, contents = reading.profile, reading.contents
    match record["record"]:
        case str(kind) if analysis := _ANALYSIS_OF_RECORD.get(kind):
            setattr(profile, analysis.name, analysis.read(record, reading))
        case "dump":
            profile.dump = read_dump(record, contents.thread)
            profile.notes += filter(None, [profile.dump.note])
            if record["has_gaps"]:
                profile.notes.append("Costs were counted for only part of the run.")
        case "process":
            profile.processes = [process := given_command(read_process(record), contents.command)]
            if process.ending is not None:
                reading.id("ending", process.ending)
        case "runtime":
            profile.runtime = read_runtime(record)
            capabilities = (reading.id("can-measure", each) for each in record["can_measure"])
            profile.can_measure = frozenset(capabilities)
        case "note":
            profile.notes.append(str(record["text"]))
        case "phase" | "part" as side:
            profile.roles = profile.roles or Roles({}, {})
            roles = profile.roles.phases if side == "phase" else profile.roles.parts
            cost = {event: values.number(record["cost"][event]) for event in profile.machine_events}
            roles[reading.id(side, record["name"])] = cost
        case "calls":
            profile.functions = _functions(contents, record["counts"])
        case "library":
            profile.library = set(map(reading.function, record["functions"]))
        case "definitions":
            lines = dict(zip(contents.functions.values(), record["lines"], strict=False))
            for function in profile.functions:
                function.line = values.number(lines.get(function.id, 0)) or None
        case "namesakes":
            for number, ordinal in record["ordinals"]:
                profile.hidden_ordinals[reading.function(number)] = values.number(ordinal)
        case "untraced_exec" if any(process.number for process in profile.processes):
            profile.notes.append(
                "A profile ends at an exec that Valgrind cannot follow: the program is setuid or "
                "for another processor, or Valgrind is out of reach of the new user or root."
            )
        case "untraced_exec":
            profile.notes.append(
                "A profile ends at an exec. To follow it, add --trace-children=yes."
            )
        case "missing_gc_function":
            profile.notes.append(f"--gc-fn: the program has no function named {record['symbol']}")


def _is_whole(profile: Profile) -> bool:
    if profile.total["Ir"] > 0 and not profile.functions:
        return False
    if not all(a.adds_up(results, profile) for a, results in results_in(profile) if a.adds_up):
        return False
    if not profile.roles:
        return "GcIr" not in profile.events
    by_role = profile.sum_of(profile.roles.phases | profile.roles.parts)
    return "GcIr" in profile.events and by_role.items() <= profile.total.items()


def _for_each(records: list[Record], action: Callable[[Record], None]) -> None:
    for record in records:
        try:
            action(record)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise FormatError(f"is damaged in its '{record['record']}' record") from error


def _withhold_what_needs_other_threads(profile: Profile) -> None:
    if profile.dump and profile.dump.thread is not None:
        for analysis, results in results_in(profile):
            if analysis.adds_up:
                profile.dump.withheld[analysis.name] = results
                setattr(profile, analysis.name, None)
        # The files that do not hold the process lack its audit too.
        lacking = [each.check for each in profile.unchecked if not profile.dump.holds_process]
        lacking += [Check.SITES] if "heap" in profile.dump.withheld else []
        profile.dump.withheld["unchecked"] = profile.unchecked
        kept = profile.unchecked if profile.dump.holds_process else []
        why = "this file has only one thread; give --whole-run"
        profile.unchecked = kept + [Unchecked(check, why) for check in lacking]


def _note_other_processes(profile: Profile) -> None:
    for process in profile.processes:
        has_failed = process.ending == Ending.EXIT and process.number != 0
        if process.stuck_in or (process.only_started_others and has_failed):
            profile.notes.append("These figures are the launcher's own, as no exec replaced it.")
        if process.is_first and process.untraced_forks and not process.stuck_in:
            profile.notes.append(
                "It started other programs, which were not profiled. To follow them, add "
                "--trace-children=yes."
            )


def _build(contents: Contents) -> Profile:
    total = dict(zip(contents.events, contents.totals or [], strict=True))
    profile = Profile([contents.command], contents.events, total, [])
    profile.line_instructions = contents.line_instructions
    reading = Reading(contents, profile)
    _for_each(contents.records, Migration().upgrade)
    definitions = [record for record in contents.records if record["record"] == "definitions"]
    _for_each(definitions[:1] or [_NO_DEFINITIONS], lambda record: add_titles(contents, record))
    _for_each(contents.records, lambda record: _apply(record, reading))
    checks.complete(profile, contents.records)
    _withhold_what_needs_other_threads(profile)
    _note_other_processes(profile)
    if not _is_whole(profile):
        raise FormatError("is damaged: its records do not add up to its totals")
    if unknown := ", ".join(sorted(reading.unknown_ids)):
        profile.notes.append(
            f"A newer gccost may say more, since this one does not know: {unknown}."
        )
    return profile


def _open(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="backslashreplace")


def _read_marker(file: TextIO) -> None:
    line = "\n"
    while line.isspace():
        line = file.readline(_LONGEST_HEADER)
    if not line:
        raise FormatError("is empty")
    if line.strip() != callgrind.MARKER:
        is_cut = callgrind.MARKER.startswith(line)
        raise FormatError("is truncated" if is_cut else "is not a gccost profile")


def read(path: Path) -> Profile:
    try:
        with _open(path) as file:
            _read_marker(file)
            profile = _build(callgrind.parse(file))
            profile.written_at = os.fstat(file.fileno()).st_mtime
            return profile
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except FormatError as error:
        raise UserError(f"{path} {error}") from error


def _start_of(path: Path) -> str:
    try:
        with _open(path) as file:
            return file.read(_LONGEST_HEADER).lstrip()
    except OSError:
        return ""


def is_profile(path: Path) -> bool:
    if path.match("callgrind.out.*.gccost"):
        return True
    start = _start_of(path)
    return start.startswith(callgrind.MARKER) and callgrind.RECORD_PREFIX in start


def process_of(path: Path) -> Process | None:
    """From a profile's first lines. None for any other file."""
    for line in _start_of(path).splitlines():
        if line.startswith(callgrind.RECORD_PREFIX + '{"record":"process",'):
            with suppress(ValueError, LookupError, TypeError):
                return read_process(json.loads(line.removeprefix(callgrind.RECORD_PREFIX)))
    return None


def run_of(path: Path) -> int | None:
    return process.run if (process := process_of(path)) else None
