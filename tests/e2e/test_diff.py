# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost diff."""

import json

import pytest
from cli.comparison.matching import match_functions
from cli.profile.model import Function, Profile
from cli.profile.places import FunctionId
from harness import CACHES, NO_CACHES, each_ocaml, execute, profile
from hypothesis import given
from hypothesis import strategies as st
from toolchains import BUILDS, OCAMLS, ROOT

SAMPLE = ROOT / "tests/unit/format1.profile"
PROGRAM = """\
let keep = ref []
let[@inline never] repeat n f = for i = 1 to n do f i done
{added}
let () = repeat 30_000 (fun i -> keep := [|i; i|] :: !keep)
let () = repeat {count} (fun i ->
  keep := [|i|] :: !keep;
  ignore (Sys.opaque_identity (ref i)))
"""
ADDED = "let () = repeat 7 (fun i ->\n  keep := [|i; i; i|] :: !keep)\n"


def diff(*arguments):
    return execute([BUILDS[0].gccost, "diff", *arguments], None)


def diff_json(old, new):
    report = json.loads(diff("--json", old, new).stdout)
    assert sum(each["change_Ir"] for each in report["functions"]) == report["total"]["change_Ir"]
    for changes in report["sites"], report["phases"] and report["phases"].values():
        if changes:
            assert sum(each["change_Ir"] for each in changes) == report["gc"]["change_Ir"]
    sizes = [abs(each["change_Ir"]) for each in report["functions"]]
    assert sizes == sorted(sizes, reverse=True)
    return report


def sides(changes, key):
    return {tuple(each[side] and each[side][key] for side in ("old", "new")) for each in changes}


