# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost check, on profiles with round figures."""

import json

import pytest
from harness import execute
from toolchains import BUILDS


def profile_text(mutator, gc=None, severity=None, function="stub"):
    records = [{"record": "calls", "counts": [1]}]
    events, costs = "Ir", f"{mutator}"
    if gc is not None:
        events, costs = "Ir GcIr MutIr", f"{mutator + gc} {gc} {mutator}"
        records.append({"record": "part", "name": "program", "cost": {"Ir": mutator}})
        records.append({"record": "phase", "name": "mark", "cost": {"Ir": gc}})
    if severity:
        place = {"function": 1, "file": "/src/stubs.c", "line": 7}
        facts = {"kind": "naked-pointer", "severity": severity, "count": 2, "bytes": 0}
        records.append({"record": "stubs", "stubs": []})
        records.append({"record": "error", "detail": "", **place, **facts})
    lines = [
        "# callgrind format",
        '# gccost {"record":"format","version":1}',
        f"cmd: prog\nevents: {events}\nob=(1) prog\nfl=(1) ???\nfn=(1) {function}\n0 {costs}",
        *(f"# gccost {json.dumps(record)}" for record in records),
        f"totals: {costs}\n",
    ]
    return "\n".join(lines)


@pytest.fixture
def check(tmp_path):
    def run(figures, *options, baseline=None):
        (tmp_path / "new").write_text(profile_text(*figures))
        if baseline:
            (tmp_path / "old").write_text(profile_text(*baseline))
            options = ("--baseline", "old", *options)
        done = execute([BUILDS[0].gccost, "check", *options, "new"], tmp_path)
        if done.returncode == 2:
            assert (done.stdout, done.stderr.count("\n")) == ("", 1)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("figures", "limit", "status", "words"),
    [
        ((707, 293), "29.3", 0, "ok    The GC runs 29.3% of the instructions, within the limit"),
        ((69_999, 30_001), "30%", 1, "FAIL  The GC runs 30.001% of the instructions, over the"),
        ((1000, 0), "0", 0, "within"),
        ((1000,), "30", 2, "cannot judge --max-gc-share: no collector was recognised"),
        ((700, 300), "101", 2, "from 0 to 100"),
        ((700, 300), "nan", 2, "from 0 to 100"),
    ],
)
def test_the_share(check, figures, limit, status, words):
    found, text = check(figures, "--max-gc-share", limit)
    assert found == status
    assert words in text


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ((900, 100), (945, 105), 0, "rose by 5.0%, from 1,000 to 1,050, within the limit of 5%"),
        ((900, 100), (951, 100), 1, "FAIL  All instructions rose by 5.1%"),
        ((900, 100), (900, 110), 1, "FAIL  The GC's instructions rose by 10.0%"),
        ((900, 100), (400, 100), 0, "fell by 50.0%"),
        ((900, 0), (900, 9), 1, "rose from 0 to 9"),
        ((90_000, 10), (90_000, 20), 0, "under 0.1% of the run"),
        ((1000,), (1000,), 0, "only the total counts"),
        ((1000,), (2000,), 1, "rose by 100.0%"),
        ((1000,), (900, 100), 2, "no collector was recognised in the baseline"),
        ((900, 100), (2000,), 1, "?     --max-increase: no collector"),
    ],
)
def test_the_increase(check, old, new, status, words):
    found, text = check(new, "--max-increase=5", baseline=old)
    assert found == status
    assert words in text


def test_an_error_fails_with_no_limit(check):
    status, text = check((900, 100, "error", "[red]\x1b[2J"))
    assert status == 1
    assert text.startswith("FAIL  naked-pointer in [red]\\x1b[2J (stubs.c:7): ")
    assert check((900, 100, "warning")) == (0, "ok    No finding is an error\n")


def test_it_says_when_errors_were_not_looked_for(check):
    assert check((900, 100)) == (
        0,
        "note  The FFI was not audited, so errors were not looked for\n",
    )


def test_a_baseline_needs_its_limit(check):
    assert check((900, 100), "--max-increase=5")[0] == 2
    assert check((900, 100), baseline=(900, 100))[0] == 2


def test_the_baseline_is_not_checked_against_itself_by_default(tmp_path):
    (tmp_path / "old").write_text(profile_text(900, 100))
    done = execute([BUILDS[0].gccost, "check", "--baseline=old", "--max-increase=5"], tmp_path)
    assert done.returncode == 2
    assert "name the FILE" in done.stderr
