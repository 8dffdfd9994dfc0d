# SPDX-License-Identifier: GPL-2.0-or-later
"""Live data, what holds it and resident memory, against the runtime's counts and a native run."""

import re
import subprocess
from functools import cache

import pytest
from harness import NO_CACHES, Profile, execute, main_build_ocamls, profile
from toolchains import BUILDS, OCAMLS, output_of

MIB = 2**20
MINOR_HEAP_WORDS = 256 * 1024


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return cache(lambda ocaml: ocaml.compile("ocaml/live", tmp_path_factory.mktemp("live")))


def truths(done):
    return {name: int(n) for name, n in re.findall(r"(\w+):\s+(\d+)", done.stdout)}


def retained_by_globals(holders):
    return sorted(each["retained_words"] for each in holders if each["root"]["kind"] == "global")


@main_build_ocamls
def test_live_words_and_holders_are_those_that_the_runtime_counts(build, ocaml, program, tmp_path):
    options = [*NO_CACHES, "--dump-before=Main.say_live"]
    collected = profile(build, tmp_path, [program(ocaml), "shapes", 40_000, "collect"], options)
    truth = truths(collected.done)
    at_dump = Profile(build, collected.path.with_name(f"{collected.path.name}.1"))
    uncollected = profile(build, tmp_path, [program(ocaml), "shapes", 40_000, "leave"], NO_CACHES)
    for report in at_dump.json, collected.json, uncollected.json:
        assert report["memory"]["end"]["live_words"] == pytest.approx(truth["live"], rel=0.002)
        retained = retained_by_globals(report["holders_at_end"])
        for name in "table", "queue", "ring", "closures":
            assert pytest.approx(truth[name], rel=0.001) in retained, name


@main_build_ocamls
@pytest.mark.parametrize("shape", ["spike", "array"])
def test_a_peak_between_two_cycles_is_seen(build, ocaml, program, tmp_path, shape):
    result = profile(build, tmp_path, [program(ocaml), shape, 1_000_000], NO_CACHES)
    truth = truths(result.done)["peak"]
    assert (
        0.9 * truth - MINOR_HEAP_WORDS <= result.json["memory"]["peak_live_words"] <= 1.01 * truth
    )
    largest = result.json["holders"][0]
    assert largest["root"]["kind"] == "stack"
    assert largest["retained_words"] > 0.7 * truth


@main_build_ocamls
def test_c_memory_is_counted_once_among_its_slices(build, ocaml, program, tmp_path):
    report = profile(build, tmp_path, [program(ocaml), "buffers"], NO_CACHES).json
    assert report["memory"]["end"]["live_c_bytes"] == pytest.approx(10_000_000, rel=0.02)
    assert report["holders"][0]["retained_c_bytes"] == pytest.approx(10_000_000, rel=0.001)


@main_build_ocamls
def test_a_peak_of_c_memory_is_seen(build, ocaml, program, tmp_path):
    report = profile(build, tmp_path, [program(ocaml), "bigarray", 5_000_000], NO_CACHES).json
    assert report["memory"]["peak_live_bytes"] == pytest.approx(40_000_000, rel=0.01)


@main_build_ocamls
@pytest.mark.parametrize("cells", [1_000_000, pytest.param(10_000_000, marks=pytest.mark.long)])
def test_a_long_list_and_its_resident_memory(build, ocaml, program, tmp_path, cells):
    command = [program(ocaml), "list", cells]
    result = profile(build, tmp_path, command, NO_CACHES)
    assert result.json["holders"][0]["retained_words"] == pytest.approx(3 * cells, abs=10)
    memory = result.json["memory"]
    native = truths(execute(command, tmp_path))["VmHWM"] * 1024
    assert abs(memory["peak_resident_bytes"] - native) <= 0.15 * native + 4 * MIB
    assert sum(memory["resident"].values()) == memory["peak_resident_bytes"]
    assert memory["resident"]["live"] == pytest.approx(24 * cells, rel=0.1)
    size = result.path.stat().st_size
    tenth = profile(build, tmp_path, [program(ocaml), "list", cells // 10], NO_CACHES)
    assert size < 1.5 * tenth.path.stat().st_size


@main_build_ocamls
def test_a_corrupt_heap_is_walked(build, ocaml, program, tmp_path):
    result = profile(build, tmp_path, [program(ocaml), "corrupt", 100_000], NO_CACHES)
    assert result.done.returncode == 0
    assert result.json["memory"]["end"]["live_words"] == pytest.approx(200_000, rel=0.02)


@main_build_ocamls
@pytest.mark.parametrize("kept", [450_000, 600_000])  # which decides where the walks fall
def test_a_batch_that_is_larger_than_those_before_it(build, ocaml, program, tmp_path, kept):
    result = profile(build, tmp_path, [program(ocaml), "batches", kept], NO_CACHES)
    truth = truths(result.done)["peak"]
    peak = result.json["memory"]["peak_live_words"]
    assert 0.9 * truth - MINOR_HEAP_WORDS <= peak <= 1.01 * truth


def test_a_dump_waits_for_the_end_of_a_collection(program, tmp_path):
    """The program is in a minor collection for most of the time."""
    build, prefix = BUILDS[0], f"--vgdb-prefix={tmp_path}/vgdb"
    options = ["-q", "--tool=gccost", *NO_CACHES, prefix, "--gccost-out-file=out"]
    command = [build.valgrind, *options, program(OCAMLS[0]), "busy", "200000"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=build.environment, stdout=subprocess.PIPE
    ) as process:
        try:
            process.stdout.readline()
            for number in range(1, 6):
                output_of([build.valgrind.with_name("vgdb"), prefix, "dump"])
                status = [build.valgrind.with_name("vgdb"), prefix, "status"]
                assert any(f"dumps: {number}" in output_of(status) for _ in range(100))
        finally:
            (tmp_path / "stop").touch()
    for number in range(1, 6):
        assert Profile(build, tmp_path / f"out.{number}").json["memory"]["end"]["live_words"] > 0
