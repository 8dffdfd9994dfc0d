# SPDX-License-Identifier: GPL-2.0-or-later
"""What was not checked is said wherever findings are, and fails the gate."""

import json

import pytest
from harness import NO_CACHES, each_old_ocaml, execute, profile
from toolchains import BUILDS, OCAMLS, ROOT

SAMPLES = ROOT / "tests/unit/samples/format1"


def gccost(folder, *arguments):
    return execute([BUILDS[0].gccost, *arguments], folder)


def unchecked(folder, *files):
    report = json.loads(gccost(folder, "annotate", "--json", *files).stdout)
    return [each["check"] for each in report["unchecked"]]


@each_old_ocaml
def test_a_heap_that_cannot_be_read(build, ocaml, tmp_path):
    command = [ocaml.compile("cases/string_copy", tmp_path), "good"]
    result = profile(build, tmp_path, command, NO_CACHES)
    assert unchecked(tmp_path) == ["sites", "leaks", "rules"]
    assert "Not checked: leaks" in result.done.stderr
    screen = gccost(tmp_path, "annotate").stdout
    assert "Not checked: allocation sites" in screen
    assert "No findings" not in screen
    gccost(tmp_path, "html", "-o", "page")
    assert "Not checked: allocation sites" in (tmp_path / "page").read_text()
    assert gccost(tmp_path, "check").returncode == 2

    profile(build, tmp_path, command, [*NO_CACHES, "--alloc-sites=no"])
    assert unchecked(tmp_path) == ["leaks", "rules"]
    profile(build, tmp_path, command, [*NO_CACHES, "--alloc-sites=no", "--ffi-audit=no"])
    assert gccost(tmp_path, "check").returncode == 0


def test_nothing_is_unchecked_in_an_ordinary_run(tmp_path):
    command = [OCAMLS[0].compile("cases/custom_ratio", tmp_path), "good"]
    profile(BUILDS[0], tmp_path, command, [*NO_CACHES, "--dump-every-bb=500000"])
    assert unchecked(tmp_path) == []
    assert gccost(tmp_path, "check").returncode == 0


@pytest.fixture
def unsearched(tmp_path):
    """A profile of the first release with leaks, as if its search for them had failed."""
    lines = (SAMPLES / "root-cycle.profile").read_text().splitlines(keepends=True)
    text = "".join(line for line in lines if '"error"' not in line)
    assert '"leaked":' in text
    (path := tmp_path / "unsearched").write_text(text.replace('"leaked":', '"unread":'))
    return path


def test_the_first_release_and_sums(unsearched, tmp_path):
    assert unchecked(tmp_path, SAMPLES / "root-cycle.profile") == []
    assert unchecked(tmp_path, unsearched) == ["leaks"]
    assert unchecked(tmp_path, unsearched, SAMPLES / "root-cycle.profile", unsearched) == ["leaks"]
    assert "sites" in unchecked(tmp_path, SAMPLES / "sites-off.profile")
    assert gccost(tmp_path, "check", unsearched).returncode == 2


def test_a_leak_that_was_not_looked_for_is_not_gone(unsearched, tmp_path):
    done = gccost(tmp_path, "diff", "--json", SAMPLES / "root-cycle.profile", unsearched)
    comparison = json.loads(done.stdout)
    statuses = {each["kind"]: each["status"] for each in comparison["findings"]}
    assert statuses["root-leak"] == "unknown"
    assert [each["check"] for each in comparison["new"]["unchecked"]] == ["leaks"]
    assert any(note.startswith("New: Not checked: leaks") for note in comparison["notes"])
