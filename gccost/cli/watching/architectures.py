# SPDX-License-Identifier: GPL-2.0-or-later
"""All that sampling needs to know of a processor."""

from collections.abc import Callable
from typing import NamedTuple


class Registers(NamedTuple):
    """The numbers that one convention gives them."""

    pc: int
    sp: int
    fp: int  # the frame pointer
    link: int | None  # where a call leaves the return address, if not on the stack


class Architecture(NamedTuple):
    in_perf: Registers
    in_dwarf: Registers  # `pc` is the column of the return address
    call_size: int
    call_distance: Callable[[bytes], int | None]  # from its start, if this is a direct call


def _amd64_call_distance(code: bytes) -> int | None:
    return len(code) + int.from_bytes(code[1:], "little", signed=True) if code[0] == 0xE8 else None


def _arm64_call_distance(code: bytes) -> int | None:
    """`bl` is six bits of opcode, and a signed number of instructions."""
    opcode, number = divmod(int.from_bytes(code, "little"), 1 << 26)
    return 4 * (number - (number >> 25 << 26)) if opcode == 0b100101 else None


AMD64 = Architecture(
    in_perf=Registers(pc=8, sp=7, fp=6, link=None),
    in_dwarf=Registers(pc=16, sp=7, fp=6, link=None),
    call_size=5,
    call_distance=_amd64_call_distance,
)
ARM64 = Architecture(
    in_perf=Registers(pc=32, sp=31, fp=29, link=30),
    in_dwarf=Registers(pc=30, sp=31, fp=29, link=30),
    call_size=4,
    call_distance=_arm64_call_distance,
)
BY_ELF_MACHINE = {62: AMD64, 183: ARM64}
BY_UNAME = {"x86_64": AMD64, "aarch64": ARM64}
