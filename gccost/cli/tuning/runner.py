# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the program natively, and measures it."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from ..environment import given_environment
from ..errors import UserError
from .settings import VARIABLE

# A process's peak memory survives exec, so a child of Python's would never seem smaller than
# Python. The program is therefore the child of a shell, which then becomes a Python that can ask
# what its children used.
# With a third argument, the dynamic loader logs there what the program and its children load.
_SHELL_SCRIPT = """\
(
  [ -z "$3" ] || export LD_DEBUG=libs LD_DEBUG_OUTPUT="$3"
  shift 3
  exec "$@" >/dev/null
)
exec "$1" -I -S -c "$2" $?
"""
_REPORTER = """\
import resource, sys
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(sys.argv[1], used.ru_utime + used.ru_stime, used.ru_maxrss * 1024)
"""
_PROGRAM = re.compile(r"\tinitialize program: (.*)")
_LIBRARY = re.compile(r"\tcalling init: (.*)")
_LONGEST_QUOTE = 300  # bytes of a failed run's standard error


class Run(NamedTuple):
    cpu_seconds: float
    peak_bytes: int


def assignment(setting: str) -> str:
    return f"{VARIABLE}={shlex.quote(setting)}"


def _failure(setting: str, status: int, errors: IO[bytes]) -> UserError:
    cause = f"exit status {status}"
    if status - 128 in set(signal.Signals):
        cause += f" ({signal.Signals(status - 128).name})"
    errors.seek(max(0, errors.seek(0, os.SEEK_END) - _LONGEST_QUOTE))
    if lines := errors.read().decode(errors="backslashreplace").strip().splitlines():
        cause += f": {lines[-1]}"
    how = f"with {assignment(setting)}" if setting else "with the default settings"
    return UserError(f"stopped, because the program failed {how}: {cause}")


@dataclass(frozen=True)
class Runner:
    command: list[str]
    default: str  # the setting that the environment already gives
    input_path: str

    def run(self, setting: str, loader_log: str = "") -> Run:
        shell = ["/bin/sh", "-c", _SHELL_SCRIPT, "sh", sys.executable, _REPORTER, loader_log]
        environment = given_environment()
        if setting != self.default:
            environment[VARIABLE.encode()] = os.fsencode(setting)
        with open(self.input_path, "rb") as stdin, tempfile.TemporaryFile() as errors:
            done = subprocess.run(
                [*shell, *self.command],
                env=environment,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=errors,
                close_fds=False,
            )
            if done.returncode != 0:
                status = done.returncode if done.returncode > 0 else 128 - done.returncode
                raise _failure(setting, status, errors)
            status_text, seconds, peak = done.stdout.split()[-3:]
            if int(status_text) != 0:
                raise _failure(setting, int(status_text), errors)
        return Run(float(seconds), int(peak))

    def run_and_list_files(self, setting: str) -> tuple[Run, list[str]]:
        """The executables and libraries that it loaded, or none if any cannot be found."""
        with tempfile.TemporaryDirectory(prefix="gccost.") as folder:
            done = self.run(setting, f"{folder}/log")
            log = os.fsdecode(b"".join(path.read_bytes() for path in Path(folder).iterdir()))
        programs = [shutil.which(name) for name in set(_PROGRAM.findall(log))]
        files = [*filter(None, programs), *set(_LIBRARY.findall(log))]
        return done, sorted(files) if all(programs) else []
