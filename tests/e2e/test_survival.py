# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs that strain the tool. Those marked `long` run only with `-m long`."""

import os
import re
import shlex
import signal
import subprocess

import pytest
from harness import PRINT_COUNTERS, Profile, execute, profile, runtime_counters
from toolchains import BUILDS, OCAMLS, output_of

BUILD = BUILDS[0]
MEBIBYTE = 1 << 20

# One compiler for each runtime.
_newest = {
    ocaml.is_5: ocaml
    for ocaml in sorted(OCAMLS, key=lambda ocaml: ocaml.version)
    if ocaml.is_fully_supported
}
each_runtime = pytest.mark.parametrize("ocaml", _newest.values(), ids=str)
ocaml_5 = pytest.mark.parametrize("ocaml", [o for o in _newest.values() if o.is_5], ids=str)
each_mode = pytest.mark.parametrize("mode", ["native", "bytecode"])


def program(ocaml, name, folder, mode="native", *, libraries=(), flags=()):
    bytecode = mode == "bytecode"
    flags = ["-g", *flags, *(["-custom"] if bytecode else [])]
    source = f"ocaml/survival/{name}"
    return ocaml.compile(source, folder, bytecode=bytecode, libraries=libraries, flags=flags)


def check(result, output):
    assert (result.done.returncode, result.done.stdout) == (0, output), result.done.stderr
    assert not result.findings("error")
    counters = runtime_counters(result.done.stderr)
    for kind in "minor", "major":
        assert result.json["collections"][kind] == counters[f"{kind}_collections"]
    # From 5.4, OCaml prints only the main domain's words.
    if result.json["runtime"]["version"] < "5.4" or "caml_domain_spawn" not in result.functions:
        result.check_words_against_the_runtime()
    return result


def survive(folder, command, output, options=()):
    return check(profile(BUILD, folder, command, options, variables=PRINT_COUNTERS), output)


def survive_with_peak(folder, command, output):
    """Has no time limit. Also returns the most memory that the run held."""
    path = folder / "profile.out"
    command = [BUILD.valgrind, "--tool=gccost", f"--gccost-out-file={path}", *command]
    status, peak = status_and_peak(folder, command)
    printed = [(folder / name).read_text() for name in ("stdout", "stderr")]
    done = subprocess.CompletedProcess(command, status, *printed)
    return check(Profile(BUILD, path, done), output), peak


