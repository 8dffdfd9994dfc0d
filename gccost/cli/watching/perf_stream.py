# SPDX-License-Identifier: GPL-2.0-or-later
"""Decodes what `perf record -o -` writes. The records are those of perf_event_open(2)."""

import os
import struct
from typing import NamedTuple

from .architectures import Architecture
from .process import Mapping

_FILE_HEADER_SIZE = 16
_HEADER = struct.Struct("<IHH")
_LOST, _COMM, _FORK, _SAMPLE, _MMAP2, _ATTRIBUTES = 2, 3, 7, 9, 10, 64
_MODE_MASK, _MODE_KERNEL, _COMM_IS_EXEC = 7, 1, 1 << 13
_EXCLUDE_KERNEL = 1 << 5
_PROT_EXEC = 4

# The bits of sample_type whose fields take one word, in the order of those fields.
_IDENTIFIER, _IP, _TID, _TIME, _ADDRESS = 1 << 16, 1 << 0, 1 << 1, 1 << 2, 1 << 3
_ID, _STREAM, _CPU, _PERIOD = 1 << 6, 1 << 9, 1 << 7, 1 << 8


class Sample(NamedTuple):
    time: int
    pid: int
    in_kernel: bool
    stack: memoryview  # of words, from sp up
    pc: int = 0  # these are the user's registers, in the kernel too
    sp: int = 0
    fp: int = 0
    link: int = 0


class Mapped(NamedTuple):
    time: int
    pid: int
    mapping: Mapping


class Forked(NamedTuple):
    time: int
    pid: int
    parent: int


class Executed(NamedTuple):
    time: int
    pid: int


Event = Sample | Mapped | Forked | Executed


def _place(register: int, sampled: int) -> int:
    """`sampled` has a bit for each register that a sample holds."""
    if not sampled >> register & 1:
        raise ValueError("a register is not sampled")
    return (sampled % (1 << register)).bit_count()


class Decoder:
    def __init__(self, architecture: Architecture) -> None:
        self._wanted = [each for each in architecture.in_perf if each is not None]
        self.sees_kernel = False
        self.lost = 0  # records that the kernel dropped, because nobody read them in time
        self._unread = b""
        self._skip = _FILE_HEADER_SIZE
        self._has_layout = False

    def feed(self, more: bytes) -> list[Event]:
        """The events that are now complete. They are in order only for each CPU."""
        data, at = self._unread + more, self._skip
        events = []
        while at + _HEADER.size <= len(data):
            kind, flags, size = _HEADER.unpack_from(data, at)
            if size < _HEADER.size:
                raise ValueError("a record has no size")
            if at + size > len(data):
                break
            if event := self._decode(kind, flags, memoryview(data)[at + _HEADER.size : at + size]):
                events.append(event)
            at += size
        self._unread, self._skip = data[at:], max(0, at - len(data))
        return events

    def _decode(self, kind: int, flags: int, body: memoryview) -> Event | None:
        if kind == _ATTRIBUTES and not self._has_layout:
            self._take_layout(body)
        elif kind == _SAMPLE:
            return self._sample(flags & _MODE_MASK == _MODE_KERNEL, body.cast("Q"))
        elif kind == _MMAP2:
            pid, start, size, offset, inode, access = struct.unpack_from("<I4xQQQ8xQ8xI", body)
            path = os.fsdecode(bytes(body[64:]).partition(b"\0")[0])
            mapping = Mapping(start, start + size, offset, inode, bool(access & _PROT_EXEC), path)
            return Mapped(self._time(body), pid, mapping)
        elif kind == _FORK:
            pid, parent, time = struct.unpack_from("<II8xQ", body)
            return Forked(time, pid, parent) if pid != parent else None
        elif kind == _COMM and flags & _COMM_IS_EXEC:
            return Executed(self._time(body), *struct.unpack_from("<I", body))
        elif kind == _LOST:
            self.lost += struct.unpack_from("<8xQ", body)[0]
        return None

    def _take_layout(self, attributes: memoryview) -> None:
        fields, options, registers = struct.unpack_from("<24xQ8xQ32xQ", attributes)
        self.sees_kernel = not options & _EXCLUDE_KERNEL
        self._pid_at = (fields & (_IDENTIFIER | _IP)).bit_count()
        later = _TID | _TIME | _ADDRESS | _ID | _STREAM | _CPU | _PERIOD
        self._chain_at = self._pid_at + (fields & later).bit_count()
        self._words_after_time = (fields & (_ID | _STREAM | _CPU | _IDENTIFIER)).bit_count()
        self._n_registers = registers.bit_count()
        self._register_places = [_place(each, registers) for each in self._wanted]
        self._has_layout = True

    def _time(self, body: memoryview) -> int:
        return int(body.cast("Q")[-1 - self._words_after_time])

    def _sample(self, in_kernel: bool, words: memoryview) -> Sample:
        pid, time = words[self._pid_at] & 0xFFFFFFFF, words[self._pid_at + 1]
        at = self._chain_at + 1 + words[self._chain_at]
        if not words[at]:  # a thread that is ending has no user registers
            return Sample(time, pid, in_kernel, words[:0])
        registers = [words[at + 1 + place] for place in self._register_places]
        at += 1 + self._n_registers
        room = words[at] // 8
        filled = words[at + 1 + room] // 8 if room else 0
        return Sample(time, pid, in_kernel, words[at + 1 : at + 1 + filled], *registers)
