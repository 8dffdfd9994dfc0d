# SPDX-License-Identifier: GPL-2.0-or-later
"""Call paths divide planted work among its callers, and every command shows them."""

import json
import re
import shutil
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from harness import NO_CACHES, each_ocaml_5, execute, main_build_ocamls, profile
from toolchains import BUILDS, OCAMLS, ROOT, output_of

BUILD, DEBIANS_OCAML = BUILDS[0], OCAMLS[0]
FIRST_RELEASE = ROOT / "tests/unit/samples/format1/explicit-compact.profile"
MARKUP = "<b>x;y</b>&lt;[b]"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    @cache
    def profiled(ocaml, name, *arguments):
        folder = tmp_path_factory.mktemp("paths")
        command = [ocaml.compile(f"paths/{name}", folder), *arguments]
        return profile(BUILD, folder, command, NO_CACHES)

    return profiled


def gccost(*arguments):
    return output_of([BUILD.gccost, *arguments])


def stack_of(path):
    return [frame["function"].partition(".")[2] for frame in path["frames"]]


def shares(result, function, key, among):
    """In percent of what the function's own lines have, by the callers of `among`."""
    totals = Counter()
    paths = [path for path in result.json["paths"] if stack_of(path)[-1] == function]
    for path in paths:
        totals.update(dict.fromkeys(set(stack_of(path)) & set(among), path[key]))
    return [100 * totals[name] / sum(path[key] for path in paths) for name in among]


def within_a_point(*counts):
    return pytest.approx([100 * count / sum(counts) for count in counts], abs=1)


@main_build_ocamls
def test_each_callers_share_is_within_a_point(build, ocaml, run):
    result = run(ocaml, "planted.ml")
    drop, small, large, wide, narrow = map(int, result.done.stdout.split())
    callers = "drop", "small", "large"
    assert shares(result, "make", "allocated_words", callers) == within_a_point(drop, small, large)
    for key in "caused_Ir", "promoted_words", "live_at_peak_words":
        assert shares(result, "make", key, callers) == within_a_point(0, small, large), key
    for key in "caused_Ir", "major_words":
        assert shares(result, "row", key, ("wide", "narrow")) == within_a_point(wide, narrow), key


@main_build_ocamls
def test_callers_in_different_phases_pay_what_their_words_cost_then(build, ocaml, run):
    apart = Counter()
    for site in run(ocaml, "phases.ml", "apart").json["sites"]:
        apart[site["function"]] += site["caused_Ir"]
    early, late = apart["Phases.own_early"], apart["Phases.own_late"]
    assert late > 1.5 * early
    found = shares(run(ocaml, "phases.ml"), "shared", "caused_Ir", ("early", "late"))
    assert found == within_a_point(early, late)


@main_build_ocamls
def test_a_finding_names_the_caller_that_causes_it(build, ocaml, run):
    result = run(ocaml, "helper_callers", "bad")
    finding = result.json["findings"][0]
    assert (finding["function"], finding["caller"]["function"]) == ("Main.node", "Main.archive")
    lines = gccost("annotate", "--callers", "node", result.path).splitlines()
    rows = [line.split() for line in lines if " < Main." in line]
    assert [row[-2] for row in rows] == ["Main.archive", "Main.preview"]
    assert float(rows[0][0].strip(">%")) > 99
    assert [float(row[1].strip("%")) for row in rows] == within_a_point(1, 2)


@each_ocaml_5
def test_a_fiber_is_beneath_whichever_function_resumed_it(build, ocaml, run):
    result = run(ocaml, "fibers.ml")
    assert shares(result, "make", "allocated_words", ("light", "heavy")) == within_a_point(1, 3)
    assert shares(result, "make", "allocated_words", ("early", "late")) == within_a_point(2, 3)


@main_build_ocamls
def test_inlined_frames_are_shown_and_start_up_and_recursion_are_not(build, ocaml, run):
    paths = [p for p in run(ocaml, "names.ml").json["paths"] if p["allocated_words"] > 1000]
    (inlined,) = (path for path in paths if "inner" in stack_of(path))
    assert stack_of(inlined) == ["entry", "inlining", "outer", "inner"]
    assert [frame["line"] for frame in inlined["frames"]] == [20, 5, 4, 3]
    assert {stack_of(path)[0] for path in paths} == {"entry"}
    assert max(len(path["frames"]) for path in paths if "even" in stack_of(path)) <= 5


