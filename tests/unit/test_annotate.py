# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost annotate, on a profile small enough to check by eye. It is format 1, and stays so."""

import io
import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
from cli.errors import UserError
from cli.exports import report as as_json
from cli.profile import reader
from cli.profile.merge import merge
from cli.tables.functions import Selection
from cli.terminal.report import print_report
from hypothesis import given
from hypothesis import strategies as st
from toolchains import BUILDS

SAMPLE = Path(__file__).with_name("format1.profile")
TEXT = SAMPLE.read_text()
AUDITED = SAMPLE.with_name("format1-audit.profile")
NO_COLLECTOR = """\
# callgrind format
# gccost {"record":"format","version":1}
cmd: sh
events: Ir
ob=(1) /bin/sh
fl=(1) ???
fn=(1) main
0 50
# gccost {"record":"calls","counts":[1]}
totals: 50
"""

REPORT = Path(__file__).with_name("format1.report").read_text()


def annotate(*arguments, **options):
    command = [BUILDS[0].gccost, "annotate", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def save(folder, content, name="profile"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def test_the_report_is_plain_text_in_a_pipe():
    assert annotate(SAMPLE).stdout == REPORT


def test_json():
    report = json.loads(annotate("--json", SAMPLE).stdout)
    assert report.pop("functions")[1] == {
        "name": "Main.entry",
        "file": "/src/main.ml",
        "object": "/bin/prog",
        "calls": 3,
        "self": {"Ir": 300, "GcIr": 0, "MutIr": 300},
        "inclusive": {"Ir": 1000, "GcIr": 600, "MutIr": 400},
    }
    assert [report.pop(key) for key in ("dump", "generations", "kernel", "pauses")] == [None] * 4
    assert [report.pop(key) for key in ("domains", "holders", "holders_at_end")] == [None] * 3
    assert report.pop("holders_live_bytes") is None
    for key in "settings", "cycles", "stores", "idle_wakings", "time":
        assert report.pop(key) is None
    assert set(report.pop("memory").values()) == {None}
    (stub,) = report.pop("stubs")
    assert {key: value for key, value in stub.items() if value is not None} == {
        "function": "handle_open",
        "file": "/src/stubs.c",
        "calls": 1200,
        "inclusive_Ir": 100,
        "objects": 1200,
        "freed": 1100,
        "owned_bytes": 76800,
    }
    assert list(report["phases"]) == ["mark", "minor", "compact"]
    assert report == {
        "unchecked": [{"check": "leaks", "why": "the heap could not be searched"}],
        "coverage": None,
        "processes": 1,
        "mishaps": None,
        "format": 1,
        "runtime": {"name": "ocaml", "version": "5.3", "mode": "native"},
        "total": {"Ir": 1000},
        "gc": {"Ir": 600},
        "mutator": {"Ir": 400},
        "phases": {"mark": {"Ir": 400}, "minor": {"Ir": 200}, "compact": {"Ir": 0}},
        "parts": {"program": {"Ir": 300}, "foreign": {"Ir": 100}},
        "collections": {"minor": 4, "major": 1, "compactions": None},
        "sites": None,
        "reasons": None,
        "heap": None,
        "paths": None,
        "focus": None,
        "verdict": {"kind": None, "text": "No verdict: the run is too short to judge."},
        "findings": [],
        "notes": [],
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--sort", "inclusive"], ["Main.entry", "caml_call_gc", "handle_open"]),
        (["--sort", "calls", "--top", "1"], ["handle_open"]),
        (["--sort", "gc", "--threshold", "1"], ["caml_call_gc"]),
        (["--event", "mutir", "--threshold", "50%"], ["Main.entry"]),
    ],
)
def test_sorting_and_cutting(options, expected):
    rows = annotate(*options, SAMPLE).stdout.split("\n\n")[3].splitlines()[1:]
    assert [row.split()[-2] for row in rows if "more function" not in row] == expected
    assert ("more function" in rows[-1]) == (len(expected) < 3)


def test_findings_add_up_and_peaks_do_not():
    report = json.loads(annotate("--json", AUDITED, AUDITED).stdout)
    assert [(f["kind"], f["line"], f["count"], f["cost_Ir"]) for f in report["findings"]] == [
        ("size-overstated", 11, 2400, 10**8),
        ("leak", 12, 14, None),
    ]
    assert "1/500 of a major cycle, and each own 64 bytes" in report["findings"][0]["message"]
    (stub,) = report["stubs"]
    assert (stub["leaked"], stub["peak_dead_bytes"], stub["caused_Ir"]) == (14, 32000, 12 * 10**7)


def test_several_files_add_up():
    once, twice = (json.loads(annotate("--json", *[SAMPLE] * n).stdout) for n in (1, 2))
    assert (twice["total"], twice["gc"]) == ({"Ir": 2000}, {"Ir": 1200})
    assert twice["collections"] == {"minor": 8, "major": 2, "compactions": None}
    assert [f["calls"] for f in twice["functions"]] == [2 * f["calls"] for f in once["functions"]]
    assert (twice["stubs"][0]["freed"], twice["stubs"][0]["declared_bytes"]) == (2200, None)


def test_a_sum_with_an_unknown_term_is_unknown(tmp_path):
    report = as_json.report(merge([reader.read(SAMPLE), reader.read(save(tmp_path, NO_COLLECTOR))]))
    assert (report["total"], report["gc"], report["runtime"]) == ({"Ir": 1050}, None, None)
    assert report["notes"][0].endswith("such as that of: sh")


def test_no_collector(tmp_path):
    text = annotate(save(tmp_path, NO_COLLECTOR)).stdout
    assert "--gc-fn" in text
    assert "GC " not in text


def test_the_newest_profile_is_the_default(tmp_path):
    assert "no profile in this folder" in annotate(cwd=tmp_path).stderr
    files = {"callgrind.out.1.gccost": NO_COLLECTOR, "named": TEXT, "callgrind.out.2": "version: 1"}
    for time, (name, content) in enumerate(files.items()):
        os.utime(save(tmp_path, content, name), (time, time))
    assert annotate(cwd=tmp_path).stdout == REPORT


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        "\ufeff" + TEXT,
        "\n" + TEXT.replace("\n", " \n\n"),
        TEXT.rstrip(),
    ],
    ids=["crlf", "bom", "blanks", "no last newline"],
)
def test_a_profile_saved_by_an_editor(tmp_path, text):
    assert annotate(save(tmp_path, text)).stdout == REPORT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (TEXT[:700], "is truncated"),
        (TEXT[:-3], "is truncated"),
        (b"\x7fELF\xff\xfe\0\0", "is not a gccost profile"),
        ("# callgrind format\nevents: Ir\nfn=main\n1 5\ntotals: 5\n", "not written by gccost"),
        (TEXT.replace('"version":1', '"version":2'), "format version 2"),
        (TEXT.replace("3 250 0 250", "3 x"), "damaged at line 26"),
        (TEXT.replace("3 250 0 250\n", ""), "do not add up"),
        (TEXT.replace('{"Ir":200}', '{"Ir":201}'), "do not add up"),
        (TEXT.replace('"freed":1100', '"freed":"many"'), "'stubs' record"),
        (TEXT + TEXT, "damaged at line"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_profile_gets_one_line(tmp_path, content, cause):
    done = annotate(save(tmp_path, content))
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent\nfile"], r"absent\nfile: No such file"),
        (["/"], "Is a directory"),
        (["/dev/zero"], "not a gccost profile"),
        (["--sort", "size", SAMPLE], "'self', 'inclusive'"),
        (["--event", "D1mr", SAMPLE], "it has: Ir, GcIr, MutIr"),
        (["--top", "-1", SAMPLE], "whole number"),
        (["--threshold", "nan", SAMPLE], "from 0 to 100"),
    ],
)
def test_bad_usage_gets_one_line(arguments, cause):
    done = annotate(*arguments)
    (line,) = done.stderr.replace("self, inclusive", "'self', 'inclusive'").splitlines()
    assert done.returncode == 2
    assert cause in line


