# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures a process that runs under the tool, by asking it through vgdb.

vgdb wakes a blocked process with ptrace, and would leave it broken if it died half way. So it has
its own session, writes to a file, and is never killed: it finishes even if we do not.
It also inherits the signals that we hold back.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..errors import UserError
from ..profile.model import Runtime, read_runtime
from ..profile.places import Place, read_place
from ..profile.values import Record, number, number_or_none
from .interval import IDLE_BELOW, Counts, Interval
from .memory import Levels, Trends
from .process import DELETED, Process

_PATIENCE = 2.0  # seconds for an answer, after which the interval goes without
_BUSY = "cannot acquire lock"


def vgdb_prefix(process: Process) -> str | None:
    """From the memory that Valgrind shares with vgdb, so it is right however it was chosen."""
    for mapping in process.mappings():
        if match := re.fullmatch(
            rf"(.*)-shared-mem-vgdb-{process.pid}-by-[^/]*", mapping.path, re.S
        ):
            return None if mapping.path.endswith(DELETED) else match[1]
    return None


def _counts(answer: Record, time: float) -> Counts:
    phases, causes, sites = answer["phases"], {}, {}
    for cause in answer["causes"] or []:
        causes[cause["id"]] = number(cause["caused_Ir"])
        sites[cause["id"]] = read_place(str(cause["function"]), cause)
    events = (answer["collections"] or {}) | {
        key: answer[key] for key in ("allocated_words", "promoted_words")
    }
    return Counts(
        time,
        number(answer["Ir"]),
        None if phases is None else {name: number(n) for name, n in phases.items()},
        {name: number_or_none(n) for name, n in events.items()},
        None if answer["causes"] is None else causes,
        sites,
        number_or_none(answer["heap_words"]),
        number_or_none(answer["c_bytes"]),
    )


def _levels(answer: Record, trends: Trends) -> Levels:
    """The tool leaves its own memory out of what is resident."""
    growing = None
    if answer["live"] is not None:
        live = Counter[Place]()
        for site in answer["live"]:
            live[read_place(str(site["function"]), site)] += number(site["words"])
        growing = trends.growing(live, number_or_none(answer["walks"]))
    resident, words, c_bytes = (
        number_or_none(answer[key]) for key in ("resident_bytes", "live_words", "live_c_bytes")
    )
    return Levels(resident, words, c_bytes, growing)


class _Question:
    def __init__(self, command: list[str]) -> None:
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self._vgdb = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,
        )

    def reply(self, patience: float) -> list[str] | None:
        """None while vgdb is still at work."""
        with suppress(subprocess.TimeoutExpired):
            self._vgdb.wait(patience)
            with self._output:
                self.answer_time = os.fstat(self._output.fileno()).st_mtime
                self._output.seek(0)
                return self._output.read().decode(errors="backslashreplace").split("\n")
        return None


class Tool:
    name = "tool"

    def __init__(self, process: Process, valgrind: str) -> None:
        self.process = process
        prefix = vgdb_prefix(process)
        if prefix is None:
            raise UserError(
                f"process {process.pid} runs under the tool, but vgdb has no way to it; "
                "start it without --vgdb=no, and keep the files at its --vgdb-prefix"
            )
        vgdb = Path(shutil.which(valgrind) or valgrind).with_name("vgdb")
        if not os.access(vgdb, os.X_OK):
            raise UserError(f"{vgdb} is missing; it comes with Valgrind")
        self._command = [str(vgdb), f"--pid={process.pid}", f"--vgdb-prefix={prefix}"]
        self._question: _Question | None = None
        self._runtime: Runtime | None = None
        self._latest: Counts | None = None
        self._levels, self._trends = Levels(), Trends()
        self._problem: str | None = None
        self._ask()
        self._cpu_seconds = self._cpu_when_asked = process.cpu_seconds()

    def _ask(self) -> bool:
        """Whether there was an answer. If not, `_problem` says why."""
        self._problem = "the process did not answer vgdb; it may be stopped, or in a debugger"
        if not self._question and self.process.is_stopped():
            return False
        self._question = self._question or _Question([*self._command, "summary", "json"])
        lines = self._question.reply(_PATIENCE)
        if lines is None:
            return False
        time, self._question = self._question.answer_time, None
        for line in lines:
            if line.startswith("{"):
                self._take(line, time)
                return True
        if not self.process.has_ended(within=0.2) and self.process.valgrind_tool() != "gccost":
            raise UserError(f"process {self.process.pid} has left the tool; watch it again")
        if any(_BUSY in line.lower() for line in lines):
            self._problem = "another vgdb is talking to the process; close it, or wait"
        else:
            said = (line for line in lines if line and not line.startswith("sending command"))
            self._problem = f"vgdb got no summary: {next(said, 'it said nothing')}"
        return False

    def _take(self, line: str, time: float) -> None:
        try:
            answer = json.loads(line)
            self._runtime = None if answer["runtime"] is None else read_runtime(answer["runtime"])
            self._latest, self._levels = _counts(answer, time), _levels(answer, self._trends)
            is_instrumented, notes = answer["instrumented"], " ".join(answer["notes"])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UserError(
                f"process {self.process.pid} gave a summary that this gccost cannot read; "
                "use the gccost that was installed with its tool"
            ) from None
        self._problem = None
        if not is_instrumented:
            remedy = shlex.join(["vgdb", *self._command[1:], "instrumentation", "on"])
            self._problem = f"instrumentation is off; switch it on with: {remedy}"
        elif self._latest.phases is None:
            self._problem = notes or (
                "no known collector was found; start the tool with --gc-fn=SYMBOL or --runtime=FILE"
            )

    def work(self, seconds: float) -> None:
        self.process.has_ended(within=seconds)

    def interval(self, seconds: float) -> Interval:
        earlier, cpu_seconds = self._latest, self.process.cpu_seconds()
        interval = Interval(seconds, cpu_seconds - self._cpu_seconds, self._runtime, None)
        self._cpu_seconds = cpu_seconds
        if self.process.has_ended():
            return interval
        unseen = cpu_seconds - self._cpu_when_asked  # without what answering took
        if earlier and unseen < IDLE_BELOW * seconds:
            interval.cpu_seconds = min(interval.cpu_seconds, unseen)
            self._latest = replace(earlier, seconds=earlier.seconds + seconds)
            has_answered = True
        else:
            has_answered = self._ask()
            if has_answered:
                self._cpu_when_asked = self.process.cpu_seconds()
        interval.runtime, interval.problem = self._runtime, self._problem
        if has_answered:
            interval.memory = self._levels
        if has_answered and earlier and self._latest and self._latest.total >= earlier.total:
            interval.work = self._latest - earlier
        elif not self._problem:  # this is the first answer, or the first since an exec
            interval.problem = "there is no earlier count; the next interval will have figures"
        return interval

    def close(self) -> None:
        pass