@main_build_ocamls
def test_names_say_where_a_function_is(build, ocaml, run):
    result = run(ocaml, "names.ml")
    report = gccost("annotate", "--top", "all", result.path)
    functions = report[report.index("Self Ir") :]
    for title in "first.loop  names.ml:7", "second.loop  names.ml:10":
        assert f"Names.{title}" in functions
    for line in 15, 17:
        assert f"Names.anonymous.(fun)  names.ml:{line}" in functions
    assert not re.search(r"Names\.(fun_|loop)", report)
    assert {"Names.loop", "Names.loop#2"} <= result.functions.keys()
    assert "Names.anonymous" in gccost("annotate", "--callers", "keep", result.path)
    for name in "names.ml:17", "Names.anonymous.(fun)  names.ml:15", "(fun) (names.ml:15)":
        assert "Names.each" in gccost("annotate", "--callers", name, result.path)
    assert "1 more caller" in gccost(
        "annotate", "--callers=make", "--top=2", run(ocaml, "planted.ml").path
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nothing", "no function named nothing ran"),
        ("(fun)", "could be any of: Names.anonymous.(fun) (names.ml:15), "),
        ("loop", "could be any of: Names.first.loop (names.ml:7), Names.second.loop"),
        ("caml_program", "is library code"),
    ],
)
def test_a_function_that_cannot_be_chosen(run, name, cause):
    done = execute(
        [BUILD.gccost, "annotate", "--callers", name, run(OCAMLS[0], "names.ml").path], None
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_each_dump_has_its_own_callers(tmp_path):
    program = DEBIANS_OCAML.compile("paths/names.ml", tmp_path)
    last = profile(BUILD, tmp_path, [program], [*NO_CACHES, "--dump-before=Names.anonymous"])
    assert not any("inlining" in stack_of(p) for p in last.json["paths"] if p["allocated_words"])
    whole = json.loads(gccost("annotate", "--json", "--whole-run", last.path))
    for key in "caused_Ir", "allocated_words", "live_at_peak_words", "live_at_exit_words":
        assert sum(p[key] for p in whole["paths"]) == sum(s[key] for s in whole["sites"]), key


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiler")
    shutil.copy(Path(output_of(["ocamlopt", "-where"]).strip()) / "arg.ml", folder)
    return profile(BUILD, folder, ["ocamlopt.opt", "-c", "arg.ml"], NO_CACHES)


def test_the_first_screen_narrows_down_a_real_program(compiler):
    focus, gc = compiler.json["focus"], compiler.json["gc"]["Ir"]
    assert 2 <= len(focus) <= 3
    assert sum(entry["caused_Ir"] for entry in focus) >= gc / 2
    screen = gccost("annotate", compiler.path).partition("Next: ")[0]
    assert len(screen.splitlines()) < 30
    for entry in focus:
        beneath = (p for p in compiler.json["paths"] if entry["function"] in str(p["frames"]))
        assert entry["caused_Ir"] <= sum(path["caused_Ir"] for path in beneath) < 0.9 * gc
        assert f"{100 * entry['caused_Ir'] / gc:.1f}% (" in screen


def test_merged_paths_agree_with_the_call_graph(compiler):
    """The call graph is charged before small paths are merged."""
    gc = compiler.json["gc"]["Ir"]
    beneath = Counter()
    for path in compiler.json["paths"]:
        beneath.update(dict.fromkeys({f["function"] for f in path["frames"]}, path["caused_Ir"]))
    for name in "Typemod.type_implementation", "Parser.implementation", "Asmgen.compile_fundecl":
        assert beneath[name] == pytest.approx(compiler.inclusive(name, "CausedIr"), abs=gc / 100)


@pytest.mark.parametrize(
    ("grouping", "row"),
    [("function", "Ctype.copy  ctype.ml"), ("module", "Ctype"), ("library", "typing/")],
)
def test_groups_add_up(compiler, grouping, row):
    report = json.loads(gccost("annotate", "--json", "--group-by", grouping, compiler.path))
    groups = {group["function"]: group["caused_Ir"] for group in reversed(report["groups"])}
    assert sum(group["caused_Ir"] for group in report["groups"]) == report["gc"]["Ir"]
    members = {
        "function": lambda site: site["function"] == "Ctype.copy" and site["file"],
        "module": lambda site: site["function"].startswith("Ctype."),
        "library": lambda site: (site["file"] or "").startswith("typing/"),
    }
    wanted = sum(site["caused_Ir"] for site in filter(members[grouping], report["sites"]))
    assert groups[row.split()[0]] == pytest.approx(wanted, rel=0.05)


def test_tables_by_module(run):
    old, new = (run(DEBIANS_OCAML, "helper_callers", each).path for each in ("bad", "good"))
    for command in ["annotate", old], ["diff", old, new]:
        tables = gccost(*command, "--group-by", "module").partition("  Site")[2]
        assert len(re.findall(r"  Main$", tables, re.M)) >= 2
        assert "Main.size" not in tables


def test_a_stripped_function_of_the_collector_shows_its_phase(compiler):
    assert re.search(r"ocamlopt.opt\+0x\w+ \(GC mark\)", gccost("annotate", compiler.path))


def totals_of(result):
    memory = result.json["memory"]
    words = memory["allocated_words"], memory["promoted_words"], memory["peak_live_words"]
    metrics = "caused", "allocated", "promoted", "live"
    return dict(zip(metrics, (result.json["gc"]["Ir"], *words), strict=True))


def pprof(path, *options):
    return output_of(["go", "tool", "pprof", "-top", "-nodefraction=0", *options, path])


def test_pprof_agrees_on_the_totals(compiler, tmp_path):
    gccost("export", "--format", "pprof", compiler.path, "-o", tmp_path / "out")
    for metric, total in totals_of(compiler).items():
        is_cost = metric == "caused"
        top = pprof(tmp_path / "out", f"-sample_index={metric}", *["-unit=B"] * (not is_cost))
        assert int(re.search(r"of (\d+)\w* total", top)[1]) == total * (1 if is_cost else 8)
        assert "Ctype.copy" in top


def test_folded_stacks_agree_on_the_totals(run):
    result = run(DEBIANS_OCAML, "planted.ml")
    for metric, total in totals_of(result).items():
        text = gccost(
            "export", "--format=folded", f"--metric={metric}", result.path, "-o", "/dev/stdout"
        )
        stacks = dict(line.rsplit(" ", 1) for line in text.splitlines())
        assert sum(map(int, stacks.values())) == total
        assert "Planted.entry;Planted.large;Planted.make" in stacks


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_an_export_is_added_to_a_log(run, tmp_path, output):
    (tmp_path / "log").write_text("earlier\n")
    export = [BUILD.gccost, "export", "--format=folded", run(DEBIANS_OCAML, "planted.ml").path]
    execute(["sh", "-c", '"$@" >>log', "sh", *export, "-o", output], tmp_path)
    assert (tmp_path / "log").read_text().startswith("earlier\n")
    assert "Planted.make" in (tmp_path / "log").read_text()


def test_names_stay_text_in_the_exports(run, tmp_path):
    text = run(DEBIANS_OCAML, "planted.ml").path.read_text()
    (tmp_path / "p").write_text(text.replace("Planted.large", MARKUP + "\x1b"))
    folded = gccost("export", "--format=folded", tmp_path / "p", "-o", "/dev/stdout")
    assert r"Planted.entry;<b>x\x3by</b>&lt\x3b[b]\x1b;Planted.make " in folded
    gccost("export", "--format=pprof", tmp_path / "p", "-o", tmp_path / "out")
    assert rf"  {MARKUP}\x1b" in pprof(tmp_path / "out")
    assert MARKUP in gccost("annotate", "--callers", "make", tmp_path / "p")


def test_a_profile_of_the_first_release_has_no_paths(tmp_path):
    assert json.loads(gccost("annotate", "--json", FIRST_RELEASE))["paths"] is None
    done = execute([BUILD.gccost, "export", "--format=pprof", FIRST_RELEASE, "-o", "x"], tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "no call paths" in done.stderr
