# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures a native process, by sampling its stacks."""

import select
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from . import unwinding
from .address_space import AddressSpace, Binaries, Frame
from .collector import Collector
from .descriptions import Description
from .interval import Interval, Samples
from .memory import Levels
from .perf import Perf
from .perf_stream import Event, Executed, Forked, Mapped, Sample
from .process import Process
from .roles import PROGRAM, Classifier

_MOST_PROCESSES = 1000  # that are remembered; the ones sampled longest ago are forgotten


def _deciding(frames: list[Frame]) -> Iterator[Collector]:
    return (each.collector for each in frames if each.collector and (each.rule or each.called))


class Sampler:
    name = "sampling"

    def __init__(self, process: Process, descriptions: list[Description], frequency: int) -> None:
        self.process, self._frequency = process, frequency
        self._binaries = Binaries(descriptions)
        self._spaces: dict[int, AddressSpace] = {}  # by process id
        self._classifier = Classifier()
        self._subject = AddressSpace()  # the latest with a collector, best one that can be sampled
        self._collecting = Counter[Collector]()  # samples; the busiest gives the name
        self._samples, self._samples_of_children = Samples(), 0

    def look_for_collector(self) -> str | None:
        """Says what is wrong, if the process has none that can be sampled now."""
        pid, space = self.process.pid, AddressSpace()
        for mapping in self.process.mappings():
            if mapping.is_code:
                space.add(mapping, self._binaries.mapped(pid, mapping))
        self._spaces[pid] = self._subject = space
        return space.problem

    def start(self, *, is_launch: bool, admits: Callable[[Event], bool] = lambda _: True) -> None:
        """A launch counts from its exec, until which it is a copy of us, and with its children."""
        unwinding.library()
        self._with_children = self._awaits_exec = is_launch
        self._admits = admits
        self._perf = Perf(self.process.pid, self._frequency)
        if not self._perf.is_running:
            raise self.process.ended_error() if self.process.has_ended() else self._perf.failure()
        self._cpu_seconds = self.process.cpu_seconds()

    def _space(self, pid: int) -> AddressSpace:
        space = self._spaces[pid] = self._spaces.pop(pid, AddressSpace())
        if len(self._spaces) > _MOST_PROCESSES:
            del self._spaces[next(iter(self._spaces))]
        return space

    def _count(self, sample: Sample, space: AddressSpace) -> None:
        role = PROGRAM
        if space.problem:
            self._samples.unsure += bool(space.collectors)
        else:
            frames = space.walk(sample)
            found = self._classifier.role_of(frames)
            role = found or PROGRAM
            if role.is_collector:
                self._collecting.update(islice(_deciding(frames), 1))
            elif role == PROGRAM and len(frames) == 1 and frames[0].step:
                self._samples.unsure += 1
            elif not found:  # OCaml's own code recurses deeply, and its collector never does
                is_ocaml = any(each.is_host for each in space.collectors)
                self._samples.unsure += frames[-1].is_unreadable or not is_ocaml
            for collector in space.collectors:
                self._samples.visible_phases |= collector.phases
                self._samples.shows_generations &= collector.shows_generations
            self._subject = space
        self._samples.counts[role, sample.in_kernel] += 1
        self._samples_of_children += sample.pid != self.process.pid

    def _take(self, events: list[Event]) -> None:
        for event in events:
            self._awaits_exec &= not isinstance(event, Executed)
            if self._awaits_exec or (event.pid != self.process.pid and not self._with_children):
                continue
            if not self._admits(event):
                continue
            space = self._space(event.pid)
            match event:
                case Sample():
                    self._count(event, space)
                case Mapped(_, pid, mapping) if mapping.is_code:
                    space.add(mapping, self._binaries.mapped(pid, mapping))
                    if self._subject.problem and space.collectors:
                        self._subject = space
                case Forked(time, pid, parent) if time:  # perf makes up some without a time
                    self._spaces[pid] = self._space(parent).forked()
                case Executed(_, pid):
                    self._spaces[pid] = AddressSpace()

    def work(self, seconds: float) -> None:
        """Returns after this time, or at the end of the process."""
        deadline = time.monotonic() + seconds
        while self._perf.is_running and (left := deadline - time.monotonic()) > 0:
            if select.select([self._perf, self.process], [], [], left)[0] != [self._perf]:
                break
            self._perf.read()
        self._take(self._perf.events())
        if not self._perf.is_running and not self.process.has_ended(within=1):
            raise self._perf.failure()

    def interval(self, seconds: float) -> Interval:
        samples, self._samples = self._samples, Samples()
        decoder = self._perf.decoder
        samples.sees_kernel, samples.lost, decoder.lost = decoder.sees_kernel, decoder.lost, 0
        before, self._cpu_seconds = self._cpu_seconds, self.process.cpu_seconds()
        cpu_seconds = self._cpu_seconds - before + self._samples_of_children / self._frequency
        self._samples_of_children = 0
        problem = self._subject.problem
        if problem:
            samples.visible_phases = frozenset()
        elif samples.total and not samples.visible_phases:
            problem = "the code that ran has no collector that can be sampled"
        collector = max(self._subject.collectors, key=self._collecting.__getitem__, default=None)
        runtime = collector.runtime if collector else None
        memory = Levels(self.process.resident_bytes(with_children=self._with_children))
        return Interval(seconds, cpu_seconds, runtime, samples, problem, memory=memory)

    def close(self) -> None:
        self._perf.close()
