# SPDX-License-Identifier: GPL-2.0-or-later
"""How to get from a frame to its caller's, from a file's .eh_frame, which libdw decodes.

A step is a few numbers, found once for each address. `perf script` could unwind too, but it holds
samples back to sort them, which a live view cannot afford, and it loses tail calls.
"""

import ctypes
import functools
from ctypes import POINTER, byref, c_int, c_size_t, c_uint8, c_uint64, c_void_p
from typing import NamedTuple

from ..errors import UserError
from .architectures import Registers
from .elf import Elf

_OP_PLUS_UCONST, _OP_BREGX, _OP_CALL_FRAME_CFA = 0x23, 0x92, 0x9C


class Step(NamedTuple):
    """The caller's sp is a register plus `size`. The saved registers are offsets from that."""

    from_fp: bool
    size: int
    saved_fp: int | None
    saved_return: int | None  # None while it is still in the link register


class _Operation(ctypes.Structure):
    _fields_ = (("atom", c_uint8), ("first", c_uint64), ("second", c_uint64), ("at", c_uint64))


@functools.cache
def library() -> ctypes.CDLL:
    try:
        libdw = ctypes.CDLL("libdw.so.1")
    except OSError:
        raise UserError("sampling needs libdw; on Debian: apt-get install libdw1") from None
    for name, result, *arguments in (
        ("elf_memory", c_void_p, c_void_p, c_size_t),
        ("dwarf_getcfi_elf", c_void_p, c_void_p),
        ("dwarf_cfi_addrframe", c_int, c_void_p, c_uint64, c_void_p),
        ("dwarf_frame_cfa", c_int, c_void_p, c_void_p, c_void_p),
        ("dwarf_frame_register", c_int, c_void_p, c_int, c_void_p, c_void_p, c_void_p),
        ("free", None, c_void_p),
    ):
        function = getattr(libdw, str(name))
        function.restype, function.argtypes = result, arguments
    libdw.elf_version(1)
    return libdw


def _signed(number: int) -> int:
    return ctypes.c_int64(number).value


def _rule(frame: c_void_p, register: int) -> list[tuple[int, int]] | None:
    """The operations that find the caller's value. None if the register still holds it."""
    room, operations, length = (_Operation * 3)(), POINTER(_Operation)(), c_size_t()
    library().dwarf_frame_register(frame, register, room, byref(operations), byref(length))
    if not operations:
        return None
    return [(each.atom, _signed(each.first)) for each in operations[: length.value]]


def _saved_at(rule: list[tuple[int, int]] | None) -> int | None:
    if rule and [atom for atom, _ in rule] == [_OP_CALL_FRAME_CFA, _OP_PLUS_UCONST]:
        return rule[1][1]
    return None


def _step(frame: c_void_p, registers: Registers) -> Step | None:
    operations, length = POINTER(_Operation)(), c_size_t()
    library().dwarf_frame_cfa(frame, byref(operations), byref(length))
    if length.value != 1:
        return None
    base, return_rule = operations[0], _rule(frame, registers.pc)
    if base.atom != _OP_BREGX or base.first not in (registers.fp, registers.sp):
        return None
    saved_fp, saved_return = _saved_at(_rule(frame, registers.fp)), _saved_at(return_rule)
    if saved_return is None and (return_rule is not None or registers.link is None):
        return None
    return Step(base.first == registers.fp, _signed(base.second), saved_fp, saved_return)


class CallFrames:
    def __init__(self, elf: Elf) -> None:
        self._registers = elf.architecture.in_dwarf
        self._image = ctypes.c_char.from_buffer(elf.image)  # libdw points into it
        handle = library().elf_memory(byref(self._image), len(elf.image))
        self._table = library().dwarf_getcfi_elf(handle)

    def step_at(self, address: int) -> Step | None:
        """None at the first frame, at a signal or a switch of stacks, and in code with no table."""
        frame = c_void_p()
        if library().dwarf_cfi_addrframe(self._table, address, byref(frame)) != 0:
            return None
        step = _step(frame, self._registers)
        library().free(frame)
        return step
