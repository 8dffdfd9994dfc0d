# SPDX-License-Identifier: GPL-2.0-or-later
"""Every command, on the profiles of runtimes other than OCaml."""

import html
import json
import re

import pytest
from harness import NO_CACHES, execute, only_on, profile
from toolchains import BUILDS, DEBIAN_PYTHON, PROGRAMS, compile_mlton, output_of

MAIN = BUILDS[0]
OCAML_WORDS = re.compile(r"caml|custom block|plain roots|No garbage collector|gccost tune", re.I)
only_on_amd64 = only_on("amd64", "the heaps of MLton and CPython are read")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """An audited runtime, one with generations, and one that is not measured."""
    folder = tmp_path_factory.mktemp("programs")
    mlton = compile_mlton("mlton/ffi.sml", folder)
    output_of(["strip", mlton, "-o", folder / "stripped"])
    commands = {
        "mlton": [mlton],
        "cpython": [DEBIAN_PYTHON, PROGRAMS / "cpython/trees.py", "1"],
        "stripped": [folder / "stripped"],
    }
    return {
        name: profile(MAIN, tmp_path_factory.mktemp(name), command, NO_CACHES)
        for name, command in commands.items()
    }


def gccost(folder, *arguments):
    return execute([MAIN.gccost, *arguments], folder, input="")


@pytest.mark.parametrize(
    ("name", "check_status", "trace_status"),
    [
        pytest.param("mlton", 1, 0, marks=only_on_amd64),
        pytest.param("cpython", 0, 0, marks=only_on_amd64),
        ("stripped", 2, 2),
    ],
)
def test_no_command_speaks_of_ocaml(name, check_status, trace_status, runs, tmp_path):
    result = runs[name]
    path = result.path
    expected = {
        ("annotate", path): 0,
        ("diff", path, path): 0,
        ("html", path, "-o", "page.html"): 0,
        ("check", "--max-gc-share", "90", path): check_status,
        ("trace", path, "-o", "trace.json"): trace_status,
    }
    texts = [result.done.stderr, json.dumps([result.json["verdict"], result.json["findings"]])]
    for arguments, status in expected.items():
        done = gccost(tmp_path, *arguments)
        assert done.returncode == status, done.stderr
        texts.append(done.stdout + done.stderr)
    page = (tmp_path / "page.html").read_text()
    assert OCAML_WORDS.findall(" ".join([*texts, page])) == []
    assert result.json["verdict"]["kind"] is None
    assert ('id="stubs"' in page, 'id="sites"' in page) == (name != "cpython", True)
    for text in texts[2], texts[3], html.unescape(page), texts[5]:
        assert result.json["notes"][0] in " ".join(text.split())
    assert ('id="pauses"' in page, 'id="generation-table"' in page) == (
        name != "stripped",
        name == "cpython",
    )


@only_on_amd64
def test_a_leak_has_advice_for_mlton(runs):
    (finding,) = runs["mlton"].json["findings"]
    assert "MLton.Finalizable" in finding["advice"]
    assert finding["caller"]["function"] == "main_0"


@only_on_amd64
def test_what_only_ocaml_measures_is_not_shown_as_zero(runs, tmp_path):
    stub = runs["mlton"].json["stubs"][0]
    assert {stub[key] for key in ("declared_bytes", "plain_roots", "finaliser_Ir")} == {None}
    text = gccost(tmp_path, "annotate", runs["mlton"].path).stdout
    assert re.search(r"^C objects +Live +Freed +Leaked +Owned +Stub$", text, re.M)
    assert "?" not in re.sub("(?m)^C memory .*", "", text)


def test_each_collection_is_in_the_trace(runs, tmp_path):
    for result in runs["mlton"], runs["cpython"]:
        counts = result.json["collections"]
        assert gccost(tmp_path, "trace", result.path, "-o", "trace.json").returncode == 0
        events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
        assert sum(event["ph"] == "X" for event in events) == counts["minor"] + counts["major"]


def test_generations_are_shown_and_add_up(runs, tmp_path):
    result = runs["cpython"]
    twice = json.loads(gccost(tmp_path, "annotate", "--json", result.path, result.path).stdout)
    once = result.json["generations"]
    assert twice["generations"] == [{key: 2 * n for key, n in each.items()} for each in once]
    text = gccost(tmp_path, "annotate", result.path).stdout
    assert re.search(rf"^2 +{once[2]['collections']} .* {once[2]['Ir']:,} ", text, re.M)


def test_generations_add_up_over_dumps(tmp_path):
    command = [DEBIAN_PYTHON, PROGRAMS / "cpython/trees.py", "1"]
    last = profile(MAIN, tmp_path, command, [*NO_CACHES, "--dump-every-bb=5000000"])
    whole = json.loads(gccost(tmp_path, "annotate", "--json", "--whole-run", last.path).stdout)
    assert whole["total"]["Ir"] > last.total
    counts = [generation["collections"] for generation in whole["generations"]]
    assert counts == list(map(int, last.done.stdout.split()))
    assert sum(generation["Ir"] for generation in whole["generations"]) == whole["gc"]["Ir"]


@pytest.mark.parametrize(("program", "title"), [(DEBIAN_PYTHON, "CPython"), ("poly", "Poly/ML")])
def test_tune_refuses_another_runtime(program, title, tmp_path):
    done = gccost(tmp_path, "tune", "--", program, "--help")
    assert (done.returncode, done.stdout) == (2, "")
    assert f"uses {title}" in done.stderr


def test_tune_sees_through_a_wrapper(tmp_path):
    assert "uses CPython" in gccost(tmp_path, "tune", "env", DEBIAN_PYTHON, "-V").stderr
    # Its second run fails, which shows that the first was accepted.
    script = f"{DEBIAN_PYTHON} -V && ocamlrun -version && mkdir once"
    done = gccost(tmp_path, "tune", "--", "sh", "-c", script)
    assert "the program failed" in done.stderr
    assert "Run  1" in done.stderr