@given(st.data())
def test_damage_is_refused_or_harmless(tmp_path_factory, data):
    text, total = data.draw(st.sampled_from([(TEXT, 1000), (AUDITED.read_text(), 10**8)]))
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, start + 40))
    insertion = data.draw(st.text('0123456789-=:()[]{}", \nnul', max_size=6))
    path = save(tmp_path_factory.getbasetemp(), text[:start] + insertion + text[end:], "damaged")
    try:
        profile = reader.read(path)
    except UserError:
        return
    assert as_json.report(profile)["total"] == {"Ir": total}
    print_report(profile, Selection(), io.StringIO())


def test_every_truncation_is_refused(tmp_path):
    for length in range(len(TEXT) - 1):
        with pytest.raises(UserError, match=r"truncated|empty"):
            reader.read(save(tmp_path, TEXT[:length]))


def in_terminal(path, variables):
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", "LANG": "C.UTF-8"} | variables
    subprocess.run([BUILDS[0].gccost, "annotate", path], stdout=theirs, env=environment, check=True)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        return terminal.read(65536).decode()


def test_names_stay_text_and_colour_is_optional(tmp_path):
    path = save(tmp_path, TEXT.encode().replace(b"handle_open", b"[red]x\x1b]0;\xff:smile:"))
    coloured = in_terminal(path, {})
    assert r"[red]x\x1b]0;\xff:smile:" in coloured
    assert "33m" in coloured
    assert "33m" not in in_terminal(path, {"NO_COLOR": "1"})


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    command = [BUILDS[0].gccost, "annotate", SAMPLE]
    assert subprocess.run(command, stdout=writing, stderr=subprocess.PIPE).stderr == b""
    os.close(writing)
