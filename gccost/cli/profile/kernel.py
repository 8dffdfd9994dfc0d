# SPDX-License-Identifier: GPL-2.0-or-later
"""System calls, and the CPU time that they took."""

from collections import Counter
from dataclasses import dataclass, field

from .values import Record, number


@dataclass
class Kernel:
    """Both are by role, and by kind of call. A kind whose time is unknown is only in `calls`."""

    calls: Counter[tuple[str, str]] = field(default_factory=Counter)
    nanoseconds: Counter[tuple[str, str]] = field(default_factory=Counter)


def read_kernel(record: Record) -> Kernel:
    kernel = Kernel()
    for entry in record["work"]:
        key = str(entry["role"]), str(entry["kind"])
        kernel.calls[key] = number(entry["calls"])
        if entry["cpu_ns"] is not None:
            kernel.nanoseconds[key] = number(entry["cpu_ns"])
    return kernel


def add_kernels(kernels: list[Kernel]) -> Kernel:
    total = Kernel()
    for kernel in kernels:
        total.calls.update(kernel.calls)
        total.nanoseconds.update(kernel.nanoseconds)
    return total
