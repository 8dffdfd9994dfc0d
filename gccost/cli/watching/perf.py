# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs `perf record` on a process.

The kernel drops the samples that are not read, so nothing here can stall that process.
"""

import contextlib
import fcntl
import os
import re
import select
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from ..errors import UserError
from .architectures import BY_UNAME
from .perf_stream import Decoder, Event

_STACK_BYTES = 8192  # OCaml's marker alone has a frame of over 2 KiB
_PIPE_BYTES = 1 << 20
_PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")
_REFUSAL = re.compile(r"paranoid|permission|not permitted", re.IGNORECASE)


def _command(pid: int, frequency: int, control: int, replies: int) -> list[str]:
    perf = shutil.which("perf")
    if not perf:
        raise UserError("sampling needs perf; on Debian: apt-get install linux-perf")
    return [
        *(perf, "record", "--output=-", f"--pid={pid}", f"--control=fd:{control},{replies}"),
        *("--event=cpu-clock", f"--count={10**9 // frequency}", "--timestamp"),
        *(f"--call-graph=dwarf,{_STACK_BYTES}", "--user-callchains"),
        *("--no-buildid", "--no-buildid-cache", "--no-bpf-event"),
        # perf ends with this command, which ends with our pipe, even if we are killed.
        *("--", "/bin/cat"),
    ]


class Perf:
    def __init__(self, pid: int, frequency: int) -> None:
        """Sampling has begun when this returns."""
        self.decoder = Decoder(BY_UNAME[os.uname().machine])
        self.is_running = True
        self._pid = pid
        self._events: list[Event] = []
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        control, self._control = os.pipe()
        self._replies, replies = os.pipe()
        self._perf = subprocess.Popen(
            _command(pid, frequency, control, replies),
            env=os.environ | {"PERF_CONFIG": os.devnull},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            pass_fds=(control, replies),
            start_new_session=True,
        )
        os.close(control)
        os.close(replies)
        assert self._perf.stdout
        self._output = self._perf.stdout.fileno()
        with contextlib.suppress(OSError):
            fcntl.fcntl(self._output, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._ping()

    def fileno(self) -> int:
        return self._output

    def read(self) -> None:
        data = os.read(self._output, _PIPE_BYTES)
        self.is_running = bool(data)
        try:
            self._events += self.decoder.feed(data)
        except (ValueError, TypeError, IndexError, AttributeError, struct.error):
            raise UserError("cannot read the output of this version of perf") from None

    def _ping(self) -> None:
        """perf empties the kernel's buffers after each reply, and otherwise only as they fill."""
        with contextlib.suppress(BrokenPipeError):
            os.write(self._control, b"ping\n")
        while self.is_running:
            if self._output in select.select([self._output, self._replies], [], [])[0]:
                self.read()
            elif os.read(self._replies, 64):
                return
            else:
                self.read()

    def events(self) -> list[Event]:
        """All since the last call, in order."""
        self._ping()
        self._ping()
        events, self._events = self._events, []
        return sorted(events, key=lambda event: event.time)

    def failure(self) -> UserError:
        """Why perf is not running."""
        self.close()
        self._errors.seek(0)
        message = self._errors.read().decode(errors="backslashreplace")
        if not _REFUSAL.search(message) or "mapping pages" in message:
            lines = (line.strip() for line in message.splitlines() if not line.startswith("["))
            cause = next((line for line in lines if line not in ("", "Error:")), "it was stopped")
            return UserError(f"perf cannot sample process {self._pid}: {cause}")
        level = _PARANOID.read_text().strip() if _PARANOID.exists() else "unknown"
        return UserError(
            f"perf may not sample process {self._pid} (kernel.perf_event_paranoid is {level}); "
            "use sudo, or: sudo sysctl kernel.perf_event_paranoid=1. A container needs CAP_PERFMON"
        )

    def close(self) -> None:
        with self._perf:
            self._perf.kill()
