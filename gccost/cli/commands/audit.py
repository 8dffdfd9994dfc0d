# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost audit: checks the C stubs of every program that a test suite runs."""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from .. import valgrind
from ..errors import UserError
from ..findings.rules import findings_from_errors
from ..installation import Installation
from ..profile import gaps, reader
from ..profile.merge import merge
from ..profile.model import Profile
from ..tables.coverage import coverage_text
from ..terminal.findings import finding_entries
from ..terminal.layout import show, styled, wrapped
from ..text import count, printable
from .arguments import program
from .ending import end_with
from .launching import launch

SUMMARY = "check the C stubs of all that a test suite runs"

# These run natively, as does all that they start. Shells and make do not, since they start tests.
_TOOLS = """
    ocamlc ocamlc.* ocamlopt ocamlopt.* ocamldep ocamldep.* ocamllex ocamllex.* ocamlyacc ocamlmklib
    ocamlobjinfo ocamlobjinfo.* ocamlfind ocamlformat odoc menhir cppo ppx.exe js_of_ocaml
    cc gcc gcc-* *-gcc *-cc c++ g++ g++-* clang clang-* clang++ as *-as ld ar ranlib pkg-config
    pkgconf rustc git diff cmp cat cp mv rm ln mkdir ls grep sed sort head tail tr cut wc uname
    getconf nproc tput stty
""".split()  # noqa: SIM905
_LOG_PREFIX = re.compile(r"^==\d+== ?", re.MULTILINE)


class _Fault(NamedTuple):
    kind: str
    function: str
    is_warning: bool


def describe(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] -- PROG [ARG...]"
    parser.description = (
        "Runs PROG, such as 'dune runtest --force', and audits each program that it starts, other "
        "than compilers and common tools. Reports each fault once, and the stubs that did not run. "
        "Exits with 1 if a finding is an error, with 2 if no stub ran or a check was not made, and "
        "otherwise as PROG did. The options are Valgrind's, such as --suppressions=FILE, "
        "--gen-suppressions=all, and --trace-children-skip=PATTERN,... for more tools to leave out."
    )


def _options(given: list[str], folder: Path) -> list[str]:
    """A test may compare its output, so Valgrind's messages go to files."""
    skip, skipped = "--trace-children-skip=", [f"*/{name}" for name in _TOOLS]
    skipped += (option.removeprefix(skip) for option in given if option.startswith(skip))
    pattern = str(folder).replace("%", "%%")
    return [
        *("--cache-sim=no", "--alloc-sites=no", "--vgdb=no", *given),
        *("--trace-children=yes", skip + ",".join(skipped)),
        *(f"--gccost-out-file={pattern}/%p.out", f"--log-file={pattern}/%p.log"),
    ]


def _is_audited(profile: Profile) -> bool:
    """dune is written in OCaml too, but its faults are not the user's."""
    is_tool = any(each.is_launcher or each.is_helper for each in profile.processes)
    return profile.runtime is not None and not is_tool and profile.stubs is not None


def _logged_faults(logs: Iterable[Path]) -> dict[_Fault, str]:
    """Valgrind's own account of each fault, from the first process that had it."""
    faults: dict[_Fault, str] = {}
    for log in logs:
        text = _LOG_PREFIX.sub("", log.read_text(errors="backslashreplace"))
        for entry in re.split(r"\n(?=[a-z-]+(?: \(warning\))?: )", f"\n{text}")[1:]:
            if found := re.match(r"([a-z-]+)( \(warning\))?: (\S+) .*\n +at 0x", entry):
                stack = "\n".join(map(printable, entry.strip().splitlines()))
                faults.setdefault(_Fault(found[1], found[3], bool(found[2])), stack)
    return faults


def _report(profiles: list[Profile], logs: list[Path], lost: list[Path]) -> int:
    """Returns 0, or the status for what is wrong. `lost` are logs that have no profile."""
    logged, lost_faults = _logged_faults([*logs, *lost]), _logged_faults(lost)
    for fault, stack in logged.items():
        if not fault.is_warning or fault._replace(is_warning=False) not in logged:
            print(f"{stack}\n", file=sys.stderr)
    sections, sentences, status = [], [], 0
    if profiles:
        whole = merge(profiles)
        findings = findings_from_errors(whole)
        errors = sum(finding.severity == "error" for finding in findings)
        summary = f"Audited {len(logs):,} process{'es' * (len(logs) > 1)}: "
        summary += f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}."
        sections = list(finding_entries(findings, whole))
        sentences = [summary, coverage_text(whole), *gaps.not_checked(whole)]
        ran_none = whole.coverage and whole.coverage.has_run and not whole.coverage.ran
        status = 1 if errors else 2 if whole.unchecked or ran_none else 0
    if errors := sum(not fault.is_warning for fault in lost_faults):
        sentences.append(f"Processes that were killed, or still run, had {count(errors, 'error')}.")
        status = 1
    lines = [line for text in sentences if text for line in wrapped(styled(text))]
    show([*sections, lines], sys.stderr)
    return status


def execute(arguments: list[str], installation: Installation) -> int:
    given = list(takewhile(lambda word: word.startswith("-") and word != "--", arguments))
    command = program(arguments[len(given) :], "audit")
    with tempfile.TemporaryDirectory(prefix="gccost.", ignore_cleanup_errors=True) as name:
        options = _options(given, Path(name))
        if refusal := valgrind.refusal(installation, options, command):
            raise UserError(refusal)
        outcome = launch(options, command, installation)
        written = {each: reader.read(each[1]) for each in outcome.written if each[1].is_file()}
        audited = {each: profile for each, profile in written.items() if _is_audited(profile)}
        logs = {int(log.stem): log for log in Path(name).glob("*.log")}
        own = [logs[pid] for pid in sorted({pid for pid, _ in audited} & logs.keys())]
        lost = [logs[pid] for pid in sorted(logs.keys() - {pid for pid, _ in written})]
        if not any(profile.stubs for profile in audited.values()) and not _logged_faults(lost):
            if outcome.status != 0:
                return end_with(outcome.status)
            raise UserError(
                "no C stub ran, so nothing was checked; dune runs tests again only with --force"
            )
        status = _report(list(audited.values()), own, lost)
    if status == 0 and not outcome.has_ended:
        raise UserError("some of its processes still run, and were not checked")
    return status or end_with(outcome.status)
