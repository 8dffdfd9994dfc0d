# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs a command natively under the sampler, for the collector's share of its CPU time."""

import contextlib
import os
import time

from ..errors import UserError
from ..profile.evidence import Timing
from .descriptions import Description
from .interval import Samples
from .launch import Launch
from .process import Process
from .sampler import Sampler
from .scope import Reported, Scope

_FREQUENCY = 1999  # a program that is short enough for Valgrind needs many samples in a second
_FEWEST_SAMPLES = 20
_TICK = 0.25  # seconds; bounds the samples held


def timed(
    command: list[str],
    descriptions: list[Description],
    stdin: int,
    expected_status: int,
    reported: Reported,
) -> Timing:
    """The program's output is thrown away. A UserError says why the time is unknown."""
    with open(os.devnull, "wb") as nowhere:
        launch = Launch(command, {0: stdin, 1: nowhere.fileno(), 2: nowhere.fileno()})
    process, scope = Process(launch.pid), Scope(launch.pid, reported)
    sampler, began = Sampler(process, descriptions, _FREQUENCY), time.monotonic()
    sampler.start(is_launch=True, admits=scope.admits)
    with contextlib.closing(sampler):
        launch.release()
        while not process.has_ended():
            sampler.work(_TICK)
        sampler.work(0)
        whole = sampler.interval(time.monotonic() - began).as_total()
    if (status := launch.status()) != expected_status:
        raise UserError(f"that run ended with status {status}, and not {expected_status}")
    if not scope.took_the_same_way:
        raise UserError("that run went through other wrappers than the first")
    samples, share = whole.work, whole.gc_share
    if not isinstance(samples, Samples) or samples.total < _FEWEST_SAMPLES:
        raise UserError("the program ran too little to measure")
    if share is None:
        raise UserError(whole.why_unknown)
    # Samples count the workers too, and are finer than the kernel's clock ticks.
    nanoseconds = samples.total * 10**9 // _FREQUENCY
    return Timing(nanoseconds, samples.total, whole.gc or 0, round(1000 * samples.error(share)))
