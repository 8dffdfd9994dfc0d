# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost run --time: a second, native run, whose time goes into the profile."""

import contextlib
import json
import os
import stat
import sys
import tempfile
import threading
from pathlib import Path

from ..errors import UserError
from ..installation import Installation
from ..profile.callgrind import RECORD_PREFIX
from ..profile.evidence import Timing
from ..profile.ids import Ending
from ..profile.model import Profile
from ..profile.process import Process
from ..text import printable
from ..watching import descriptions
from ..watching.scope import Reported
from ..watching.timing import timed

_CHUNK = 1 << 16


class Input:
    """Lets two runs read the same standard input. What is typed at a terminal is not kept."""

    def __init__(self) -> None:
        self.for_first_run: int | None = None  # in place of our own
        self._copy = tempfile.TemporaryFile()  # noqa: SIM115
        self._offset: int | None = None
        with contextlib.suppress(OSError):  # it may be closed
            mode = os.fstat(0).st_mode
            if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
                self.for_first_run, pipe = os.pipe()
                threading.Thread(target=self._relay, args=(pipe,), daemon=True).start()
            elif not os.isatty(0):
                self._offset = os.lseek(0, 0, os.SEEK_CUR)

    def _relay(self, pipe: int) -> None:
        with contextlib.suppress(OSError), open(pipe, "wb") as out:
            kept = 0
            while data := os.read(0, _CHUNK):
                kept += os.pwrite(self._copy.fileno(), data, kept)
                out.write(data)
                out.flush()

    def for_second_run(self) -> int:
        if self._offset is None:
            return self._copy.fileno()
        os.lseek(0, self._offset, os.SEEK_SET)
        return 0


def _add_record(path: Path, timing: Timing) -> None:
    """Before the last line, which has the totals."""
    record = RECORD_PREFIX + json.dumps({"record": "time", **timing._asdict()}) + "\n"
    with path.open("r+b") as file:
        start = file.seek(max(file.seek(0, os.SEEK_END) - _CHUNK, 0))
        before, marker, totals = file.read().rpartition(b"\ntotals:")
        file.seek(start + len(before))
        file.write(b"\n" + record.encode() + marker[1:] + totals)


def _reported(first: Process | None, profiles: list[Profile]) -> Reported:
    if not first:
        raise UserError("the first process has left no profile")
    has_others = any(each.execs and not each.is_first for p in profiles for each in p.processes)
    binaries = {binary for profile in profiles for binary in profile.binaries}
    is_last = first.ending != Ending.UNTRACED_EXEC
    return Reported(first.execs, is_last, binaries if has_others else None)


def time_natively(
    command: list[str],
    options: list[str],
    given: Input,
    status: int,
    first: Process | None,
    files: dict[Path, Profile],
    installation: Installation,
) -> None:
    """Adds the time to each of the run's profiles, or says why it is unknown."""
    runtimes = [each.partition("=")[2] for each in options if each.startswith("--runtime=")]
    try:
        if status < 0:
            raise UserError("the program was stopped by a signal, so it is not run again")
        reported = _reported(first, list(files.values()))
        known = descriptions.chosen(runtimes[-1] if runtimes else "auto", installation)
        print("gccost: running the program again, natively, to time it.", file=sys.stderr)
        timing = timed(command, known, given.for_second_run(), status, reported)
        for path, profile in files.items():
            _add_record(path, timing)
            profile.timing = timing
    except (UserError, OSError) as error:
        print(f"gccost: the CPU time is unknown: {printable(str(error))}", file=sys.stderr)
