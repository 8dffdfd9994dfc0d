# SPDX-License-Identifier: GPL-2.0-or-later
"""What must hold of every output: names stay text, the screen fits, and work grows linearly."""

import io
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from bench.enlarge import enlarged
from cli.comparison.changes import compare
from cli.exports import report as as_json
from cli.page.render import render
from cli.profile import reader
from cli.tables.functions import Selection
from cli.terminal.diff import print_comparison
from cli.terminal.report import print_report
from cli.terminal.source import whole_file
from rich.cells import cell_len
from toolchains import BUILDS

SAMPLE = Path(__file__).with_name("format1-audit.profile")
TEXT = SAMPLE.read_text()
ODD = b"<script>[red]:smile:\x1b[2J\xff{0}"
SPELLED = r"<script>[red]:smile:\x1b[2J\xff{0}"


def in_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", "LANG": "C.UTF-8"} | variables
    command = [BUILDS[0].gccost, *arguments]
    streams = {"stdin": subprocess.DEVNULL, "stdout": theirs, "stderr": theirs}
    output = b""
    with subprocess.Popen(command, env=environment, **streams), open(ours, "rb", 0) as terminal:
        os.close(theirs)
        try:
            while chunk := terminal.read(65536):
                output += chunk
        except OSError:  # how a terminal ends
            pass
    return output.decode()


@pytest.fixture
def odd(tmp_path):
    """Only records can hold a newline, which the caller's name and the leak's detail do."""
    text = TEXT.encode().replace(b"handle_open", ODD).replace(b"./prog", ODD)
    in_record = ODD.replace(b"\x1b", rb"\u001b") + rb"\u000aforged"
    for name in b"Main.run", b"main.ml", b"does not free them":
        text = text.replace(name, in_record)
    text = text.replace(b'stubs.c"', in_record + b'"')
    (tmp_path / "odd").write_bytes(text)
    return tmp_path / "odd"


@pytest.mark.parametrize("command", [["annotate"], ["diff", SAMPLE], ["check"]], ids=lambda c: c[0])
def test_names_stay_text_in_a_terminal(odd, command):
    coloured = in_terminal(*command, odd)
    assert SPELLED in coloured
    assert r"\nforged" in coloured
    assert "\x1b[2J" not in coloured
    assert "\nforged" not in coloured
    assert "31m" in coloured
    assert "31m" not in in_terminal(*command, odd, NO_COLOR="1")


def test_a_failing_programs_words_stay_text():
    script = 'printf %s "$1" >&2; exit 1'
    output = in_terminal("tune", "--", "sh", "-c", script, "a\nforged", ODD)
    assert f"exit status 1: {SPELLED}" in output
    assert "\x1b" not in output
    assert "\nforged" not in output


@pytest.mark.parametrize("command", [["diff", SAMPLE], ["check"]], ids=lambda c: c[0])
def test_a_closed_pipe_is_quiet(command):
    reading, writing = os.pipe()
    os.close(reading)
    command = [BUILDS[0].gccost, *command, SAMPLE]
    assert subprocess.run(command, stdout=writing, stderr=subprocess.PIPE).stderr == b""
    os.close(writing)


def read(folder, text):
    (folder / "profile").write_text(text)
    return reader.read(folder / "profile")


def report_on(profile):
    print_report(profile, Selection(), out := io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize("name", ["f", "long" * 40, "漢字" * 40], ids=["short", "long", "wide"])
@pytest.mark.parametrize("command", ["./prog", "./prog" + " --argument" * 300], ids=len)
def test_the_first_screen_fits(tmp_path, name, command):
    text = enlarged(TEXT, 4).replace("handle_open", name).replace("./prog", command)
    screen, _, rest = report_on(read(tmp_path, text)).partition("\nNext: ")
    lines = screen.split("\n")
    assert len(lines) < 30
    assert max(map(cell_len, lines)) <= 100
    assert "\n1. Error" in screen
    assert "more findings" in rest.split("\n")[0]
    assert "\n8. " in rest


def test_missing_and_changed_source_is_noted(tmp_path):
    source = tmp_path / "stubs.c"
    profile = read(tmp_path, TEXT.replace("/src/stubs.c", str(source)))
    assert f"cannot be read: {source}" in report_on(profile)
    source.write_bytes((ODD + b"\n") * 20)
    for time, has_changed in (profile.written_at - 1, False), (profile.written_at + 1, True):
        os.utime(source, (time, time))
        report = report_on(profile)
        assert SPELLED in report
        assert ("has changed" in report) == has_changed


def test_source_is_found_by_a_name_that_is_not_utf_8(tmp_path):
    source = tmp_path / os.fsdecode(b"caf\xe9.c")
    source.write_text("the text\n" * 20)
    (tmp_path / "p").write_bytes(os.fsencode(TEXT.replace("/src/stubs.c", str(source))))
    profile = reader.read(tmp_path / "p")
    assert r"(caf\xe9.c:11)" in report_on(profile)
    assert "the text" in report_on(profile)
    assert "the text" in whole_file(profile, source)[1].plain


def test_the_tools_word_on_library_code_is_taken(tmp_path):
    assert read(tmp_path, TEXT).library == set()
    record = '# gccost {"record":"library","functions":[2]}\ntotals:'
    assert [f.name for f in read(tmp_path, TEXT.replace("totals:", record)).library] == [
        "handle_open"
    ]


def lines_run(action):
    """Lines of gccost's own, which repeat exactly where time does not."""

    def trace(frame, event, argument):
        nonlocal steps
        if not frame.f_globals.get("__name__", "").startswith("cli."):
            return None
        steps += 1
        return trace

    steps, previous = 0, sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(previous)
    return steps


def test_work_grows_linearly(tmp_path):
    def work(times):
        def reports():
            profile = read(tmp_path, text)
            report_on(profile)
            as_json.report(profile)
            print_comparison(compare(profile, profile), 10, io.StringIO())

        copying = TEXT.replace('"bytes_to_ocaml":9600', '"bytes_to_ocaml":960000')
        text = enlarged(copying.replace('"kind":"leak"', '"kind":"root-leak"'), times)
        return lines_run(reports) + lines_run(lambda: render(read(tmp_path, text)))

    # With fewer copies, each is large enough to be named, which is work of another kind.
    small, medium, large = map(work, (50, 100, 200))
    assert 0 < large - medium < 2.01 * (medium - small)
