# SPDX-License-Identifier: GPL-2.0-or-later
"""Ends the trial, and all that it started, when gccost is ended by a signal.

The trial stays in our process group, so that it keeps the terminal. To outlive even SIGKILL, the
work is done in a child, which the kernel signals when its parent has gone.
"""

import ctypes
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_ENDING = signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP
_ORPHANED = signal.SIGRTMIN  # the others may be ignored, as under nohup
_GRACE = 1.0  # seconds in which to clean up, between SIGTERM and SIGKILL


def _descendants() -> list[int]:
    children: dict[int, list[int]] = {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            parent = (path / "stat").read_bytes().rpartition(b")")[2].split()[1:2]
            children.setdefault(int(b"".join(parent)), []).append(int(path.name))
    found = children.pop(os.getpid(), [])
    for pid in found:
        found += children.pop(pid, [])
    return found


def _end_descendants(number: int, _: object) -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [*_ENDING, _ORPHANED])
    start = time.monotonic()
    asked: set[int] = set()
    # One that runs as another user cannot be ended at all.
    while (waited := time.monotonic() - start) < 2 * _GRACE and (running := _descendants()):
        for pid in running:
            with suppress(OSError):
                if waited > _GRACE or pid not in asked:
                    os.kill(pid, signal.SIGKILL if waited > _GRACE else signal.SIGTERM)
        asked.update(running)
        time.sleep(0.01)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os._exit(128 + number)


def continue_in_child() -> int | None:
    """Returns None in the child; and in the parent its status, which is negative for a signal."""
    heeded = [each for each in _ENDING if signal.getsignal(each) != signal.SIG_IGN]
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it is ignored, no status is kept
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [*heeded, signal.SIGCHLD])
    parent, child = os.getpid(), os.fork()
    if child:
        return _wait(child, heeded, mask)
    for number in *heeded, _ORPHANED:
        signal.signal(number, _end_descendants)
    prctl = ctypes.CDLL(None).prctl
    prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))  # a daemon stays our descendant
    prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(_ORPHANED))
    if os.getppid() != parent:
        signal.raise_signal(_ORPHANED)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return None


def _wait(child: int, heeded: list[signal.Signals], mask: set[int | signal.Signals]) -> int:
    received = 0
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        if (number := signal.sigwait([*heeded, signal.SIGCHLD])) != signal.SIGCHLD:
            received = number
            os.kill(child, number)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return -received or os.waitstatus_to_exitcode(ended[1])
