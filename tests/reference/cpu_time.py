# SPDX-License-Identifier: GPL-2.0-or-later
"""Estimates the collector's share of CPU time from perf's samples of native runs.

A sample counts as the collector's in proportion to its function's GcIr / Ir in the profile.
Packaged programs are stripped, and perf cannot name their static functions, which do the marking
and sweeping. The profile names those by address, so samples are resolved here instead.
"""

import bisect
import functools
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from toolchains import output_of

RECORD = ["perf", "record", "--quiet", "--no-buildid-cache", "--event=cpu-clock:u", "--freq=4999"]
MAPPING = re.compile(r"PERF_RECORD_MMAP2? .*\[(\w+)\(\w+\) @ (\w+)[ \]].*: r-xp (.+)")
SAMPLE = re.compile(r"\s*(\d+)\s+([0-9a-f]+) \((.+)\)")
SEGMENT = re.compile(r"LOAD +(\w+) +(\w+) .* R.E ")
SYMBOL = re.compile(r"^([0-9a-f]+) [TtWi] ([^@.\s]+)", re.MULTILINE)


@functools.cache
def link_bias(file):
    """What turns an offset in the file's code into the address that the linker gave it."""
    offset, address = SEGMENT.search(output_of(["readelf", "--segments", "--wide", file])).groups()
    return int(address, 16) - int(offset, 16)


def read_samples(recording):
    """Counts the samples of the busiest process, by file and offset."""
    script = ["perf", "script", "--show-mmap-events", "--fields=pid,ip,dso", "--input", recording]
    bases, processes = {}, defaultdict(Counter)
    for line in output_of(script).splitlines():
        if mapping := MAPPING.search(line):
            start, offset, file = mapping.groups()
            bases[line.split()[0], file] = int(start, 16) - int(offset, 16)
        elif sample := SAMPLE.fullmatch(line):
            process, address, file = sample.groups()
            processes[process][file, int(address, 16) - bases.get((process, file), 0)] += 1
    return max(processes.values(), key=Counter.total)


class Weights:
    """The collector's share of the function at each address."""

    def __init__(self, functions):
        self._shares = defaultdict(dict)
        for function in functions:
            if function["object"] and (cost := function["self"])["Ir"]:
                file = Path(function["object"]).resolve()
                self._shares[file][function["name"]] = cost["GcIr"] / cost["Ir"]
        self._tables = {}

    def _table(self, file):
        shares, starts = self._shares[file], {0: 0.0}
        for options in (["--dynamic"], []):
            for address, name in SYMBOL.findall(output_of(["nm", *options, file])):
                start = int(address, 16)
                starts[start] = max(starts.get(start, 0.0), shares.get(name, 0.0))
        for name, share in shares.items():
            if name.startswith(f"{file.name}+0x"):
                starts[int(name.rpartition("+")[2], 16)] = share
        return sorted(starts.items())

    def at(self, file, offset):
        file = Path(file)
        if file not in self._shares:
            return 0.0
        if file not in self._tables:
            self._tables[file] = self._table(file)
        table = self._tables[file]
        after = bisect.bisect(table, offset + link_bias(file), key=lambda entry: entry[0])
        return table[after - 1][1]


def sample(command, folder, environment):
    recording = folder / "perf.data"
    output_of(
        [*RECORD, "--output", recording, "--", *command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
    )
    return read_samples(recording)


def gc_share(samples, weights):
    return sum(weights.at(*place) * count for place, count in samples.items()) / samples.total()
