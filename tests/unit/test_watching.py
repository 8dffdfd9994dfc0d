# SPDX-License-Identifier: GPL-2.0-or-later
"""The parts of gccost watch that need no process."""

import math
import re
from collections import Counter

import pytest
from annotate.profile.ids import SiteId
from annotate.reports.watch_view import chart
from annotate.watching import descriptions
from annotate.watching.address_space import Frame
from annotate.watching.collector import plain_name
from annotate.watching.descriptions import Rule
from annotate.watching.interval import Counts, Interval, Samples
from annotate.watching.roles import PROGRAM, Classifier, Role
from toolchains import ROOT

HEAD = "gccost-runtime 1\nname Toy\nrequires a\n"
MINOR, MARK = Rule("phase", "minor"), Rule("phase", "mark")
ROOTS, WAIT = Rule("phase", "roots"), Rule("inner", "wait")
BARRIER, RESUME = Rule("part", "barrier"), Rule("resume", "program")


def test_every_built_in_description_is_read():
    folder = ROOT / "gccost/runtimes"
    assert len(descriptions.chosen("auto", folder)) == len(list(folder.glob("*/*.runtime")))
    assert [each.name for each in descriptions.chosen("OCAML", folder)] == ["OCaml"] * 2


def test_unknown_keywords_and_comments_are_passed_over():
    parsed = descriptions.parse(f"# toy\r\n{HEAD}probe x y\nPhase MARK f g#h # i\nresume j")
    assert parsed.rules == {"f": MARK, "g#h": MARK, "j": RESUME}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "starts with"),
        ("gccost-runtime 2", "starts with"),
        ("gccost-runtime 1\nname Toy", "no 'requires'"),
        (HEAD + "phase barrier f", "line 4: 'phase' takes one of"),
        (HEAD + "part alloc", "line 4: 'part' takes"),
        (HEAD + "version 1", "line 4: 'version'"),
    ],
)
def test_bad_descriptions(text, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        descriptions.parse(text)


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
    old, renamed, new = (SiteId(name, "a.ml", 1) for name in ("f", "f#2", "g"))
    events = {"minor": 1, "major": None}
    earlier = Counts(5.0, 100, {"minor": 10}, events, {0: 10}, {0: old}, 7, None)
    causes, sites = {0: 4, 1: 56}, {0: renamed, 1: new}
    later = Counts(7.0, 300, {"minor": 60}, events | {"minor": 9}, causes, sites, 8, None)
    interval = Interval(2.0, 2.0, None, later - earlier)
    assert (interval.gc_share, interval.rate("minor"), interval.rate("major")) == (0.25, 4, None)
    assert (interval.work.top_causes(), interval.work.heap_words) == ([(new, 56)], 8)
    assert earlier + interval.work == later


def test_the_chart_tells_zero_from_idle():
    rows = [line.plain[5:] for line in chart([0.0, ".", 0.5, 1.0], 1, " 12345678")[:-1]]
    assert rows == ["   8", "   8", "  48", "  88", "1.88"]
