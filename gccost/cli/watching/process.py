# SPDX-License-Identifier: GPL-2.0-or-later
"""What Linux tells of the watched process."""

import errno
import os
import re
import select
import time
from contextlib import closing, suppress
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from ..errors import UserError

DELETED = " (deleted)"
_VALGRIND_TOOL = re.compile(r"/([^/]+)-(?:amd64|x86|arm64|arm)-linux(?: \(deleted\))?$")
_STATE, _START_TIME = 0, 19  # fields of /proc/PID/stat, after the name


class Mapping(NamedTuple):
    start: int
    end: int
    offset: int
    inode: int
    is_code: bool
    path: str


def read_mappings(maps: str) -> list[Mapping]:
    mappings = []
    for line in maps.split("\n")[:-1]:
        span, access, offset, _, inode, *path = line.split(maxsplit=5)
        start, end = (int(address, 16) for address in span.split("-"))
        name = "".join(path).replace("\\012", "\n")
        mappings.append(Mapping(start, end, int(offset, 16), int(inode), "x" in access, name))
    return mappings


def valgrind_tool(path: str) -> str | None:
    """The name of the tool, if this file is one."""
    match = _VALGRIND_TOOL.search(path)
    return match[1] if match else None


class Process:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._folder = Path(f"/proc/{pid}")
        self._cpu_seconds = 0.0
        try:
            self._handle = os.pidfd_open(pid)  # which cannot come to mean another process
        except OSError as error:
            if error.errno in (errno.EINVAL, errno.ENOENT) and self._folder.exists():
                owner = re.findall(r"^Tgid:\s*(\d+)", self._read("status"), re.M)[0]
                raise UserError(f"{pid} is a thread; watch its process, {owner}") from None
            if error.errno in (errno.ESRCH, errno.EINVAL, errno.ENOENT):
                raise self.ended_error() from None
            raise

    def ended_error(self) -> UserError:
        return UserError(
            f"process {self.pid} has ended, or never ran; "
            "give the id of a running process, or start one with: gccost watch -- PROG"
        )

    def _read(self, name: str) -> str:
        """Nothing, once the process has ended."""
        try:
            return os.fsdecode((self._folder / name).read_bytes())
        except (FileNotFoundError, ProcessLookupError):
            return ""
        except PermissionError:
            raise UserError(
                f"process {self.pid} is another user's, or privileged; "
                "run gccost watch as that user, or with sudo"
            ) from None

    def _stat(self, field: int) -> str | None:
        fields = self._read("stat").rpartition(")")[2].split()
        return fields[field] if fields else None

    def fileno(self) -> int:
        """Readable once the process has ended."""
        return self._handle

    def has_ended(self, within: float = 0) -> bool:
        return bool(select.select([self], [], [], within)[0])

    def is_stopped(self) -> bool:
        return self._stat(_STATE) in ("T", "t")

    def age(self) -> float:
        start = int(self._stat(_START_TIME) or 0) / os.sysconf("SC_CLK_TCK")
        return time.clock_gettime(time.CLOCK_BOOTTIME) - start

    def cpu_seconds(self) -> float:
        """Of all its threads. It keeps its last value after the end."""
        with suppress(OSError):
            self._cpu_seconds = time.clock_gettime(~self.pid << 3 | 2)  # clock_getcpuclockid
        return self._cpu_seconds

    def command(self) -> list[str]:
        return self._read("cmdline").rstrip("\0").split("\0")

    def program(self) -> list[str]:
        """Its command, without Valgrind and the options of that."""
        words = self.command()
        if self.valgrind_tool():
            return list(dropwhile(lambda word: word.startswith("-"), words[1:]))
        return words

    def children(self) -> list[int]:
        """Those of its first thread."""
        return list(map(int, self._read(f"task/{self.pid}/children").split()))

    def resident_bytes(self, *, with_children: bool) -> int | None:
        """A page that several of the processes share counts for each."""
        pages = self._read("statm").split()
        total = int(pages[1]) * os.sysconf("SC_PAGE_SIZE") if pages else 0
        for pid in self.children() if with_children else ():
            with suppress(UserError, OSError), closing(Process(pid)) as child:
                total += child.resident_bytes(with_children=True) or 0
        return total or None

    def close(self) -> None:
        os.close(self._handle)

    def mappings(self) -> list[Mapping]:
        return read_mappings(self._read("maps"))

    def valgrind_tool(self) -> str | None:
        tools = (valgrind_tool(mapping.path) for mapping in self.mappings() if mapping.is_code)
        return next(filter(None, tools), None)
