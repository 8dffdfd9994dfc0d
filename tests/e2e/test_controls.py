# SPDX-License-Identifier: GPL-2.0-or-later
"""Callgrind's options and client requests do as they do under Callgrind."""

import re
from collections import Counter

import pytest
from harness import (
    NO_CACHES,
    Profile,
    callgrind_annotate,
    each_build,
    execute,
    main_build_ocamls,
    only_on,
    profile,
    totals_in,
    valgrind,
)
from test_readers import kcachegrind_messages
from toolchains import BUILDS, OCAMLS, ROOT

# The two tools start the program with other environments.
START_UP = 3000


def dumps_by_tool(build, folder, arguments):
    """For Callgrind and then gccost: the totals of each file, by the end of its name."""
    for tool in "callgrind", "gccost":
        options = [f"--callgrind-out-file={tool}.out", *NO_CACHES, "--fair-sched=yes"]
        done = valgrind(build, folder, [*options, *arguments], tool=tool)
        assert done.returncode == 0, done.stderr
        paths = [path for path in folder.glob(f"{tool}.out*") if path.stat().st_size > 0]
        yield {path.name.removeprefix(tool): totals_in(path) for path in paths}


def check_against_callgrind(build, folder, arguments):
    theirs, ours = dumps_by_tool(build, folder, arguments)
    assert ours.keys() == theirs.keys()
    for name, totals in ours.items():
        assert totals["Ir"] == pytest.approx(theirs[name]["Ir"], rel=0.001, abs=START_UP), name
        Profile(build, folder / f"gccost{name}")
    assert sum(totals["Ir"] for totals in ours.values()) > 10 * START_UP


needs_tail_calls = only_on("amd64", "Callgrind sees the end of a function that made a tail call")


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param("--toggle-collect=first_stage plain", marks=needs_tail_calls),
        pytest.param(
            "--toggle-collect=*_stage --toggle-collect=nest?d plain", marks=needs_tail_calls
        ),
        "--toggle-collect=second_stage --collect-atstart=yes plain",
        "--toggle-collect=first_stage threads",
        "--dump-before=nested --dump-after=second_stage plain",
        "--dump-after=last_stage --dump-after=main plain",
        pytest.param(
            "--zero-before=first_stage --dump-after=first_stage plain", marks=needs_tail_calls
        ),
        "--toggle-collect=odd plain",
        "--dump-before=odd --dump-after=odd plain",
        "requests",
        "--instr-atstart=no requests",
        "--instr-atstart=no --collect-atstart=no requests",
        "--separate-threads=yes threads",
        "--separate-threads=yes --dump-before=second_stage threads",
        "--separate-threads=yes requests",
    ],
)
def test_a_c_program(cc, tmp_path, arguments):
    *options, mode = arguments.split()
    check_against_callgrind(BUILDS[0], tmp_path, [*options, cc("stages.c", "-O2"), mode])


@each_build
def test_requests_with_each_valgrind(build, cc, tmp_path):
    arguments = ["--instr-atstart=no", cc("stages.c", "-O2"), "requests"]
    check_against_callgrind(build, tmp_path, arguments)
    assert Profile(build, tmp_path / "gccost.out.2").json["dump"]["trigger"].endswith("a\nhint")


@pytest.mark.parametrize(
    "option",
    [
        "--toggle-collect=camlMain__round_*",
        "--toggle-collect=caml_major_collection_slice",
        "--dump-before=camlMain__churn_*",
        "--dump-after=caml_gc_full_major",
    ],
)
def test_an_ocaml_4_program(tmp_path, option):
    ocaml = min((o for o in OCAMLS if o.is_fully_supported), key=lambda ocaml: ocaml.version)
    if ocaml.is_5:
        pytest.skip("Callgrind loses its place on OCaml 5")
    program = ocaml.compile("ocaml/rounds", tmp_path)
    check_against_callgrind(BUILDS[0], tmp_path, [option, program, "plain"])


@each_build
def test_periodic_dumps(build, cc, tmp_path):
    arguments = ["--dump-every-bb=1000000", cc("stages.c", "-O2"), "plain"]
    theirs, ours = dumps_by_tool(build, tmp_path, arguments)
    assert ours.keys() == theirs.keys()
    assert len(ours) > 3
    sums = [sum(totals["Ir"] for totals in files.values()) for files in (ours, theirs)]
    assert sums[0] == pytest.approx(sums[1], rel=0.001)


def test_each_thread_has_its_own_calls(cc, tmp_path):
    options = ["--separate-threads=yes", "--gccost-out-file=p"]
    valgrind(BUILDS[0], tmp_path, [*options, cc("stages.c", "-O2"), "threads"])
    workers = [Profile(BUILDS[0], path) for path in sorted(tmp_path.glob("p-*"))[1:]]
    assert sum(worker.functions["worker"]["calls"] for worker in workers) == 3
    for worker in workers:
        assert "main" not in worker.functions
        assert worker.functions["nested"]["calls"] == 3 * worker.functions["worker"]["calls"]
        assert worker.inclusive("worker") == pytest.approx(worker.total, rel=0.001)


