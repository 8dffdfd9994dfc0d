# SPDX-License-Identifier: GPL-2.0-or-later
"""Which dump of a run, and which thread, a file holds."""

from dataclasses import dataclass, field
from typing import Any

from .values import Record, number, number_or_none


@dataclass
class Dump:
    pid: int
    number: int  # from 1; the record and the JSON call it `part`
    is_last: bool
    trigger: str
    suffix: str  # what its file adds to the name of the run
    thread: int | None  # None unless other threads have files of their own
    holds_process: bool  # as well as costs, it has what belongs to no thread
    # By the name of the analysis, its results for all threads, if this file has one thread's costs.
    withheld: dict[str, Any] = field(default_factory=dict)

    @property
    def note(self) -> str | None:
        names = [] if self.is_last and self.number == 1 else [f"dump {self.number}"]
        names += [] if self.thread is None else [f"thread {self.thread}"]
        if not names:
            return None
        return f"This is {', '.join(names)} of a run. To add up all its files, give --whole-run."


def read_dump(record: Record, thread_header: str) -> Dump:
    ordinal, is_last = number(record["part"]), bool(record["is_last"])
    suffix = "" if is_last else f".{ordinal}"
    suffix += f"-{int(thread_header):02}" if thread_header else ""
    return Dump(
        number(record["pid"]),
        ordinal,
        is_last,
        str(record["trigger"]),
        suffix,
        number_or_none(record["thread"]),
        bool(record["holds_process"]),
    )
