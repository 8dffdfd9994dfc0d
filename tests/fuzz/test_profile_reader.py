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
from cli.findings.rules import findings_in
from cli.installation import Installation
from cli.profile import reader
from cli.profile.callgrind import RECORD_PREFIX
from effort import MOST_MEGABYTES, MOST_SECONDS, examples
from hypothesis import given, note
from hypothesis import strategies as st
from toolchains import ROOT

SAMPLES = sorted(ROOT.glob("tests/*/*.profile"))
# Real runs, cut down to a few functions, with the finding that each gives. Between them they have
# memory, holders, paths, traits, fibers, and the sites of each runtime.
HEAP_SAMPLES = {
    "boxes": "boxed-floats",
    "cpython": "live-data",
    "cpython-growth": "growth",
    "custom-blocks": "live-data",
    "fibers": "fiber-leak",
    "ghc": "growth",
    "holders": "growth",
    "mlton": "growth",
}
OLD_SAMPLES = sorted(ROOT.glob("tests/unit/samples/*/*.profile"))
NUMBERS = [0, 1, 2, 3, 10**9, 2**63, 2**64 - 1, 2**64, -1, 10**400]
TEXTS = ["", "x", "\0", "\x1b[31m", "\ud800", "[/b]", "/", "/dev/zero", "x" * 5000]
VALUES = [*NUMBERS, *TEXTS, None, True, 0.5, float("nan"), [], [[]], {}]
# Any word of the samples may take the place of another.
WORDS = sorted({word for path in SAMPLES for word in path.read_text().replace('"', " ").split()})


def heap_sample(name):
    return ROOT / f"tests/fuzz/samples/{name}.profile"


def members(value, field=()):
    """Each (container, key, field) within a JSON value. The items of a list share their fields."""
    if isinstance(value, dict | list):
        is_row = bool(field) and field[-1] == "*"  # a list in a list, whose columns differ
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            own = *field, key if isinstance(value, dict) or is_row else "*"
            yield value, key, own
            yield from members(value[key], own)


def damage_record(draw, line):
    record = json.loads(line.removeprefix(RECORD_PREFIX))
    if not record:
        return line
    container, key, _ = draw(st.sampled_from(list(members(record))))
    if draw(st.integers(0, 7)) == 7:
        del container[key]
    else:
        kin = NUMBERS if isinstance(container[key], int) else TEXTS + WORDS
        container[key] = draw(st.sampled_from(kin) | st.sampled_from(VALUES))
    return RECORD_PREFIX + json.dumps(record)


def with_fields(lines, changes):
    """Sets each field wherever it is, as in every site. Rules go by sums, which one site hides."""
    for line in lines:
        if line.startswith(RECORD_PREFIX):
            record = json.loads(line.removeprefix(RECORD_PREFIX))
            for container, key, field in list(members(record, (record["record"],))):
                container[key] = changes.get(field, container[key])
            line = RECORD_PREFIX + json.dumps(record, separators=(",", ":"))
        yield line


def figures_in(lines):
    """The fields that hold numbers, without the ids and costs, which the reader checks."""
    texts = (line.removeprefix(RECORD_PREFIX) for line in lines if line.startswith(RECORD_PREFIX))
    fields = {
        field: None
        for record in map(json.loads, texts)
        for container, key, field in members(record, (record["record"],))
        if isinstance(container[key], int) and key not in ("id", "function", "Ir", "version")
    }
    return list(fields)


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
    accepts("annotate", "--group-by=module", "--sort-sites=marked", "--top=all", path)
    accepts("annotate", "--callers=entry", "--library=Stdlib,Main.add", path)
    accepts("export", "--format=pprof", path, "-o", path.with_suffix(".gz"))
    accepts("export", "--format=folded", "--metric=live", path, "-o", "-")
    accepts("trace", path, "-o", path.with_suffix(".json"))
    accepts("diff", sample, path)
    accepts("diff", "--json", path, sample)
    accepts("check", "--max-gc-share=50", f"--baseline={path}", "--max-increase=1", sample)
    accepts("check", "--max-live=1M", path)
    return True


@pytest.mark.parametrize("sample", SAMPLES + OLD_SAMPLES, ids=lambda path: path.stem)
def test_a_sample_is_accepted(tmp_path, sample):
    (tmp_path / "copy").write_bytes(sample.read_bytes())
    assert try_every_command(tmp_path / "copy", sample)


def try_lines(lines, sample, folder):
    (folder / "damaged").write_text("\n".join(lines) + "\n", "utf-8", "surrogatepass")
    return try_every_command(folder / "damaged", sample)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
@examples(200)
@given(data=st.data())
def test_any_damage_is_safe(tmp_path, sample, data):
    try_lines(damaged(data.draw, sample.read_text().splitlines()), sample, tmp_path)


@pytest.mark.parametrize(("name", "kind"), HEAP_SAMPLES.items())
def test_a_heap_sample_reaches_its_rule(tmp_path, name, kind):
    sample = heap_sample(name)
    assert [finding.kind for finding in findings_in(reader.read(sample))] == [kind]
    assert try_lines(sample.read_text().splitlines(), sample, tmp_path)


@pytest.mark.parametrize("name", HEAP_SAMPLES)
@examples(30)
@given(data=st.data())
def test_any_damage_to_a_heap_is_safe(tmp_path, name, data):
    sample = heap_sample(name)
    try_lines(damaged(data.draw, sample.read_text().splitlines()), sample, tmp_path)


@pytest.mark.parametrize("name", HEAP_SAMPLES)
@examples(20)
@given(data=st.data())
def test_figures_that_contradict_each_other_are_safe(tmp_path, name, data):
    sample = heap_sample(name)
    lines = sample.read_text().splitlines()
    fields, values = st.sampled_from(figures_in(lines)), st.sampled_from([0, 1, 2**64 - 1, None])
    changes = data.draw(st.dictionaries(fields, values, min_size=1, max_size=4))
    try_lines(with_fields(lines, changes), sample, tmp_path)


def test_generations_without_collections_are_safe(tmp_path):
    sample, field = heap_sample("cpython"), ("generations", "generations", "*", "collections")
    assert try_lines(with_fields(sample.read_text().splitlines(), {field: 0}), sample, tmp_path)


def test_very_many_holders_are_refused(tmp_path):
    """Judging their growth compares each with the others."""
    sample = heap_sample("holders")
    lines = sample.read_text().splitlines()
    record = json.loads(next(line for line in lines if '"holders"' in line).split(" ", 2)[2])
    many = {("holders", "containers"): record["containers"][:1] * 10_000}
    assert not try_lines(with_fields(lines, many), sample, tmp_path)


def test_an_empty_caller_is_refused(tmp_path):
    sample = ROOT / "tests/unit/format1-audit.profile"
    (tmp_path / "damaged").write_text(re.sub('"caller":{.*?}', '"caller":[]', sample.read_text()))
    assert not try_every_command(tmp_path / "damaged", sample)
