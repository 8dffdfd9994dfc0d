# SPDX-License-Identifier: GPL-2.0-or-later
"""Names and call stacks of native OCaml, against work planted in the programs."""

import json

import pytest
from harness import each_ocaml, each_ocaml_5, each_ocaml_ever, profile
from toolchains import output_of


@each_ocaml_ever
@pytest.mark.parametrize(
    ("flags", "arguments"), [([], []), (["-g"], ["backtraces"])], ids=["plain", "backtraces"]
)
def test_exceptions_tail_calls_and_callbacks(build, ocaml, tmp_path, flags, arguments):
    program = ocaml.compile("ocaml/control", tmp_path, flags=flags)
    result = profile(build, tmp_path, [program, *arguments])
    expected = {
        "raises": 2,
        "raises_quietly": 1,
        "passes_on": 2,
        "catches": 6,
        "even": 1,
        "odd": 0,
        "tail_calls": 2,
        "called_back": 1,
        "calls_c": 3,
        "first_of_two": 1,
        "nested": 1,
        "applies": 2,
        "last": 1,
    }
    assert result.units(expected, "Main.") == expected
    assert result.units(["stub_call_back", "stub_raise"]) == {"stub_call_back": 2, "stub_raise": 0}
    assert result.in_units(result.inclusive("Main.recurses") - result.inclusive("Main.deep")) == 1
    assert result.functions["Main.deep"]["calls"] == 100_001
    assert result.functions["Main.even"]["calls"] == 10_001
    assert result.callers("Main.last") == {"Main.entry"}
    assert result.callers("stub_call_back") == {"Main.calls_c"}
    assert result.callers("Main.second_of_two") == {"Main.apply_two"}
    assert "Main.apply_two" not in result.callers("Main.apply_two")
    assert result.in_units(result.role("foreign")) == 0


@each_ocaml_5
def test_effects(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/effects.ml", tmp_path)])
    expected = {
        "between": 2,
        "on_yield": 3,
        "cancelled": 0,
        "cancels": 1,
        "innermost": 2,
        "middle": 3,
        "nests": 4,
        "unhandled": 1,
        "chatter": 0,
        "many_switches": 0,
        "last": 1,
    }
    assert result.units(expected, "Effects.") == expected
    # These also hold the recursion and the growth of its fiber, which is not a whole unit.
    deep = result.inclusive("Effects.deep")
    resumers = result.inclusive("Effects.first_resumer") + result.inclusive(
        "Effects.second_resumer"
    )
    assert result.in_units(result.inclusive("Effects.generator") - deep) == 3
    assert result.in_units(resumers - deep) == 3
    assert result.functions["caml_try_realloc_stack"]["calls"] > 5
    assert result.callers("Effects.last") == {"Effects.entry"}
    # A fiber ends in the function that started it, whoever resumed it last.
    assert result.callers("caml_free_stack") - {"caml_try_realloc_stack"} == {"caml_runstack"}
    assert result.callers("Effects.generator") == {"caml_runstack", "caml_resume"}


@each_ocaml
def test_stack_overflow(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/overflow.ml", tmp_path)
    result = profile(build, tmp_path, [program], variables={"OCAMLRUNPARAM": "l=1M"})
    assert result.done.stdout == "survived"
    assert result.callers("Overflow.last") == {"Overflow.entry"}
    forever, last = result.inclusive("Overflow.forever"), result.inclusive("Overflow.last")
    assert forever + last < result.inclusive("Overflow.entry")


@each_ocaml
def test_threads_under_a_timer(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/threads.ml", tmp_path, libraries=["unix", "threads"])
    result = profile(build, tmp_path, [program])
    assert result.done.stdout == "done"
    assert result.functions["Threads.work"]["calls"] == 4
    assert result.inclusive("Threads.work") > 0.9 * result.total
    assert result.inclusive("Threads.entry") < 0.05 * result.total


@each_ocaml
def test_names_are_readable_and_never_merge(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/names.ml", tmp_path)
    both = profile(build, tmp_path, [program]).functions
    assert {"Stdlib.List.map", "Names.+!", "Names.entry"} <= set(both)
    assert (both["Names.loop"]["calls"], both["Names.loop#2"]["calls"]) == (11, 21)
    assert both["Names.first"]["file"] == str(tmp_path / "names.ml")

    (tmp_path / "profile.out").rename(tmp_path / "both")
    second_only = profile(build, tmp_path, [program, "skip"])
    assert second_only.functions["Names.loop"]["calls"] == 21

    added = output_of([build.gccost, "annotate", "--json", tmp_path / "both", second_only.path])
    calls = {function["name"]: function["calls"] for function in json.loads(added)["functions"]}
    assert (calls["Names.loop"], calls["Names.loop#2"]) == (11, 42)


@each_ocaml
def test_a_stub_is_beneath_its_ocaml_caller(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("cases/custom_ratio", tmp_path), "bad"])
    (caller,) = result.callers("handle_open_ratio_too_high")
    assert caller.startswith("Main.")
    assert "Main.churn_handles" in result.callers(caller)
    assert result.callers("handle_id") == {"Main.churn_handles"}
