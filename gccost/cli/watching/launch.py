# SPDX-License-Identifier: GPL-2.0-or-later
"""Starts the user's program, held back until sampling has begun."""

import os
import signal

from ..environment import given_environment
from ..errors import UserError


class Launch:
    def __init__(self, command: list[str], streams: dict[int, int] | None = None) -> None:
        """`streams` has a file descriptor for each that the program is not to inherit."""
        self._name = command[0]
        gate, self._gate = os.pipe()
        self._failure, failure = os.pipe()
        environment = given_environment()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.close(self._gate)
                signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # Python ignores it
                for stream, replacement in (streams or {}).items():
                    os.dup2(replacement, stream)
                if os.read(gate, 1):
                    os.execvpe(command[0], command, environment)
            except OSError as error:
                os.write(failure, error.strerror.encode())
            finally:
                os._exit(127)
        os.close(gate)
        os.close(failure)

    def release(self) -> None:
        os.write(self._gate, b"!")
        if problem := os.read(self._failure, 1024):
            raise UserError(f"cannot run {self._name}: {problem.decode()}")

    def status(self) -> int:
        """Waits for the end. The status is negative for a signal."""
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
