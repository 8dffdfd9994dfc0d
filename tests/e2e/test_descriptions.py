# SPDX-License-Identifier: GPL-2.0-or-later
"""Descriptions of the user's own: the tutorial, reactions, and names that never appear."""

import re

import pytest
from comparisons import notes_of
from harness import NO_CACHES, each_build, profile
from toolchains import BUILDS, ROOT, output_of

MAIN = BUILDS[0]
START = "gccost-runtime 1\nname Toy\n"
PROBES = """\
requires toy:gc-start
probe toy:gc__start if arg1 = 2 phase mark count major generation arg1
probe toy:gc__start phase minor count minor generation arg1
probe toy:gc__done resume
"""


def described(build, folder, program, lines, options=NO_CACHES):
    (folder / "toy.runtime").write_text(START + lines)
    return profile(build, folder, [program], ["--runtime=toy.runtime", *options])


def units(result, *roles):
    return [result.in_units(result.role(role)) for role in roles]


def test_the_tutorial(cc, tmp_path):
    text = re.search(
        r"```\n(gccost-runtime 1.*?)```", (ROOT / "docs/descriptions.md").read_text(), re.S
    )[1]
    assert len(text.splitlines()) <= 10
    result = described(MAIN, tmp_path, cc("toy_collector.c"), text.removeprefix(START))
    assert units(result, "mark", "sweep", "program") == [6, 3, 6]
    assert result.json["collections"]["major"] == 3
    assert "never appeared" not in notes_of(result)


@each_build
@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_probes_open_phases_and_count(build, optimisation, cc, tmp_path):
    result = described(build, tmp_path, cc("toy_probes.c", optimisation), PROBES, options=())
    assert units(result, "minor", "mark", "program") == [6, 6, 14]
    assert result.json["collections"] == {"minor": 5, "major": 2, "compactions": None}
    assert [each["collections"] for each in result.json["generations"]] == [4, 1, 2]
    assert result.done.stdout == "5 2\n"


def test_probes_need_no_symbols(cc, tmp_path):
    program = cc("toy_probes.c", "-O2")
    whole = described(MAIN, tmp_path, program, PROBES)
    output_of(["strip", program])
    assert described(MAIN, tmp_path, program, PROBES).json["phases"] == whole.json["phases"]


@pytest.mark.parametrize(
    ("field", "optimisation"),
    [("16", "-O2"), ("toy_full_collections", "-O2"), ("toy_full_collections", "-O0")],
)
def test_a_store_opens_a_phase_until_its_function_returns(field, optimisation, cc, tmp_path):
    lines = (
        f"requires toy_step\nphase entry toy_step\nstore toy_heap+{field} phase mark count major\n"
    )
    result = described(MAIN, tmp_path, cc("toy_probes.c", optimisation), lines, options=())
    assert units(result, "mark", "entry", "program") == [8, 18, 0]
    assert result.json["collections"]["major"] == 2


def test_the_first_test_that_passes_applies(cc, tmp_path):
    lines = """\
        requires toy_step
        call toy_step from toy_mark phase sweep
        call toy_step if arg2 < 1 phase minor count minor
        call toy_step if arg2 != 2 resume
        call toy_step from main phase copy count major
    """
    result = described(MAIN, tmp_path, cc("toy_probes.c", "-O2"), lines)
    assert units(result, "minor", "program", "copy", "sweep") == [12, 4, 10, 0]
    assert result.json["collections"] == {"minor": 4, "major": 2, "compactions": None}
    assert "line 4: toy_mark never appeared" in notes_of(result)


def test_names_that_never_appear_are_reported_and_count_nothing(cc, tmp_path):
    lines = """\
        requires toy_collect
        phase mark toy_collect toy_marks
        call toy_collect count major
        call toy_colect count major
        probe toy:start count minor
        note It sees no   finalisers. # a comment
        uncounted It has no counts.
    """
    result = described(MAIN, tmp_path, cc("toy_collector.c"), lines)
    assert result.json["notes"] == [
        "It sees no finalisers.",
        "It has no counts.",
        "--runtime: line 4: toy_marks never appeared in prog.",
        "--runtime: line 6: toy_colect never appeared in prog.",
        "--runtime: line 7: toy:start never appeared in prog.",
    ]
    assert all(note in result.done.stderr for note in result.json["notes"])
    assert set(result.json["collections"].values()) == {None}


def test_a_counter_is_an_integer_of_any_size(cc, tmp_path):
    lines = "requires toy_collect\nphase mark toy_collect\ncounter major toy_cycles\n"
    result = described(MAIN, tmp_path, cc("toy_collector.c"), lines + "counter minor visits\n")
    assert result.json["collections"] == {"minor": 6, "major": 3, "compactions": None}


def test_a_name_of_the_wrong_kind_is_reported_and_counts_nothing(cc, tmp_path):
    lines = """\
        requires toy_collect
        phase mark toy_collect
        counter major toy_mark
        count minor toy_cycles
        call toy_cycles count compactions
        phase sweep toy_collect
    """
    result = described(MAIN, tmp_path, cc("toy_collector.c"), lines)
    assert result.json["notes"] == [
        "--runtime: line 4: line 8 overrides the role of toy_collect in prog.",
        "--runtime: line 5: toy_mark is not an integer variable in prog.",
        "--runtime: line 6: toy_cycles is not a function in prog.",
        "--runtime: line 7: toy_cycles is not a function in prog.",
    ]
    assert set(result.json["collections"].values()) == {None}


def test_a_phase_that_cannot_end_is_not_measured(cc, tmp_path):
    result = described(MAIN, tmp_path, cc("toy_probes.c"), PROBES.replace("done", "end"))
    assert result.json["gc"] is None
    assert "line 6: toy:gc__end never appeared" in notes_of(result)


def test_a_description_that_matches_nothing_says_why(cc, tmp_path):
    lines = "requires toy_collect toy_start\nphase mark toy_mark\n"
    result = described(MAIN, tmp_path, cc("toy_collector.c"), lines)
    assert result.json["gc"] is None
    assert result.json["notes"] == [
        "--runtime: Toy requires toy_start, which never appeared in prog."
    ]


def test_the_engine_names_no_runtime():
    descriptions = (ROOT / "gccost/runtimes").glob("*/*.runtime")
    names = {re.search(r"^name (.*)", path.read_text(), re.M)[1] for path in descriptions}
    pattern = re.compile(rf"\b({'|'.join(names)}|caml|haskell|python|boehm)(\b|_)", re.I)
    files = list((ROOT / "gccost/engine").rglob("*.[ch]"))
    assert files
    assert [path for path in files if pattern.search(path.read_text())] == []