@each_ocaml
def test_a_rebuild_moves_stamps_lines_and_folders(build, ocaml, tmp_path):
    paths = []
    for name, added, count in ("old", "", 50_000), ("new", ADDED, 90_000):
        (folder := tmp_path / name).mkdir()
        (tmp_path / "main.ml").write_text(PROGRAM.format(added=added, count=count))
        program = ocaml.compile(tmp_path / "main.ml", folder).rename(folder / name)
        paths.append(profile(build, folder, [program], NO_CACHES).path)
    report = diff_json(*paths)

    closures = [each for each in report["functions"] if each["name"].startswith("Main.fun_")]
    assert sides(closures, "calls") == {(None, 7), (30_000, 30_000), (50_000, 90_000)}
    sites = [each for each in report["sites"] if each["function"].startswith("Main.fun_")]
    assert sides(sites, "line") == {(None, 4), (4, 6), (6, 8), (7, 9)}
    assert ".(fun)  main.ml:" in diff("--top=all", *paths).stdout


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Profiles of a program that leaks, or does not."""
    program = OCAMLS[0].compile("cases/no_finaliser", tmp_path_factory.mktemp("build"))
    variants = {
        "bad": ("bad", CACHES),
        "good": ("good", CACHES),
        "bare": ("bad", [*NO_CACHES, "--alloc-sites=no", "--ffi-audit=no"]),
        "no collector": ("bad", [*NO_CACHES, "--runtime=none"]),
    }
    return {
        name: profile(BUILDS[0], tmp_path_factory.mktemp("run"), [program, argument], options).path
        for name, (argument, options) in variants.items()
    }


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("bad", "good", "gone"),
        ("good", "bad", "new"),
        ("bad", "bad", "kept"),
        ("bad", "bare", "unknown"),
        ("no collector", "bad", "unknown"),
    ],
)
def test_findings(runs, old, new, status):
    (leak,) = (f for f in diff_json(runs[old], runs[new])["findings"] if f["kind"] == "leak")
    assert (leak["function"], leak["status"]) == ("parser_create_no_finaliser", status)
    assert f"\n{status} " in diff(runs[old], runs[new]).stdout


def test_what_one_profile_lacks_is_unknown(runs):
    report = diff_json(runs["bad"], runs["no collector"])
    assert list(report["total"]["old"]) == ["Ir"]
    assert report["gc"]["old"]["Ir"] > 0
    assert report["gc"]["new"] is report["gc"]["change_Ir"] is None
    assert report["phases"] is report["sites"] is None
    assert "the new profile has none: collector, cache events, alloc" in report["notes"][0]
    assert "unknown" in diff(runs["no collector"], runs["no collector"]).stdout
    assert "LL misses" in diff(runs["bad"], runs["good"]).stdout


def test_a_profile_equals_itself(runs):
    report = diff_json(runs["bad"], runs["bad"])
    assert all(each["old"] == each["new"] for each in report["functions"] + report["sites"])
    assert "No function's cost changed." in diff(runs["bad"], runs["bad"]).stdout


def test_names_stay_text(tmp_path):
    name = b"[red]<script>\x1b[2J\xff"
    (tmp_path / "odd").write_bytes(SAMPLE.read_bytes().replace(b"handle_open", name))
    assert "[red]<script>\\x1b[2J\\xff" in diff(SAMPLE, tmp_path / "odd").stdout


@pytest.mark.parametrize("arguments", [[SAMPLE], [SAMPLE, "absent"], [__file__, SAMPLE]])
def test_bad_input(arguments):
    done = diff(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def with_functions(costs, hidden=None):
    """`costs` is by name, or by name and file."""
    ids = {k: FunctionId(*((k, "m.ml") if isinstance(k, str) else k), "prog") for k in costs}
    functions = [Function(ids[key], 1, {"Ir": cost}, {"Ir": cost}) for key, cost in costs.items()]
    ordinals = {ids[key]: ordinal for key, ordinal in (hidden or {}).items()}
    return Profile(["prog"], ["Ir"], {}, functions, hidden_ordinals=ordinals)


def paired_costs(old, new):
    return {tuple(f and f.self_cost["Ir"] for f in pair) for pair in match_functions(old, new)}


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        # A stamp now means another function.
        (
            {"M.fun_5": 10, "M.fun_9": 500},
            {"M.fun_5": 77, "M.fun_9": 10, "M.fun_13": 600},
            {(None, 77), (10, 10), (500, 600)},
        ),
        ({"M.fun_98": 1, "M.fun_99": 9}, {"M.fun_99": 2, "M.fun_100": 8}, {(1, 2), (9, 8)}),
        ({"M.fun_1": 1, "M.fun_2": 50}, {"M.fun_3": 50, "M.fun_4": 1}, {(1, 1), (50, 50)}),
        # The same build, with an input that runs other closures.
        (
            {"M.fun_1": 5, "M.fun_20": 7, "M.fun_90": 3},
            {"M.fun_1": 70, "M.fun_31": 8, "M.fun_90": 3},
            {(5, 70), (7, None), (None, 8), (3, 3)},
        ),
        ({"M.f": 10, "M.f#2": 90}, {"M.f": 95}, {(10, None), (90, 95)}),
        ({"M.step_1": 5}, {"M.step_2": 5}, {(5, None), (None, 5)}),
        ({("init", "/a/x.c"): 5}, {("init", "/b/x.c"): 6}, {(5, 6)}),
        ({("init", "x.c"): 5}, {("init", "y.c"): 5}, {(5, None), (None, 5)}),
        ({("init", "x.c"): 5}, {("init", None): 6}, {(5, 6)}),
    ],
)
def test_matching(old, new, pairs):
    assert paired_costs(with_functions(old), with_functions(new)) == pairs


def test_a_hidden_ordinal_counts():
    old, new = with_functions({"M.f": 10}, {"M.f": 2}), with_functions({"M.f": 12, "M.f#2": 20})
    assert paired_costs(old, new) == {(None, 12), (10, 20)}


def test_thousands_of_closures():
    old, new = (with_functions({f"M.fun_{n + at}": n for n in range(5000)}) for at in (0, 3))
    assert paired_costs(old, new) == {(n, n) for n in range(5000)}


_COSTS = st.dictionaries(st.from_regex(r"M\.(fun_\d|f(#\d)?)", fullmatch=True), st.integers(0, 5))


@given(_COSTS, _COSTS)
def test_each_function_is_in_one_pair(old, new):
    pairs = match_functions(with_functions(old), with_functions(new))
    for side, names in enumerate((old, new)):
        assert sorted(pair[side].id.name for pair in pairs if pair[side]) == sorted(names)
