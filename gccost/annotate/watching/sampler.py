# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures a native process, by sampling its stacks."""

import select
import time

from . import unwinding
from .address_space import AddressSpace, Binaries
from .collector import Collector
from .descriptions import Description
from .interval import Interval, Samples
from .perf import Perf
from .perf_stream import Event, Executed, Forked, Mapped, Sample
from .process import Process
from .roles import PROGRAM, Classifier

_MOST_PROCESSES = 1000  # that are remembered; the ones sampled longest ago are forgotten


def _problem(collector: Collector | None) -> str | None:
    if not collector:
        return (
            "no known collector was found; describe one with --runtime=FILE, "
            "and if the program is stripped, use a build with symbols"
        )
    if not collector.can_be_sampled:
        return (
            f"the {collector.runtime.title} collector cannot be sampled, as its functions have no "
            "symbols here; install its debug package, or use a build that is not stripped"
        )
    return None


class Sampler:
    source = "sampling"

    def __init__(self, process: Process, descriptions: list[Description], frequency: int) -> None:
        self._process, self._frequency = process, frequency
        self._binaries = Binaries(descriptions)
        self._spaces: dict[int, AddressSpace] = {}  # by process id
        self._classifier = Classifier()
        self._collector: Collector | None = None
        self._samples, self._samples_of_children = Samples(), 0

    def look_for_collector(self) -> str | None:
        """Says what is wrong, if the process has none that can be sampled now."""
        pid, space = self._process.pid, AddressSpace()
        for mapping in self._process.mappings():
            if mapping.is_code:
                space.add(mapping, self._binaries.mapped(pid, mapping))
        self._spaces[pid], self._collector = space, space.collector
        return _problem(space.collector)

    def start(self, *, is_launch: bool) -> None:
        """A launch counts from its exec, until which it is a copy of us, and with its children."""
        unwinding.library()
        self._with_children = self._awaits_exec = is_launch
        self._perf = Perf(self._process.pid, self._frequency)
        if not self._perf.is_running:
            raise self._process.ended_error() if self._process.has_ended() else self._perf.failure()
        self._cpu_seconds = self._process.cpu_seconds()

    def _space(self, pid: int) -> AddressSpace:
        space = self._spaces[pid] = self._spaces.pop(pid, AddressSpace())
        if len(self._spaces) > _MOST_PROCESSES:
            del self._spaces[next(iter(self._spaces))]
        return space

    def _count(self, sample: Sample, space: AddressSpace) -> None:
        role = PROGRAM
        if space.collector and space.collector.can_be_sampled:
            frames = space.walk(sample)
            role = self._classifier.role_of(frames)
            if role == PROGRAM and len(frames) == 1 and frames[0].step:
                self._samples.stackless += 1
            self._samples.visible_phases |= space.collector.phases
            self._collector = space.collector
        self._samples.counts[role, sample.in_kernel] += 1
        self._samples_of_children += sample.pid != self._process.pid

    def _take(self, events: list[Event]) -> None:
        for event in events:
            self._awaits_exec &= not isinstance(event, Executed)
            if self._awaits_exec or (event.pid != self._process.pid and not self._with_children):
                continue
            space = self._space(event.pid)
            match event:
                case Sample():
                    self._count(event, space)
                case Mapped(_, pid, mapping) if mapping.is_code:
                    space.add(mapping, self._binaries.mapped(pid, mapping))
                    if _problem(self._collector):
                        self._collector = space.collector or self._collector
                case Forked(time, pid, parent) if time:  # perf makes up some without a time
                    self._spaces[pid] = self._space(parent).forked()
                case Executed(_, pid):
                    self._spaces[pid] = AddressSpace()

    def work(self, seconds: float) -> None:
        """Returns after this time, or at the end of the process."""
        deadline = time.monotonic() + seconds
        while self._perf.is_running and (left := deadline - time.monotonic()) > 0:
            if select.select([self._perf, self._process], [], [], left)[0] != [self._perf]:
                break
            self._perf.read()
        self._take(self._perf.events())
        if not self._perf.is_running and not self._process.has_ended(within=1):
            raise self._perf.failure()

    def interval(self, seconds: float) -> Interval:
        samples, self._samples = self._samples, Samples()
        decoder = self._perf.decoder
        samples.sees_kernel, samples.lost, decoder.lost = decoder.sees_kernel, decoder.lost, 0
        before, self._cpu_seconds = self._cpu_seconds, self._process.cpu_seconds()
        cpu_seconds = self._cpu_seconds - before + self._samples_of_children / self._frequency
        self._samples_of_children = 0
        problem = _problem(self._collector)
        if samples.total and not samples.visible_phases:
            problem = problem or "the code that ran has no known collector"
        runtime = self._collector.runtime if self._collector else None
        return Interval(seconds, cpu_seconds, runtime, samples, problem)

    def close(self) -> None:
        self._perf.close()
