# SPDX-License-Identifier: GPL-2.0-or-later
"""Call stacks and roles across switches between C stacks, against planted work."""

import pytest
from harness import NO_CACHES, each_ocaml, profile
from toolchains import BUILDS

PLANTED = {"light": 10, "heavy": 30, "own_work": 20}


@pytest.mark.parametrize(
    ("style", "memory", "level"),
    [
        ("swapcontext", "heap", "-O0"),
        ("swapcontext", "local", "-O2"),
        ("direct", "heap", "-O2"),
        ("assembly", "heap", "-O2"),
        pytest.param("assembly", "local", "-O0", marks=pytest.mark.long),
        pytest.param("direct", "local", "-O0", marks=pytest.mark.long),
        ("longjmp", "heap", "-O2"),
    ],
)
def test_coroutines_in_c(cc, tmp_path, style, memory, level):
    program = cc("coroutines.c", level, "-U_FORTIFY_SOURCE")
    result = profile(BUILDS[0], tmp_path, [program, style, memory], NO_CACHES)
    assert result.done.returncode == 0
    expected = PLANTED | {"light_step": 10, "heavy_step": 30, "schedule": 60, "last": 1}
    assert result.units(expected) == expected
    assert result.functions["light_step"]["calls"] == 11
    assert result.callers("own_work") == {"schedule"}
    assert result.callers("last") == {"main"}
    assert result.units(["job"]) == {"job": 5}
    assert result.inclusive("burn") == pytest.approx(
        result.functions["burn"]["self"]["Ir"], abs=500
    )


@each_ocaml
@pytest.mark.parametrize("bytecode", [False, pytest.param(True, marks=pytest.mark.long)])
def test_coroutines_in_stubs(build, ocaml, tmp_path, bytecode):
    program = ocaml.compile("ocaml/coroutines", tmp_path, bytecode=bytecode)
    result = profile(build, tmp_path, [program], NO_CACHES)
    assert result.done.stdout == "from the coroutine"
    burn = result.functions["burn"]
    unit = burn["self"]["Ir"] / burn["calls"]
    expected = PLANTED | {"co_round": 60, "calls_back": 3, "co_call": 3}
    if not bytecode:
        expected |= {"Main.rounds": 60, "Main.body": 2, "Main.catches": 4, "Main.last": 1}
        expected |= {"Main.entry": 65}
    assert {name: int(result.inclusive(name) / unit) for name in expected} == expected
    assert int(result.role("foreign") / unit) == 65
    assert result.findings("error") == {}
    calls = {stub["function"]: stub["calls"] for stub in result.json["stubs"]}
    assert calls == {"co_make": 1, "co_round": 10, "co_call": 1, "co_yield": 1, "co_burn": 4}
