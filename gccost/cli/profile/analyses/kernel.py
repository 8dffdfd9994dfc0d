# SPDX-License-Identifier: GPL-2.0-or-later
"""The system calls of each role."""

from ..kernel import Kernel
from ..model import Profile
from ..values import Json, Record, number
from .analysis import Analysis, Reading


def _read(record: Record, reading: Reading) -> Kernel:
    kernel = Kernel()
    for entry in record["work"]:
        key = str(entry["role"]), reading.id("syscall", entry["kind"])
        kernel.calls[key] = number(entry["calls"])
        if entry["cpu_ns"] is not None:
            kernel.nanoseconds[key] = number(entry["cpu_ns"])
    return kernel


def _add(kernels: list[Kernel], _: Profile) -> Kernel:
    total = Kernel()
    for kernel in kernels:
        total.calls.update(kernel.calls)
        total.nanoseconds.update(kernel.nanoseconds)
    return total


def _work(kernel: Kernel) -> list[Json]:
    times = kernel.nanoseconds
    return [
        {"role": key[0], "kind": key[1], "calls": kernel.calls[key], "cpu_ns": times.get(key)}
        for key in sorted(kernel.calls, key=lambda key: -times[key])
    ]


KERNEL: Analysis[Kernel] = Analysis(
    name="kernel",
    record="kernel",
    read=_read,
    add=_add,
    nothing=Kernel,
    as_json=lambda profile: {"kernel": profile.kernel and _work(profile.kernel)},
)
