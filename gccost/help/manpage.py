# SPDX-License-Identifier: GPL-2.0-or-later
"""Completes a manual page from --help: manpage.py VALGRIND TOOL_FOLDER <TEMPLATE >PAGE

A template's line @COMMANDS@ becomes the commands of gccost, and @TOOL_OPTIONS@ the tool's options.
"""

import contextlib
import io
import os
import re
import subprocess
import sys
from collections.abc import Iterator

from cli import main as cli
from cli.installation import Installation

# A term, and then its text: beside it, or on the lines below that are indented further.
_COMMAND_ENTRY = re.compile(r"^ {2,4}(\S+(?: \S+)*)(.*(?:\n {5,}.*)*)", re.MULTILINE)
_TOOL_ENTRY = re.compile(r"^ {4}(-\S+)(.*(?:\n {5,}.*)*)", re.MULTILINE)


def _escaped(text: str) -> str:
    text = " ".join(text.split()).replace("\\", r"\e").replace("'", r"\(aq")
    return r"\&" + text.replace("-", r"\-")


def _item(term: str, text: str) -> str:
    return f".TP\n\\fB{_escaped(term)}\\fR\n{_escaped(text)}"


def _help(installation: Installation, *command: str) -> str:
    os.environ.update(COLUMNS="10000", PYTHON_COLORS="0")
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        cli.main([*command, "--help"], installation)
    return output.getvalue()


def _command(name: str, installation: Installation) -> Iterator[str]:
    usage, *paragraphs = _help(installation, name).split("\n\n")
    yield f".SS gccost {name}"
    for form in usage.removeprefix("usage:").splitlines():
        yield f"\\fB{_escaped(form)}\\fR\n.br"
    for paragraph in paragraphs:
        entries = _COMMAND_ENTRY.findall(paragraph)
        yield from (_item(term, text) for term, text in entries if term != "-h, --help")
        if not entries:
            yield f".PP\n{_escaped(paragraph)}"


def _commands(installation: Installation) -> Iterator[str]:
    for name in re.findall(r"^ {4}(\w\S*)", _help(installation), re.MULTILINE):
        yield from _command(name, installation)


def _tool_options(installation: Installation) -> Iterator[str]:
    command = [installation.valgrind, "--tool=gccost", "--command-line-only=yes", "--help"]
    environment = os.environ | {"VALGRIND_LIB": installation.tool_folder}
    usage = subprocess.check_output(command, env=environment, text=True)
    for term, text in _TOOL_ENTRY.findall(usage.partition("user options for gccost:")[2]):
        yield _item(term, text)


def main(valgrind: str, tool_folder: str) -> None:
    installation = Installation("", valgrind, tool_folder, "")
    parts = {"@COMMANDS@": _commands, "@TOOL_OPTIONS@": _tool_options}
    for line in sys.stdin.read().splitlines():
        lines = list(parts[line](installation)) if line in parts else [line]
        if not lines:
            sys.exit(f"manpage.py: --help gave nothing for {line}")
        print(*lines, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
