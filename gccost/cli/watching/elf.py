# SPDX-License-Identifier: GPL-2.0-or-later
"""The symbols and code of an executable or library.

A large program has 100,000 symbols, which take pyelftools many seconds and `struct` a tenth of one.
"""

import mmap
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from .architectures import BY_ELF_MACHINE

_MAGIC = b"\x7fELF\x02\x01"  # 64 bits, little-endian
_MACHINE = slice(18, 20)
_HEADER = struct.Struct("<16xH14xQQ8xH2xH2x")
_SEGMENT = struct.Struct("<IIQQ8xQ16x")
_SECTION = struct.Struct("<4xI16xQQI20x")
_SYMBOL = struct.Struct("<I2xHQQ")
_NOTE = struct.Struct("<III")
_ET_EXEC, _PT_LOAD, _PT_INTERP, _PF_X = 2, 1, 3, 1
_SHT_SYMTAB, _SHT_NOTE, _SHT_DYNSYM = 2, 7, 11
_BUILD_ID, _PROBE = (b"GNU\0", 3), (b"stapsdt\0", 3)  # the owners and types of notes
_DEBUG_FILES = "/usr/lib/debug/.build-id"


class Symbol(NamedTuple):
    name: str
    address: int
    size: int


class _Segment(NamedTuple):
    offset: int
    address: int
    size: int


class Elf:
    """Addresses are as linked."""

    def __init__(self, path: str, *, is_debug_file: bool = False) -> None:
        """Raises OSError if the file cannot be read, and ValueError if it is something else."""
        with open(path, "rb") as file:
            self.image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        if self.image[: len(_MAGIC)] != _MAGIC:
            raise ValueError("not 64-bit ELF")
        machine = int.from_bytes(self.image[_MACHINE], "little")
        if machine not in BY_ELF_MACHINE:
            raise ValueError("for an unknown processor")
        self.architecture = BY_ELF_MACHINE[machine]
        try:
            form, segments_at, sections_at, n_segments, n_sections = _HEADER.unpack_from(self.image)
            segments = list(self._table(_SEGMENT, segments_at, n_segments * _SEGMENT.size))
            self._loaded = [_Segment(*s[2:]) for s in segments if s[0] == _PT_LOAD]
            self._code = [_Segment(*s[2:]) for s in segments if s[0] == _PT_LOAD and s[1] & _PF_X]
            sections = list(self._table(_SECTION, sections_at, n_sections * _SECTION.size))
            self._symbol_tables = [
                (offset, size, *sections[link][1:3])
                for kind, offset, size, link in sections
                if kind in (_SHT_SYMTAB, _SHT_DYNSYM)
            ]
        except (struct.error, IndexError):
            raise ValueError("damaged ELF") from None
        self.is_executable = form == _ET_EXEC or any(s[0] == _PT_INTERP for s in segments)
        self.is_stripped = all(section[0] != _SHT_SYMTAB for section in sections)
        self._note_sections = [section[1:3] for section in sections if section[0] == _SHT_NOTE]
        self._debug_file: Elf | None = None
        for digits in () if is_debug_file else map(bytes.hex, self._notes(_BUILD_ID)):
            with suppress(OSError, ValueError):
                path = f"{_DEBUG_FILES}/{digits[:2]}/{digits[2:]}.debug"
                self._debug_file = Elf(path, is_debug_file=True)

    def _notes(self, wanted: tuple[bytes, int]) -> Iterator[bytes]:
        for at, size in self._note_sections:
            end = min(at + size, len(self.image))
            while at + _NOTE.size <= end:
                owner_size, body_size, kind = _NOTE.unpack_from(self.image, at)
                owner = at + _NOTE.size
                body = owner + (owner_size + 3 & ~3)
                if (self.image[owner : owner + owner_size], kind) == wanted:
                    yield self.image[body : body + body_size]
                at = body + (body_size + 3 & ~3)

    def probes(self) -> Iterator[Symbol]:
        """SystemTap's, named PROVIDER:NAME."""
        for note in self._notes(_PROBE):
            name = b":".join(note[24:].split(b"\0")[:2])  # after three addresses
            yield Symbol(os.fsdecode(name), int.from_bytes(note[:8], "little"), 0)

    def _table(self, entry: struct.Struct, offset: int, size: int) -> Iterator[tuple[int, ...]]:
        data = self.image[offset : offset + size]
        return entry.iter_unpack(data[: len(data) - len(data) % entry.size])

    def mentions(self, text: str) -> bool:
        """Whether the name of a symbol contains this. It is much faster than `symbols`."""
        if self._debug_file and self._debug_file.mentions(text):
            return True
        return any(
            self.image.find(os.fsencode(text), start, start + size) >= 0
            for _, _, start, size in self._symbol_tables
        )

    def symbols(self) -> Iterator[Symbol]:
        """Those that the file defines, with those of its debug package."""
        if self._debug_file:
            yield from self._debug_file.symbols()
        for offset, table_size, names_at, names_size in self._symbol_tables:
            names = self.image[names_at : names_at + names_size]
            for start, section, address, size in self._table(_SYMBOL, offset, table_size):
                if section:
                    name = names[start : names.find(b"\0", start)]
                    yield Symbol(name.decode(errors="surrogateescape"), address, size)

    def contents(self, symbol: Symbol) -> bytes:
        """Empty for a variable that starts as zeros."""
        for segment in self._loaded:
            if 0 <= symbol.address - segment.address < segment.size:
                start = segment.offset + symbol.address - segment.address
                return self.image[start : start + symbol.size]
        return b""

    def address_of(self, offset: int) -> int | None:
        """The address of the code at this place in the file."""
        for segment in self._code:
            if 0 <= offset - segment.offset < segment.size:
                return segment.address + offset - segment.offset
        return None

    def call_target(self, return_address: int) -> int | None:
        """Where the instruction before this address goes, if it is a direct call."""
        size = self.architecture.call_size
        for segment in self._code:
            if size <= return_address - segment.address <= segment.size:
                end = segment.offset + return_address - segment.address
                if end <= len(self.image):
                    distance = self.architecture.call_distance(self.image[end - size : end])
                    return None if distance is None else return_address - size + distance
        return None
