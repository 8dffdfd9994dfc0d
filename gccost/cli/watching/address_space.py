# SPDX-License-Identifier: GPL-2.0-or-later
"""The code of a sampled process, and the walk up its stacks."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from .collector import Collector, recognise
from .descriptions import Description, Rule
from .elf import Elf
from .perf_stream import Sample
from .process import DELETED, Mapping, valgrind_tool
from .unwinding import CallFrames, Step

_MOST_FRAMES = 100  # bounds the cost of deep recursion in the program
_ADDRESS_BITS = 2**48 - 1  # a return address may be signed in the bits above


class Binary:
    def __init__(self, elf: Elf, name: str, descriptions: list[Description]) -> None:
        self.elf = elf
        self.collectors = recognise(elf, name, descriptions)

    @cached_property
    def frames(self) -> CallFrames:
        return CallFrames(self.elf)


class Unreadable(NamedTuple):
    """A file that a process has mapped, and that we cannot open."""

    problem: str
    had_collector: bool  # to judge by the file that has taken its place


class Binaries:
    """Opens each mapped file once."""

    def __init__(self, descriptions: list[Description]) -> None:
        self._descriptions = descriptions
        self._opened: dict[tuple[int, str], Binary | Unreadable | None] = {}

    def mapped(self, pid: int, mapping: Mapping) -> Binary | Unreadable | None:
        key = mapping.inode, mapping.path.removesuffix(DELETED)
        if key not in self._opened:
            self._opened[key] = self._open(pid, mapping) if mapping.inode else None
        return self._opened[key]

    def _open(self, pid: int, mapping: Mapping) -> Binary | Unreadable | None:
        path = mapping.path.removesuffix(DELETED)
        if binary := self._first_of(_ways_to(pid, mapping), path):
            return binary
        if path == mapping.path or path.startswith(("/memfd:", "/dev/", "/SYSV")):
            return None
        successor = self._first_of(_ways_to(pid, mapping._replace(path=path)), path)
        return Unreadable(
            f"{path} was {'replaced' if successor else 'removed'} after the process loaded it; "
            "restart the process, or watch it as root",
            bool(successor and successor.collectors),
        )

    def _first_of(self, ways: Iterator[str], path: str) -> Binary | None:
        for way in ways:
            with suppress(OSError, ValueError):
                return Binary(Elf(way), os.path.basename(path), self._descriptions)
        return None


def _ways_to(pid: int, mapping: Mapping) -> Iterator[str]:
    """The file may be in a container, or have been replaced by an upgrade."""
    folder = f"/proc/{pid}"
    for link in f"{folder}/exe", f"{folder}/map_files/{mapping.start:x}-{mapping.end:x}":
        try:
            if os.readlink(link) == mapping.path:
                yield link
        except OSError:
            continue
    yield from filter(os.path.isfile, (f"{folder}/root{mapping.path}", mapping.path))


class Frame(NamedTuple):
    address: int
    step: Step | None
    collector: Collector | None = None  # in its file
    rule: Rule | None = None  # of its function
    called: Rule | None = None  # of the one that it calls, which a tail call takes off the stack
    is_unreadable: bool = False  # its file is, so its callers are not known


def _problem(collectors: list[Collector]) -> str | None:
    """A share must be that of all the collectors, unless the user has chosen one."""
    if not collectors:
        return (
            "no known collector was found; describe one with --runtime=FILE, "
            "and if the program is stripped, use a build with symbols"
        )
    problem = next((each.problem for each in collectors if each.problem), None)
    visible = next((each.runtime for each in collectors if not each.problem), None)
    if problem and visible:
        return f"{problem.rstrip('.')}. For {visible.title} alone, give --runtime={visible.name}"
    return problem


class AddressSpace:
    def __init__(self) -> None:
        self.collectors: list[Collector] = []
        self.problem = _problem([])  # why it cannot be sampled, and the remedy
        self._is_under_valgrind = False
        self._code: dict[
            tuple[int, int], tuple[Mapping, Binary | Unreadable | None]
        ] = {}  # oldest first
        self._frames: dict[int, Frame] = {}

    def forked(self) -> "AddressSpace":
        child = AddressSpace()
        for mapping, binary in self._code.values():
            child.add(mapping, binary)
        return child

    def add(self, mapping: Mapping, binary: Binary | Unreadable | None) -> None:
        self._code.pop(mapping[:2], None)
        self._code[mapping.start, mapping.end] = mapping, binary
        self._frames.clear()
        # Valgrind maps the program, but runs only translations of it.
        self._is_under_valgrind |= valgrind_tool(mapping.path) is not None
        found = list(
            dict.fromkeys(
                self.collectors + (binary.collectors if isinstance(binary, Binary) else [])
            )
        )
        hosts = [each for each in found if each.is_host]
        self.collectors = [] if self._is_under_valgrind else hosts or found
        self.problem = _problem(self.collectors)
        lost = [each for _, each in self._code.values() if isinstance(each, Unreadable)]
        if not hosts and (known := [each for each in lost if each.had_collector]):
            self.problem = f"the collector cannot be sampled, as {known[0].problem}"
        elif lost and not self.collectors:
            self.problem = f"no known collector was found, but {lost[0].problem}"

    def _describe(self, address: int) -> Frame:
        for mapping, binary in reversed(self._code.values()):
            if mapping.start <= address < mapping.end:
                if not isinstance(binary, Binary):
                    return Frame(address, None, is_unreadable=binary is not None)
                linked = binary.elf.address_of(address - mapping.start + mapping.offset)
                if linked is None:
                    break
                frame = Frame(address, binary.frames.step_at(linked))
                target = binary.elf.call_target(linked + 1)
                for collector in filter(self.collectors.__contains__, binary.collectors):
                    if not (frame.rule or frame.called):
                        rules = collector.rules_at(linked, target)
                        frame = Frame(address, frame.step, collector, *rules)
                self._frames[address] = frame
                return frame
        return Frame(address, None)

    def walk(self, sample: Sample) -> list[Frame]:
        """From the innermost frame, as far as the copy of the stack goes."""
        stack, address, sp, fp, link = sample[3:]
        bottom, top = sp, sp + stack.nbytes
        frames = []
        for _ in range(_MOST_FRAMES):
            frame = self._frames.get(address) or self._describe(address)
            frames.append(frame)
            if not frame.step:
                break
            from_fp, size, saved_fp, saved_return = frame.step
            callers = (fp if from_fp else sp) + size
            if callers < sp:
                break
            # ocamlopt's tables give a place for the return address even while there is no frame.
            if saved_return is not None and callers + saved_return >= sp:
                if callers + saved_return >= top:
                    break
                link = stack[(callers + saved_return - bottom) // 8]
            elif not link or not stack:
                break
            if saved_fp is not None and bottom <= callers + saved_fp < top:
                fp = stack[(callers + saved_fp - bottom) // 8]
            address = (link & _ADDRESS_BITS) - 1  # within the call
            sp, link = callers, 0  # the call overwrote the caller's link register
        frames[0] = frames[0]._replace(called=None)
        return frames
