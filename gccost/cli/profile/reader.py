# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the model from a profile's file."""

import os
from pathlib import Path
from typing import TextIO

from ..errors import UserError
from . import callgrind, values
from .callgrind import Contents, FormatError
from .dump import read_dump
from .generations import read_generations
from .heap import NO_OWNER, read_heap
from .kernel import read_kernel
from .library import guess_library
from .model import COLLECTION_KINDS, Cost, Function, Profile, Roles, Runtime
from .places import FunctionId
from .stubs import read_error, read_stub
from .timeline import read_timeline
from .values import Record

_ROOT = "(root)"  # calls each thread's first function; its own cost is caused, with no owner
_LONGEST_HEADER = 1024


def _functions(contents: Contents, call_counts: list[int]) -> list[Function]:
    def cost(costs: dict[int, list[int]], number: int) -> Cost:
        return dict(zip(contents.events, map(values.number, costs.get(number, zero)), strict=True))

    zero = [0] * len(contents.events)
    functions = []
    for number, function in contents.functions.items():
        own, inclusive = cost(contents.self_costs, number), cost(contents.inclusive_costs, number)
        if (function.name, function.binary) != (_ROOT, None):
            calls = values.number(call_counts[number - 1])
            functions.append(Function(function, calls, own, inclusive, contents.callers[number]))
        elif any(own.values()):
            functions.append(Function(FunctionId(NO_OWNER, None, None), 0, own, own))
    return functions


def _apply(record: Record, profile: Profile, contents: Contents) -> None:
    """A record of an unknown kind is skipped, so that adding one needs no new format."""
    match record["record"]:
        case "dump":
            profile.dump = read_dump(record, contents.thread)
            profile.notes += filter(None, [profile.dump.note])
            if record["has_gaps"]:
                profile.notes.append("Costs were counted for only part of the run.")
        case "timeline" if profile.dump:
            profile.timeline = read_timeline(record, profile.dump.pid)
        case "kernel":
            profile.kernel = read_kernel(record)
        case "runtime":
            profile.runtime = Runtime(
                str(record["name"]),
                str(record["title"]),
                values.text_or_none(record["version"]),
                values.text_or_none(record["mode"]),
            )
        case "collections":
            profile.collections = {
                kind: values.number_or_none(record[kind]) for kind in COLLECTION_KINDS
            }
        case "generations":
            profile.generations = read_generations(record)
        case "note":
            profile.notes.append(str(record["text"]))
        case "phase" | "part" as side:
            profile.roles = profile.roles or Roles({}, {})
            roles = profile.roles.phases if side == "phase" else profile.roles.parts
            cost = {event: values.number(record["cost"][event]) for event in profile.machine_events}
            roles[str(record["name"])] = cost
        case "calls":
            profile.functions = _functions(contents, record["counts"])
        case "sites" if record["off"] is not None:
            profile.notes.append(f"Allocation sites are off: {record['off']}.")
        case "sites":
            profile.heap = read_heap(contents.records, lambda n: contents.functions[n].name)
            if not record["has_lines"]:
                profile.notes.append("OCaml lines need native code; bytecode has only its C sites.")
        case "library":
            profile.library = {contents.functions[number] for number in record["functions"]}
        case "namesakes":
            for number, ordinal in record["ordinals"]:
                profile.hidden_ordinals[contents.functions[number]] = values.number(ordinal)
        case "stubs":
            profile.stubs = [
                read_stub(contents.functions[entry["function"]], entry, profile.is_ocaml)
                for entry in record["stubs"]
            ]
        case "error":
            runtime = profile.runtime.name if profile.runtime else None
            profile.errors.append(
                read_error(contents.functions[record["function"]], record, runtime)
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
    if profile.heap:
        keys = ["Ir", "L1m", "LLm"] if profile.has_caches else ["Ir"]
        for key in keys:
            caused = sum(site.caused.get(key, -1) for site in profile.heap.sites)
            if caused != profile.total.get(f"Gc{key}"):
                return False
    if not profile.roles:
        return "GcIr" not in profile.events
    by_role = profile.sum_of(profile.roles.phases | profile.roles.parts)
    return "GcIr" in profile.events and by_role.items() <= profile.total.items()


def _build(contents: Contents) -> Profile:
    total = dict(zip(contents.events, contents.totals or [], strict=True))
    profile = Profile([contents.command], contents.events, total, [])
    profile.line_instructions = contents.line_instructions
    for record in contents.records:
        try:
            _apply(record, profile, contents)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise FormatError(f"is damaged in its '{record['record']}' record") from error
    if profile.dump and profile.dump.thread is not None:
        profile.dump.process_heap, profile.heap = profile.heap, None
    if not _is_whole(profile):
        raise FormatError("is damaged: its records do not add up to its totals")
    profile.library = profile.library or guess_library(profile)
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


def is_profile(path: Path) -> bool:
    if path.match("callgrind.out.*.gccost"):
        return True
    try:
        with _open(path) as file:
            start = file.read(_LONGEST_HEADER).lstrip()
    except OSError:
        return False
    return start.startswith(callgrind.MARKER) and callgrind.RECORD_PREFIX in start
