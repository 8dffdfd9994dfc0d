# SPDX-License-Identifier: GPL-2.0-or-later
"""Every command either refuses a damaged profile in one line, or reports on it."""

import contextlib
import io
import json
import re
import resource
import signal
from pathlib import Path

import pytest
from cli import main as cli
from cli.installation import Installation
from cli.profile.callgrind import RECORD_PREFIX
from effort import MOST_MEGABYTES, MOST_SECONDS, examples
from hypothesis import given, note
from hypothesis import strategies as st
from toolchains import ROOT

SAMPLES = sorted(ROOT.glob("tests/*/*.profile"))
OLD_SAMPLES = sorted(ROOT.glob("tests/unit/samples/*/*.profile"))
NUMBERS = [0, 1, 2, 3, 10**9, 2**63, 2**64 - 1, 2**64, -1, 10**400]
TEXTS = ["", "x", "\0", "\x1b[31m", "\ud800", "[/b]", "/", "/dev/zero", "x" * 5000]
VALUES = [*NUMBERS, *TEXTS, None, True, 0.5, float("nan"), [], [[]], {}]
# Any word of the samples may take the place of another.
WORDS = sorted({word for path in SAMPLES for word in path.read_text().replace('"', " ").split()})


def members(value):
    """Each (container, key) within a JSON value."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from members(value[key])


def damage_record(draw, line):
    record = json.loads(line.removeprefix(RECORD_PREFIX))
    if not record:
        return line
    container, key = draw(st.sampled_from(list(members(record))))
    if draw(st.integers(0, 7)) == 7:
        del container[key]
    else:
        kin = NUMBERS if isinstance(container[key], int) else TEXTS + WORDS
        container[key] = draw(st.sampled_from(kin) | st.sampled_from(VALUES))
    return RECORD_PREFIX + json.dumps(record)


def damage_word(draw, line):
    words = line.split(" ")
    new = draw(st.sampled_from(NUMBERS) | st.sampled_from(TEXTS) | st.sampled_from(WORDS))
    words[draw(st.integers(0, len(words) - 1))] = str(new)
    return " ".join(words)


def damaged(draw, lines):
    """Keeps most of the syntax, or little would get past the first check."""
    for _ in range(draw(st.integers(1, 3))):
        action = draw(st.sampled_from(["record", "record", "record", "word", "drop", "copy"]))
        wanted = {"record": [True], "word": [False]}.get(action, [True, False])
        places = [i for i, line in enumerate(lines) if line.startswith(RECORD_PREFIX) in wanted]
        at = draw(st.sampled_from(places))
        if action == "drop":
            note(f"dropped: {lines.pop(at)}")
        elif action == "copy":
            lines.insert(at, draw(st.sampled_from(lines)))
            note(f"inserted as line {at + 1}: {lines[at]}")
        else:
            lines[at] = (damage_record if action == "record" else damage_word)(draw, lines[at])
            note(f"line {at + 1}: {lines[at]!r}")
    return lines


@contextlib.contextmanager
def capped():
    """Limits CPU time and memory, and undoes what the command does to signals."""
    handlers = {n: signal.getsignal(n) for n in (signal.SIGPIPE, signal.SIGINT, signal.SIGPROF)}
    limits = resource.getrlimit(resource.RLIMIT_AS)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + (MOST_MEGABYTES << 20), limits[1]))
    signal.signal(signal.SIGPROF, lambda *_: pytest.fail("the command does not end"))
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_AS, limits)
        for number, handler in handlers.items():
            signal.signal(number, handler)


def accepts(*arguments):
    output, errors = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with capped(), contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        status = cli.main(list(map(str, arguments)), Installation("", "", "", ""))
    output.flush()
    assert b"\x1b" not in output.buffer.getvalue()
    assert len(errors.getvalue().splitlines()) == (status == 2)
    return status != 2


def try_every_command(path, sample):
    if not accepts("annotate", "--json", path):
        return False
    accepts("annotate", path)
    accepts("annotate", path, sample)
    accepts("html", path, "-o", path.with_suffix(".html"))
    accepts("trace", path, "-o", path.with_suffix(".json"))
    accepts("diff", sample, path)
    accepts("diff", "--json", path, sample)
    accepts("check", "--max-gc-share=50", f"--baseline={path}", "--max-increase=1", sample)
    return True


@pytest.mark.parametrize("sample", SAMPLES + OLD_SAMPLES, ids=lambda path: path.stem)
def test_a_sample_is_accepted(tmp_path, sample):
    (tmp_path / "copy").write_bytes(sample.read_bytes())
    assert try_every_command(tmp_path / "copy", sample)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
@examples(200)
@given(data=st.data())
def test_any_damage_is_safe(tmp_path, sample, data):
    lines = damaged(data.draw, sample.read_text().splitlines())
    (tmp_path / "damaged").write_text("\n".join(lines) + "\n", "utf-8", "surrogatepass")
    try_every_command(tmp_path / "damaged", sample)


def test_an_empty_caller_is_refused(tmp_path):
    sample = ROOT / "tests/unit/format1-audit.profile"
    (tmp_path / "damaged").write_text(re.sub('"caller":{.*?}', '"caller":[]', sample.read_text()))
    assert not try_every_command(tmp_path / "damaged", sample)
