# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures and shows intervals, until the count, the end of the process or a signal."""

import select
import signal
import time
from typing import Protocol, TextIO

from .interval import Interval
from .process import Process

_STOP_SIGNALS = signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP
_SENT_BY_TERMINAL = 0x80  # SI_KERNEL
_TICK = 0.25  # seconds; bounds the samples held, and the time to notice a signal


class Source(Protocol):
    process: Process

    def work(self, seconds: float) -> None: ...

    def interval(self, seconds: float) -> Interval: ...


class Display(Protocol):
    def show(self, interval: Interval, total: Interval) -> None: ...

    def finish(self, total: Interval) -> None: ...


class Stops:
    """Holds back the signals that end watching, so that they interrupt nothing."""

    def __init__(self, *, shares_terminal: bool) -> None:
        """A program that shares the terminal gets its Ctrl-C too, and decides what that means."""
        self.received: int | None = None
        self._shares_terminal = shares_terminal
        self._signals = {s for s in _STOP_SIGNALS if signal.getsignal(s) != signal.SIG_IGN}
        signal.pthread_sigmask(signal.SIG_BLOCK, self._signals)

    def is_asked(self) -> bool:
        while info := signal.sigtimedwait(self._signals, 0):
            if not (self._shares_terminal and info.si_code == _SENT_BY_TERMINAL):
                self.received = info.si_signo
        return self.received is not None

    def release(self) -> None:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, self._signals)


def _has_room(out: TextIO, stops: Stops) -> bool:
    """Waits for a reader that has paused, unless we are asked to stop."""
    while not select.select([], [out], [], _TICK)[1]:
        if stops.is_asked():
            return False
    return True


def watch(
    source: Source,
    display: Display,
    out: TextIO,
    stops: Stops,
    period: float,
    count: int | None,
) -> None:
    process = source.process
    total: Interval | None = None
    began = deadline = time.monotonic()
    is_over = False
    try:
        while not is_over and count != 0:
            # Keep to the beat, unless the last interval ran far over.
            deadline = max(deadline + period, time.monotonic() + period / 2)
            while not is_over and (left := deadline - time.monotonic()) > 0:
                source.work(min(left, _TICK))
                is_over = process.has_ended() or stops.is_asked()
            now = time.monotonic()
            interval, began = source.interval(now - began), now
            total = total + interval if total else interval.as_total()
            # What was cut short counts in the totals only.
            is_over = is_over or process.has_ended() or not _has_room(out, stops)
            if not is_over:
                display.show(interval, total)
            count = count and count - 1
    finally:
        if total and _has_room(out, stops):
            display.finish(total)