def status_and_peak(folder, command):
    with open(folder / "stdout", "w") as stdout, open(folder / "stderr", "w") as stderr:
        environment = BUILD.environment | PRINT_COUNTERS
        child = subprocess.Popen(command, env=environment, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, usage.ru_maxrss * 1024


def sites_of(result, function, key):
    return sum(site[key] for site in result.json["sites"] if site["function"] == function)


@each_runtime
@pytest.mark.parametrize("depth", [pytest.param(1_000_000, marks=pytest.mark.long), 100_000])
def test_deep_recursion(ocaml, tmp_path, depth):
    command = [program(ocaml, "deep.ml", tmp_path), depth]
    result = survive(tmp_path, command, str(depth), [f"--main-stacksize={100 * MEBIBYTE}"])
    assert result.functions["Deep.build"]["calls"] == depth + 1
    assert result.functions["Deep.fail"]["calls"] == depth + 1
    assert sites_of(result, "Deep.build", "allocated_words") == 5 * depth


@each_runtime
def test_stack_overflows_while_allocating(ocaml, tmp_path):
    command = [program(ocaml, "overflows.ml", tmp_path)]
    options = [f"--main-stacksize={MEBIBYTE}"]
    result = profile(BUILD, tmp_path, command, options, variables={"OCAMLRUNPARAM": "l=128k"})
    assert (result.done.returncode, result.done.stdout) == (2, "caught\n" * 3)
    assert "exception Stack" in result.done.stderr
    assert not result.findings("error")
    assert result.functions["Overflows.forever"]["calls"] > 4 * 20_000
    assert result.callers("Overflows.forever") <= {"Overflows.entry", "Overflows.forever"}


@ocaml_5
@pytest.mark.parametrize("count", [pytest.param(100_000, marks=pytest.mark.long), 10_000])
@pytest.mark.parametrize("shape", ["turns", "nested", "abandoned"])
def test_many_fibers(ocaml, tmp_path, shape, count):
    command = [program(ocaml, "fibers.ml", tmp_path), shape, count]
    total = {"turns": 5 * count, "nested": 5, "abandoned": 0}[shape]
    result = survive(tmp_path, command, str(total))
    assert result.functions["Fibers.task"]["calls"] == (1 if shape == "nested" else count)


@each_runtime
@each_mode
def test_64_threads_under_a_timer(ocaml, tmp_path, mode):
    command = [program(ocaml, "many_threads.ml", tmp_path, mode, libraries=["unix", "threads"])]
    result = survive(tmp_path, command, "1280000")
    if mode == "native":
        # What a thread allocates once it has the runtime back still belongs to its own line.
        largest = max(result.json["sites"], key=lambda site: site["allocated_words"])
        assert (largest["line"], largest["allocated_words"]) == (5, 5 * 1_280_000)


@ocaml_5
@each_mode
def test_8_domains(ocaml, tmp_path, mode):
    survive(tmp_path, [program(ocaml, "many_domains.ml", tmp_path, mode), 1], "160000")


# In conda-forge's 4.14, Dynlink fails as it starts.
@pytest.mark.parametrize(
    "ocaml", dict.fromkeys([OCAMLS[0], *filter(None, [_newest.get(True)])]), ids=str
)
def test_dynlink(ocaml, tmp_path):
    plugin = program(ocaml, "plugin.ml", tmp_path, flags=["-shared"])
    plugin = plugin.rename(tmp_path / "plugin.cmxs")
    loader = program(ocaml, "loader.ml", tmp_path, libraries=["dynlink"], flags=["-linkall"])
    result = survive(tmp_path, [loader, plugin], "100000" * 3)
    assert result.functions["Plugin.make"]["calls"] == 3
    assert sites_of(result, "Plugin.make", "allocated_words") == 900_000
    (bigarrays,) = (stub for stub in result.json["stubs"] if stub["function"] == "caml_ba_create")
    assert (bigarrays["objects"], bigarrays["leaked"]) == (3, 0)


@each_runtime
@pytest.mark.parametrize("forks", [pytest.param(100, marks=pytest.mark.long), 3])
def test_fork_in_a_loop(ocaml, tmp_path, forks):
    command = [program(ocaml, "fork_loop.ml", tmp_path, libraries=["unix"]), forks]
    parent = profile(BUILD, tmp_path, command)
    assert (parent.done.returncode, parent.done.stdout) == (0, "1000")
    children = [Profile(BUILD, path) for path in tmp_path.glob("profile.*.out")]
    assert [child.functions["Fork_loop.in_child"]["calls"] for child in children] == [1] * forks
    assert not any(result.findings("error") for result in [parent, *children])


@each_runtime
@pytest.mark.parametrize("collection", ["minor", "major"])
def test_sigterm_within_a_collection(ocaml, tmp_path, collection):
    result = profile(BUILD, tmp_path, [program(ocaml, "terminated", tmp_path), collection])
    assert (result.done.returncode, result.done.stdout) == (-signal.SIGTERM, "started\n")
    assert result.inclusive("terminate") == result.inclusive("terminate", "GcIr") > 0
    assert not result.findings("error")


def test_a_full_disk_leaves_the_earlier_profile(cc, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if execute([*private, "mount", "-t", "tmpfs", "disk", tmp_path], tmp_path).returncode != 0:
        pytest.skip("a private file system cannot be mounted")
    subject = cc("processes.c")
    earlier = profile(BUILD, tmp_path, [subject, "nothing"]).path
    run = [BUILD.valgrind, "--tool=gccost", "--gccost-out-file=disk/p", subject, "successor"]
    script = f"""
        mkdir disk && mount -t tmpfs -o size={earlier.stat().st_size * 3 // 2} disk disk || exit
        cp {earlier.name} disk/p
        {shlex.join(map(str, run))}
        echo $? && ls -A disk && cmp {earlier.name} disk/p"""
    done = execute([*private, "sh", "-c", script], tmp_path, BUILD.environment)
    assert (done.returncode, done.stdout) == (0, "5\np\n")
    assert re.search("cannot write the profile.*No space left", done.stderr)


def test_pointers_that_the_runtime_is_only_shown_take_no_memory(tmp_path):
    given = OCAMLS[0].compile("ocaml/given_blocks", tmp_path)
    command = [BUILD.valgrind, "--tool=gccost", f"--gccost-out-file={tmp_path}/out", given]
    (_, few), (status, many) = (status_and_peak(tmp_path, [*command, n]) for n in ("1", "1000000"))
    assert status == 0
    assert many < few + 32 * MEBIBYTE


@pytest.mark.long
@each_runtime
def test_a_heap_of_4_gibibytes(ocaml, tmp_path):
    command = [program(ocaml, "large_heap.ml", tmp_path), "4096"]
    _, native_peak = status_and_peak(tmp_path, command)
    result, peak = survive_with_peak(tmp_path, command, "4096")
    assert sum(site["peak_live_words"] for site in result.json["sites"]) * 8 > 4096 * MEBIBYTE
    # A record and the search for holders take 44 bytes for each block, and marks 3 for every 128.
    blocks = 4096 * 2048
    assert peak < native_peak + 44 * blocks + native_peak * 3 / 128 + 128 * MEBIBYTE


@pytest.mark.long
@ocaml_5
def test_memory_is_flat_over_a_long_run(ocaml, tmp_path):
    peaks = []
    for rounds in "2500", "50000":
        command = [program(ocaml, "long_run.ml", tmp_path), rounds]
        result, peak = survive_with_peak(tmp_path, command, output_of(command))
        peaks.append(peak - status_and_peak(tmp_path, command)[1])
    assert result.total > 10**11
    assert peaks[1] < peaks[0] + 8 * MEBIBYTE  # memory comes in huge pages, of 2 MiB
