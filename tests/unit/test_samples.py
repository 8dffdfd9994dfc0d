# SPDX-License-Identifier: GPL-2.0-or-later
"""Profiles from before records had ids must give what they gave then, and ids must decide all.

samples/format1 has real profiles of the programs in tests/programs. They were cut down to the
functions that their records name, and to a few pauses and points of the heap. NAME.json is what the
command of that time said of NAME.profile with --whole-run. Neither file is ever made again.
"""

import io
import json
from pathlib import Path

import pytest
from cli.exports.report import report
from cli.findings.ocaml.ffi import FFI_RULES
from cli.page.render import render
from cli.profile import ids, search
from cli.profile.callgrind import RECORD_PREFIX
from cli.profile.merge import merge
from cli.profile.migration import Migration
from cli.tables.functions import Selection
from cli.terminal.report import print_report
from memory_records import container, holders

FOLDER = Path(__file__).with_name("samples") / "format1"
NAMES = sorted(path.stem for path in FOLDER.glob("*.profile"))
SENTENCE_KEYS = {"reason": "reason", "error": "detail", "sites": "off"}


def read(name, folder=FOLDER):
    return merge(list(search.whole_run(folder / f"{name}.profile").values()))


def judgement_of(profile):
    whole = report(profile)
    for finding in whole["findings"] or []:
        assert finding.pop("holder") is None
    return {key: whole[key] for key in ("verdict", "findings", "notes")}


def judged_then(name):
    judgement = json.loads((FOLDER / f"{name}.json").read_text())
    if name == "custom-ratio":  # its one fault had a second finding
        assert judgement["findings"].pop()["kind"] == "compaction"
    for finding in judgement["findings"] or []:
        if finding["function"] == "calls_runtime_unlocked":  # this way now has advice of its own
            finding["advice"] = FFI_RULES[finding["kind"]].advice_by_detail["runtime-call"]
    return judgement


def with_ids(name, folder, edit):
    """The sample as today's tool would write it, after `edit` has changed each record."""
    for path in FOLDER.glob(f"{name}.profile*"):
        lines, migration = path.read_text().splitlines(), Migration()
        for n, line in enumerate(lines):
            if line.startswith(RECORD_PREFIX):
                migration.upgrade(record := json.loads(line.removeprefix(RECORD_PREFIX)))
                edit(record)
                lines[n] = RECORD_PREFIX + json.dumps(record)
        (folder / path.name).write_text("\n".join(lines) + "\n")
    return read(name, folder)


def terminal_report(profile):
    print_report(profile, Selection(), out := io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize("name", NAMES)
def test_an_old_profile_is_judged_as_it_was(name):
    assert judgement_of(read(name)) == judged_then(name)


def test_the_samples_have_each_of_the_first_kinds_of_error():
    kinds = {error.kind for name in NAMES for error in read(name).errors}
    first = "leak double-free root-leak naked-pointer stale-value unlocked-access"
    assert kinds == set(first.split())


def test_what_an_old_tool_did_not_measure_for_mlton_is_unknown():
    profile = read("mlton-leaks")
    assert {stub.counts["plain_roots"] for stub in profile.stubs} == {None}
    assert "Plain roots" not in terminal_report(profile)


@pytest.mark.parametrize("name", NAMES)
def test_rewording_every_sentence_changes_only_where_it_is_quoted(tmp_path, name):
    def reword(record):
        key = SENTENCE_KEYS.get(record["record"])
        if key and record[key] is not None:
            new = f"<sentence {len(originals)}>"
            originals[new], record[key] = record[key], new

    originals = {}
    judgement = judgement_of(with_ids(name, tmp_path, reword))
    assert not any("<sentence" in finding["advice"] for finding in judgement["findings"] or [])
    text = json.dumps(judgement)
    for new, original in originals.items():
        text = text.replace(new, original)
    assert json.loads(text) == judged_then(name)


def test_the_columns_follow_what_can_be_measured_and_not_the_name(tmp_path):
    def report_with(capabilities):
        def edit(record):
            if record["record"] == "runtime":
                record |= {"name": "toy", "can_measure": capabilities}

        return terminal_report(with_ids("custom-ratio", tmp_path, edit))

    everything = report_with(list(ids.Capability))
    assert "Plain roots" in everything
    assert "OCAMLRUNPARAM" not in everything
    assert "gccost tune" not in everything
    assert "Plain roots" not in report_with(["sites", "stubs"])


NEWER_AUDIT = {"record": "audit", "unchecked": [{"check": "novel", "why": "it is new"}]}
NEWER_PROCESS = {"record": "process", "ending": "novel", "is_first": 1} | dict.fromkeys(
    ("run", "is_helper", "execs", "workers", "untraced_forks", "number", "lacks_stack"), 0
)
NEWER_TOOLS = {
    "block": ("rules", "site", lambda r: r.update(block={"kind": "novel", "words": 2})),
    "can-measure": ("rules", "runtime", lambda r: r["can_measure"].append("novel")),
    "check": ("rules", "library", lambda r: r.update(NEWER_AUDIT)),
    "ending": ("rules", "library", lambda r: r.update(NEWER_PROCESS)),
    "cause": ("rules", "site", lambda r: r["causes"].update(novel=1)),
    "reason": ("custom-ratio", "reason", lambda r: r.update(id="novel")),
    "error": ("rules", "error", lambda r: r.update(kind="novel")),
    "root": ("rules", "kernel", lambda r: r.update(holders(container(site=0, root="novel")))),
    "sites-off": ("sites-off", "sites", lambda r: r.update(off_id="novel")),
    "part": ("cpython", "part", lambda r: r.update(name=f"novel-{r['name']}")),
    "phase": ("cpython", "phase", lambda r: r.update(name=f"novel-{r['name']}")),
    "span": ("cpython", "timeline", lambda r: r["totals"].update(novel=[1, 1])),
    "syscall": ("cpython", "kernel", lambda r: r["work"][0].update(kind="novel")),
}


@pytest.mark.parametrize("family", ids.KNOWN)
def test_an_id_from_a_newer_tool_is_noted(tmp_path, family):
    name, kind, change = NEWER_TOOLS[family]
    profile = with_ids(name, tmp_path, lambda record: record["record"] == kind and change(record))
    assert f"does not know: {family} novel" in report(profile)["notes"][-1]
    assert "A newer gccost" in terminal_report(profile)
    assert "A newer gccost" in render(profile)


def test_a_rule_from_a_newer_tool_is_still_an_error(tmp_path):
    def edit(record):
        if record["record"] == "error":
            record |= {"kind": "novel", "detail_id": "way", "detail": "It does a new wrong."}

    (finding,) = report(with_ids("root-cycle", tmp_path, edit))["findings"]
    assert (finding["kind"], finding["severity"]) == ("novel", "error")
    assert (finding["message"], finding["advice"]) == ("It does a new wrong.", "")