@main_build_ocamls
def test_roles_are_right_when_collection_starts_within_the_collector(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/rounds", tmp_path), "plain"]
    whole = profile(build, tmp_path, command, NO_CACHES)
    name = "oldify_one" if ocaml.is_5 else "caml_oldify_one"
    part = profile(build, tmp_path, command, [*NO_CACHES, f"--toggle-collect={name}"])
    assert part.total == part.json["gc"]["Ir"] == whole.inclusive(name)
    assert sum(map(part.role, ["minor", "roots", "heap"])) == part.total
    assert part.functions[name]["calls"] == whole.functions[name]["calls"]


@main_build_ocamls
def test_only_what_is_collected_is_counted(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/rounds", tmp_path), "plain"]
    result = profile(build, tmp_path, command, ["--toggle-collect=Main.pairs"])
    words = {site["function"]: site["allocated_words"] for site in result.json["sites"]}
    assert words["Main.pairs"] == sum(words.values()) == 90_000
    assert result.json["collections"]["major"] == 0
    assert "part of the run" in result.json["notes"][0]


@pytest.mark.parametrize(
    "options",
    [
        "--compress-strings=no",
        "--compress-pos=yes",
        "--dump-instr=yes",
        "--dump-instr=yes --compress-pos=yes --compress-strings=no",
        "--dump-instr=yes --dump-line=no",
    ],
)
def test_other_shapes_of_the_file_say_the_same(cc, tmp_path, options):
    def by_line(result):
        command = [BUILDS[0].gccost, "annotate", "--source", "stages.c", result.path]
        return execute(command, tmp_path).stdout

    command = [cc("stages.c", "-O2"), "plain"]
    plain = profile(BUILDS[0], tmp_path, command, NO_CACHES)
    rows, lines = callgrind_annotate(BUILDS[0], plain.path, "--inclusive=yes"), by_line(plain)
    other = profile(BUILDS[0], tmp_path, command, [*NO_CACHES, *options.split()])
    text = other.path.read_text()
    assert other.json["functions"] == plain.json["functions"]
    assert callgrind_annotate(BUILDS[0], other.path, "--inclusive=yes") == rows
    assert "Loading" not in kcachegrind_messages(other.path)
    assert (by_line(other) == lines) == ("--dump-line=no" not in options)
    assert ("\nfn=spin\n" in text) == ("--compress-strings=no" in options)
    assert ("\n+" in text) == ("--compress-pos=yes" in options)
    assert ("\n0x" in text) == ("--dump-instr=yes" in options)


def test_instructions_have_callgrinds_addresses(cc, tmp_path):
    def costs_in_spin(tool):
        text = (tmp_path / f"{tool}.out").read_text()
        body = text.partition("\nfn=spin\n")[2].partition("\n\n")[0]
        costs = Counter()
        for address, cost in re.findall(r"^(0x\w+) \d+ (\d+)", body, re.M):
            costs[address] += int(cost)
        return costs

    options = ["--dump-instr=yes", "--compress-pos=no", "--compress-strings=no"]
    list(dumps_by_tool(BUILDS[0], tmp_path, [*options, cc("stages.c", "-O2"), "plain"]))
    assert costs_in_spin("gccost") == costs_in_spin("callgrind") != {}


@each_build
@pytest.mark.parametrize(("unit", "in_a_millisecond"), [("yes", 1), ("nsec", 10**6)])
def test_system_calls_as_columns(build, cc, tmp_path, unit, in_a_millisecond):
    options = [f"--collect-systime={unit}", "--toggle-collect=nap"]
    theirs, ours = dumps_by_tool(build, tmp_path, [*options, cc("stages.c", "-O2"), "plain"])
    assert ours[".out"].keys() == theirs[".out"].keys()
    result = Profile(build, tmp_path / "gccost.out")
    assert result.inclusive("nap", "sysCount") == ours[".out"]["sysCount"] == 21
    assert result.functions["getppid"]["self"]["sysCount"] == 20
    assert result.inclusive("nap", "sysTime") >= 50 * in_a_millisecond
    assert {(w["kind"], w["calls"]) for w in result.json["kernel"]} == {
        ("waiting", 1),
        ("other", 20),
    }


@each_build
def test_every_option_of_callgrind_is_known_and_documented(build, tmp_path):
    usage = valgrind(build, tmp_path, ["--help"], tool="callgrind").stdout
    usage = usage.partition("user options for Callgrind:")[2]
    table = (ROOT / "docs/controls.md").read_text()
    names = set(re.findall(r"^ +(--[\w-]+)", usage, re.M))
    assert len(names) > 25
    for name in names:
        assert f"`{name}" in table
        done = valgrind(build, tmp_path, ["--gccost-check-only=yes", f"{name}=yes", "true"])
        assert "Unknown option" not in done.stderr


@pytest.mark.parametrize(
    ("option", "is_accepted"),
    [
        ("--branch-sim=no", True),
        ("--combine-dumps=no", True),
        ("--skip-plt=yes", True),
        ("--callgrind:cacheuse=yes", True),
        ("--branch-sim=yes", False),
        ("--separate-callers=2", False),
        ("--separate-recs3=f", False),
        ("--fn-skip=f", False),
        ("--collect-systime=hours", False),
        ("--dump-before=", False),
    ],
)
def test_the_rest_are_accepted_or_refused_by_name(tmp_path, option, is_accepted):
    done = valgrind(BUILDS[0], tmp_path, [option, "true"])
    assert (done.returncode == 0) == is_accepted
    assert (option in done.stderr) != is_accepted


def test_a_misspelt_function_is_named(cc, tmp_path):
    done = valgrind(BUILDS[0], tmp_path, ["--toggle-collect=frist", cc("stages.c"), "plain"])
    assert "no function that ran matches frist" in done.stderr


def test_glue_that_cannot_toggle_is_named(tmp_path):
    command = [OCAMLS[0].compile("ocaml/maps.ml", tmp_path), 10]
    done = valgrind(BUILDS[0], tmp_path, [*NO_CACHES, "--toggle-collect=caml_c_call", *command])
    assert done.stderr.count("--toggle-collect ignores caml_c_call") == 1
