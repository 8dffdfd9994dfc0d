# SPDX-License-Identifier: GPL-2.0-or-later
"""Counts and call stacks, on programs with no collector."""

import re
from collections import Counter

import pytest
from harness import CACHES, callgrind, each_build, execute, profile, valgrind
from toolchains import ARCH

# Calls, instructions, reads and writes.
COUNTED = {
    "amd64": {
        "_start": (1, 1 + 3 * 1000 + 5, 0, 1002),
        "touch": (1000, 4000, 1000, 2000),
        "finish": (1000, 1000, 1000, 0),
        "copy": (1, 3 + 11 + 1, 10 + 1, 10),  # `rep` runs once more to find its count at 0
        "stride": (1, 1 + 2 * (2 + 4 * 2048 + 2) + 1, 2 * 2048 + 1, 0),
    },
    "arm64": {
        "_start": (1, 2 + 3 * 1000 + 5, 0, 0),
        "touch": (1000, 4000, 1000, 2000),
        "finish": (1000, 1000, 0, 0),
        "copy": (1, 2 + 6 * 10 + 1, 10, 10),
        "stride": (1, 1 + 2 * (2 + 4 * 2048 + 2) + 1, 2 * 2048, 0),
    },
}[ARCH]


@each_build
def test_counts_are_exact_on_assembly(build, cc, tmp_path):
    result = profile(build, tmp_path, [cc(f"counted_{ARCH}.s", "-nostdlib", "-static")], CACHES)
    measured = {
        name: (function["calls"], *(function["self"][event] for event in ("Ir", "Dr", "Dw")))
        for name, function in result.functions.items()
    }
    assert measured == COUNTED
    assert result.inclusive("touch") == 5000
    assert result.inclusive("_start") == result.total
    # Every read misses, even that of a return address, which the lines have pushed out.
    stride = result.functions["stride"]["self"]
    assert (stride["D1mr"], stride["DLmr"]) == (stride["Dr"], 2048)
    assert result.inclusive("stride", "D1mr") == stride["D1mr"]
    assert result.done.returncode == 7


@each_build
def test_costs_are_kept_by_source_line(build, cc, tmp_path):
    program = cc(f"counted_{ARCH}.s", "-nostdlib", "-static")
    text = profile(build, tmp_path, [program], ["--cache-sim=no"]).path.read_text()
    number = re.search(r"cfn=\((\d+)\) touch", text)[1]
    assert f"fn=({number})\n20 1000\n21 1000\n22 1000\n23 1000\n" in text


@each_build
@pytest.mark.parametrize("caches", [CACHES, ["--I1=256,4,64", "--D1=1024,1,32", "--LL=6144,3,128"]])
def test_events_equal_callgrinds(build, cc, tmp_path, caches):
    program = cc("toy_collector.c", "-O2", "-static")
    ours = profile(build, tmp_path, [program], caches).json["total"]
    theirs = callgrind(build, tmp_path, ["--cache-sim=yes", *caches, program])
    # In a cache of four lines, it shows that the two lines of one instruction are equally old.
    assert ours == pytest.approx(theirs, rel=0.002, abs=6)


@each_build
def test_default_caches_are_callgrinds(build, cc, tmp_path):
    def shapes(path):
        return re.findall(r"^desc: (\w+) cache: (\d+ B, \d+ B)", path.read_text(), re.M)

    program = cc(f"counted_{ARCH}.s", "-nostdlib", "-static")
    callgrind(build, tmp_path, ["--cache-sim=yes", program])
    ours = shapes(profile(build, tmp_path, [program]).path)
    assert len(ours) == 3
    assert ours == shapes(tmp_path / "callgrind.txt")


@each_build
@pytest.mark.parametrize("flags", [["-O0"], ["-O2"], ["-O2", "-static"]], ids=" ".join)
@pytest.mark.parametrize("cache", ["yes", "no"])
def test_stacks_follow_jumps_signals_and_threads(build, cc, tmp_path, flags, cache):
    program = cc("control.c", "-pthread", *flags)
    result = profile(build, tmp_path, [program], [f"--cache-sim={cache}"])
    expected = {
        "ping": 11,
        "pong": 10,
        "jump_out": 1,
        "catch_jump": 2,
        "returning_handler": 2,
        "escaping_handler": 2,
        "take_signals": 2,
        "work": 6,
        "run_threads": 1,
        "coroutine": 3,
        "run_coroutine": 3,
        "last": 1,
        "main": 20,
    }
    assert result.units(expected) == expected
    assert result.callers("returning_handler") == {"(root)"}
    assert result.callers("last") == {"main"}
    assert result.callers("puts") == {"main"}  # not the PLT, nor the dynamic linker
    assert result.functions["ping"]["calls"] == 6
    assert (result.done.stdout, result.done.returncode) == ("done\n", 3)


@each_build
def test_libraries_at_one_address_stay_apart(build, cc, tmp_path):
    for name in "aaa", "bbb":
        cc("plugin.c", "-shared", "-fPIC", f"-DNAME={name}", output=f"{name}.so")
    result = profile(build, tmp_path, [cc("plugin_host.c"), "./aaa.so", "./bbb.so", "./aaa.so"])
    calls = Counter()
    for function in result.json["functions"]:
        if (function["file"] or "").endswith(("plugin.c", "burn.h")):
            calls[function["name"].split()[0], function["object"][-6:]] += function["calls"]
    assert calls == {
        **{(name, "aaa.so"): 2 for name in ("plugin_main", "aaa", "burn")},
        **{(name, "bbb.so"): 1 for name in ("plugin_main", "bbb", "burn")},
    }
    assert len([name for name in result.functions if name.startswith("plugin_main")]) == 2


@each_build
def test_stripped_functions_keep_their_bounds(build, cc, tmp_path):
    def own_costs(result):
        own = (f for f in result.json["functions"] if f["object"] == str(program))
        return sorted((f["self"]["Ir"], f["calls"]) for f in own if f["inclusive"]["Ir"] > 10**5)

    program = cc("toy_collector.c")
    named = own_costs(profile(build, tmp_path, [program]))
    execute(["strip", program], tmp_path)
    assert len(named) == 6
    assert own_costs(profile(build, tmp_path, [program])) == named


@each_build
def test_what_the_engine_offers_to_analyses(build, cc, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for file in [*build.tools.iterdir(), build.folder / f"enginetest-{ARCH}-linux"]:
        (tools / file.name).symlink_to(file)
    arguments = ["-q", cc("engine_subject.c")]
    done = valgrind(
        build, tmp_path, arguments, tool="enginetest", variables={"VALGRIND_LIB": str(tools)}
    )
    seen = Counter()
    for line in done.stderr.splitlines():
        name, _, value = line.rpartition(" ")
        seen[name] += int(value)

    assert (seen["marked"], seen["writes"]) == (51, 100)
    assert (seen["arguments"], seen["results"]) == (1276, 2552)
    assert (seen["for_user"], seen["contexts"]) == (50, 2)
    assert seen["caused:leaf>"] == 510
    assert seen["caused:main>user"] == seen["caused:user>library_loop"] == 500
    assert seen["caused:library_loop>library_loop"] == 0
    assert (seen["observer_order"], seen["hook_order"]) == (12, 123321)
    # Costs were zeroed between two calls of burn, with main's frame open.
    assert (seen["calls:burn"], seen["calls:main"]) == (1, 0)
    assert seen["inclusive:burn"] < seen["inclusive:main"] < seen["total"]
    assert seen["total"] < 1.1 * seen["inclusive:burn"]
