# SPDX-License-Identifier: GPL-2.0-or-later
"""The parts of gccost watch that need no process."""

import math
from collections import Counter
from types import SimpleNamespace

import pytest
from cli.exports.watch import JsonLines
from cli.installation import Installation
from cli.profile.places import Place
from cli.terminal.watch_lines import Lines
from cli.terminal.watch_view import chart
from cli.watching import descriptions
from cli.watching.address_space import Frame
from cli.watching.collector import plain_name
from cli.watching.descriptions import Rule
from cli.watching.interval import Counts, Interval, Samples
from cli.watching.roles import PROGRAM, Classifier, Role
from toolchains import ROOT

HEAD = "gccost-runtime 1\nname Toy\nrequires a\n"
MINOR, MARK, OTHER = Rule("phase", "minor"), Rule("phase", "mark"), Rule("phase", "other")
ROOTS, WAIT = Rule("phase", "roots"), Rule("inner", "wait")
BARRIER, RESUME = Rule("part", "barrier"), Rule("resume", "program")


def test_built_in_descriptions_are_chosen_by_name():
    folder = ROOT / "gccost/runtimes"
    installation = Installation("", "", "", str(folder))
    everything = descriptions.chosen("auto", installation)
    assert len(everything) == len(list(folder.glob("*/*.runtime")))
    assert not any(each.hides_collector for each in everything)
    assert [each.name for each in descriptions.chosen("OCAML", installation)] == ["OCaml"] * 2


def test_comments_and_letter_case():
    parsed = descriptions.parse(f"# toy\r\n{HEAD}flat x\nPhase MARK f g#h # i\nresume j")
    assert parsed.rules == {"f": MARK, "g#h": MARK, "j": RESUME}


@pytest.mark.parametrize(
    ("lines", "rule", "hides"),
    [
        ("call f PHASE Minor count minor", MINOR, None),
        ("call f resume", RESUME, None),
        ("phase mark f; call f if arg1 = 0 count major", MARK, None),
        ("phase mark f; call f from g phase minor", OTHER, "phases"),
        ("call f if phase = 0 phase minor; call f phase mark", OTHER, "phases"),
        ("phase mark f; store x phase minor", MARK, "phases"),
        ("call f if arg1 = 0 phase minor", None, "collector"),
        ("phase mark f; call f from g resume", MARK, "collector"),
    ],
)
def test_what_a_stack_shows_of_reactions(lines, rule, hides):
    parsed = descriptions.parse(HEAD + lines.replace("; ", "\n"))
    assert parsed.rules.get("f") == rule
    assert (parsed.hides_phases, parsed.hides_collector) == (
        hides == "phases",
        hides == "collector",
    )


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("mark.constprop.0.isra.1", "mark"),
        ("mark.cold", "mark"),
        ("camlList.part_643", "camlList.part_643"),
        ("_Z10RunQuickGC8PolyWord", "RunQuickGC"),
        ("_ZN10GCTaskFarm14ThreadFunctionEv", "GCTaskFarm::ThreadFunction"),
    ],
)
def test_plain_names(symbol, name):
    assert plain_name(symbol) == name


@pytest.mark.parametrize(
    ("from_outermost", "role"),
    [
        ([None, WAIT], PROGRAM),
        ([BARRIER, None], Role("barrier")),
        ([MINOR, BARRIER], Role("minor", True, "minor")),
        ([MARK, MINOR, ROOTS, None], Role("roots", True, "minor")),
        ([MARK, WAIT], Role("wait", True, "major")),
        ([MARK, RESUME, None], PROGRAM),
        ([MARK, RESUME, ROOTS], Role("roots", True, None)),
    ],
)
def test_the_innermost_rule_that_applies_wins(from_outermost, role):
    frames = [Frame(0, None, True, rule) for rule in reversed(from_outermost)]
    assert Classifier().role_of(frames) == role


def test_a_domain_does_the_work_that_another_asked_for():
    request = Rule("request", "")
    asking = [Frame(2, None, True, request, request), Frame(1, None, True, MINOR)]
    handler, in_libc = Frame(3, None, True), Frame(4, None)
    classifier = Classifier()
    assert classifier.role_of([handler]) == PROGRAM
    for frame in handler, in_libc:
        classifier.role_of([frame, *asking])
    assert classifier.role_of([handler]).name == "minor"
    assert classifier.role_of([in_libc]) == PROGRAM


@pytest.mark.parametrize("n", [10, 200])
@pytest.mark.parametrize("truth", [0.002, 0.1, 0.5, 0.97])
def test_the_error_covers_the_truth_19_times_in_20(n, truth):
    error = Samples(Counter({(PROGRAM, False): n})).error
    covering = (k for k in range(n + 1) if abs(k / n - truth) <= error(k / n))
    assert sum(math.comb(n, k) * truth**k * (1 - truth) ** (n - k) for k in covering) > 0.94
    assert error(truth) < 1 / math.sqrt(n)


def test_counts_subtract_but_levels_do_not():
    old, renamed, new = (Place(name, "a.ml", 1) for name in ("f", "f#2", "g"))
    events = {"minor": 1, "major": None}
    earlier = Counts(5.0, 100, {"minor": 10}, events, {0: 10}, {0: old}, 7, None)
    causes, sites = {0: 4, 1: 56}, {0: renamed, 1: new}
    later = Counts(7.0, 300, {"minor": 60}, events | {"minor": 9}, causes, sites, 8, None)
    interval = Interval(2.0, 2.0, None, later - earlier)
    assert (interval.gc_share, interval.rate("minor"), interval.rate("major")) == (0.25, 4, None)
    assert (interval.work.top_causes(), interval.work.heap_words) == ([(new, 56)], 8)
    assert earlier + interval.work == later


def test_a_line_is_written_at_once():
    """The program may share the stream."""
    writes, idle = [], Interval(1.0, 0.0, None, None, "cause")
    out = SimpleNamespace(write=writes.append)
    for display in JsonLines(out, 1, "tool", with_totals=False), Lines(out, ""):
        display.show(idle, idle)
    assert [text[-1] for text in writes] == ["\n", "\n"]


def test_the_chart_tells_zero_from_idle():
    rows = [line.plain[5:] for line in chart([0.0, ".", 0.5, 1.0], 1, " 12345678")[:-1]]
    assert rows == ["   8", "   8", "  48", "  88", "1.88"]
