# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost watch: its figures against independent ones, and its manners toward the process."""

import contextlib
import functools
import json
import os
import pty
import re
import select
import shutil
import signal
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from subprocess import PIPE

import pytest
from harness import NO_CACHES, PRINT_COUNTERS, execute, runtime_counters, totals_in
from toolchains import BUILDS, OCAMLS, output_of

WATCH = [BUILDS[0].gccost, "watch"]
QUICK = ["--json", "--interval=0.1"]
PERF = ["perf", "record", "--quiet", "--no-buildid-cache", "--no-bpf-event", "--event=cpu-clock"]
GATE = ["sh", "-c", 'echo $$; read -r _; exec "$@"', "sh"]  # runs the rest once its input ends
OCAML_4 = min((o for o in OCAMLS if o.is_fully_supported), key=lambda o: o.version)
NEWEST = max(OCAMLS, key=lambda ocaml: ocaml.version)
OLDEST = min(OCAMLS, key=lambda ocaml: ocaml.version)
four_and_five = pytest.mark.parametrize("ocaml", dict.fromkeys([OCAML_4, NEWEST]), ids=str)

# In the churn programs, every function but these is the collector's.
MUTATOR = re.compile(r"caml[A-Z]|interpret|getrusage|caml_sys_time|callback|caml_modify")

# The collector tail-calls a function that no rule names, and spends time in the kernel.
TOY = r"""
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
static double now(void) { return (double)clock() / CLOCKS_PER_SEC; }
__attribute__((noinline)) void burn(void) { for (volatile int i = 0; i < 2000000; i++) {} }
__attribute__((noinline)) void toy_minor(void) { burn(); }
__attribute__((noinline)) void toy_grow(void) {
   int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
   munmap(mmap(0, 1 << 22, PROT_WRITE, flags, -1, 0), 1 << 22);
   __asm__ volatile("");
}
int main(void) {
   double minor = 0, grow = 0;
   while (now() < 1.5) {
      double start = now(); toy_minor();
      double middle = now(); toy_grow();
      minor += middle - start, grow += now() - middle;
      burn();
   }
   printf("%f %f\n", minor / now(), grow / now());
}
"""
TOY_RUNTIME = "gccost-runtime 1\nname Toy\nrequires burn\n"


@functools.cache
def perf_works():
    command = [*PERF, f"--output={os.devnull}", "true"]
    return bool(shutil.which("perf")) and execute(command, None).returncode == 0


@pytest.fixture
def perf():
    if not perf_works():
        pytest.skip("perf is missing, or may not sample here")


@pytest.fixture
def start():
    """Starts processes that do not outlive the test."""
    with contextlib.ExitStack() as stack:

        def popen(command, **options):
            options = {"stdout": PIPE, "text": True} | options
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
            stack.callback(process.kill)
            return process

        yield popen


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    @functools.cache
    def compile_once(ocaml, name, bytecode=False, flags=()):
        libraries = {"server": ["unix"], "churn_threads": ["unix", "threads"]}
        return ocaml.compile(
            f"ocaml/{name}.ml",
            tmp_path_factory.mktemp(name),
            bytecode=bytecode,
            libraries=libraries.get(name.removesuffix("_load"), []),
            flags=("-g", *flags),
        )

    return compile_once


@pytest.fixture
def serve(start, compiled, tmp_path):
    """Starts the server, and returns it with the command that loads it."""

    def start_server(ocaml=OCAML_4, build=None, options=(), variables=None):
        tool = [build.valgrind, "--tool=gccost", "-q", *NO_CACHES, *options] if build else []
        environment = (build or BUILDS[0]).environment | PRINT_COUNTERS | (variables or {})
        server = start(
            [*tool, compiled(ocaml, "server")], cwd=tmp_path, env=environment, stderr=PIPE
        )
        return server, [compiled(OCAML_4, "server_load"), server.stdout.readline().strip()]

    return start_server


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def has_output(process):
    return bool(select.select([process.stdout], [], [], 0)[0])


def descendants(pid):
    with contextlib.suppress(OSError):
        children = map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
        return [each for child in children for each in (child, *descendants(child))]
    return []


def refusal(arguments, environment=None, **options):
    done = execute([*WATCH, *arguments], None, environment, **options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def as_sampled(line, key="gc_share"):
    """Three points, unless the samples were too few for that."""
    return pytest.approx(line[key], abs=max(0.03, 2 * line["gc_share_error"]))


@pytest.mark.parametrize(
    ("ocaml", "name", "how"),
    [
        (OCAML_4, "churn", "stripped"),
        (OCAML_4, "churn_threads", "no-pie"),
        (OLDEST, "churn", "stripped"),
        (NEWEST, "churn", "bytecode"),
        (NEWEST, "churn_domains" if NEWEST.is_5 else "churn", "stripped"),
    ],
    ids=str,
)
def test_share_is_that_of_a_dense_flat_profile(perf, start, compiled, tmp_path, ocaml, name, how):
    program = compiled(ocaml, name, how == "bytecode", ("-ccopt", "-no-pie") * (how == "no-pie"))
    original, arguments = (ocaml.ocamlrun, [program]) if how == "bytecode" else (program, [])
    subject, dense = tmp_path / "a b\nc", tmp_path / "dense"
    output_of(["objcopy", *["--strip-all"] * (how == "stripped"), original, subject])
    command = [*WATCH, "--json", "--frequency=1499", "--", *GATE, subject, *arguments, 2]
    watch = start(command, stdin=PIPE, stderr=PIPE)
    options = ["-F3001", "-g", "--user-callchains", "-o", dense, "-p", int(watch.stdout.readline())]
    recorder = start([*PERF, *options, "--", *GATE, "true"], stdin=PIPE)
    recorder.stdout.readline()
    total = lines_of(watch.communicate()[1])[-1]
    recorder.communicate()

    shutil.copy(original, subject)  # for its symbols
    script = ["perf", "script", "-i", dense, "-Fip,sym", "--max-stack=1", "--no-demangle"]
    functions = re.findall(r"^\s+\w+ (.+)", output_of([*script, "--no-inline"]), re.M)
    if "[unknown]" in Counter(functions).most_common(1)[0]:
        pytest.skip("this ocamlrun has no symbols to check against")
    assert sum(not MUTATOR.search(f) for f in functions) / len(functions) == as_sampled(total)
    assert total["total"] and total["gc_share_error"] < 0.05
    assert total["runtime"]["version"].removesuffix("+") == ocaml.version
    assert sum(total["phases"].values()) == pytest.approx(total["gc_share"])
    assert total["phases"].get("sweep") != 0 or ocaml.is_5
    if ocaml.version < "4.10":  # the free list's search hides which collection it is for
        assert total["minor_share"] is total["major_share"] is None
        return
    promotion = sum("oldify" in function for function in functions) / len(functions)
    marking = sum(bool(re.search("mark|sweep_slice", f)) for f in functions) / len(functions)
    assert total["minor_share"] > promotion - 0.03 and total["major_share"] > marking - 0.03


def test_a_described_collector_in_a_child_agrees_with_its_own_clock(perf, tmp_path):
    output_of(["gcc", "-O2", "-xc", "-", "-o", tmp_path / "toy"], input=TOY)
    rules = "phase minor toy_minor\nPHASE heap toy_grow # grows\n"
    (tmp_path / "toy.runtime").write_text(TOY_RUNTIME + rules)
    options = ["--json", "-o", "out", "--runtime=toy.runtime", "--frequency=1999"]
    done = execute([*WATCH, *options, "--", "sh", "-c", "./toy; true"], tmp_path)
    minor, grow = map(float, done.stdout.split())
    total = lines_of((tmp_path / "out").read_text())[-1]
    if total["kernel_sampled"]:
        assert minor + grow == as_sampled(total)
        assert minor == as_sampled(total, "gc_user_share")
        assert grow == as_sampled(total, "gc_kernel_share")
    else:
        assert minor / (1 - grow) == as_sampled(total)
        assert total["gc_kernel_share"] is None


def lines_from(watch):
    """Gives up, by ending, long after any test should have what it waits for."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline and (line := watch.stdout.readline()):
        yield json.loads(line)


@contextlib.contextmanager
def loaded(client, stage):
    """The server has finished its work when this ends."""

    def ask():
        while not is_over.is_set():
            client.write(f"{stage}\n")
            client.flush()
            client.readline()

    is_over, asking = threading.Event(), threading.Thread(target=ask)
    asking.start()
    try:
        yield
    finally:
        is_over.set()
        asking.join()


def follow_load(start, server, load, build):
    """Each stage must show in its first 0.3 s of CPU time, however long that takes to come."""

    def take_until(is_enough):
        taken = []
        while not taken or not is_enough(taken):
            taken.append(next(coming))
        lines.extend(taken)
        return taken

    def is_at_rest(taken):
        last = taken[-1]
        return last["idle"] and not last["problem"] and last["time"] - last["seconds"] > ended

    def measured(taken):
        return [line for line in taken if line["gc_share"] is not None]

    watch = start([build.gccost, "watch", "--json", "--interval=0.2", server.pid], stderr=PIPE)
    lines, coming, ended = [], lines_from(watch), 0
    assert take_until(is_at_rest)[-1]["gc_share"] is None
    with socket.create_connection(("127.0.0.1", int(load[1]))) as tcp, tcp.makefile("rw") as client:
        for stage in "light", "heavy", "light":
            with loaded(client, stage):
                taken = take_until(lambda t: sum(line["cpu_seconds"] for line in measured(t)) > 0.3)
            ended = time.time()
            shares, weights = (
                [each[k] for each in measured(taken)] for k in ("gc_share", "cpu_seconds")
            )
            share = statistics.fmean(shares, weights)
            assert share > 0.5 if stage == "heavy" else share < 0.25, taken
            take_until(is_at_rest)
    lines.extend(coming)
    assert watch.wait() == 0 and "has ended" in watch.stderr.read()
    return lines


@four_and_five
def test_sampling_follows_the_load(perf, start, serve, ocaml):
    lines = follow_load(start, *serve(ocaml), BUILDS[0])
    assert {line["source"] for line in lines} == {"sampling"}


@pytest.mark.parametrize(("build", "ocaml"), [(BUILDS[0], OCAML_4), (BUILDS[-1], NEWEST)], ids=str)
def test_the_tool_follows_the_load_exactly(start, serve, tmp_path, build, ocaml):
    server, load = serve(ocaml, build, ["--gccost-out-file=profile"])
    lines = follow_load(start, server, load, build)
    counters = runtime_counters(server.stderr.read())
    assert {line["source"] for line in lines} == {"tool"}
    # Only the start and the end of the server are not watched.
    minors = sum(line["collections"]["minor"] for line in lines)
    assert minors == pytest.approx(counters["minor_collections"], abs=3)
    for ours, theirs in ("allocated_words", "minor_words"), ("promoted_words", "promoted_words"):
        assert sum(line[ours] for line in lines) == pytest.approx(counters[theirs], rel=0.05)
    gc = sum(line["Ir"] * (line["gc_share"] or 0) for line in lines)
    # On a busy machine an interval may get so little time that it is idle, and so has no share.
    unshared = sum(line["Ir"] for line in lines if line["gc_share"] is None)
    assert 0.98 * gc <= totals_in(tmp_path / "profile")["GcIr"] <= 1.02 * gc + unshared
    busiest = max(lines, key=lambda line: line["promoted_words"])
    assert busiest["causes"][0]["function"].startswith("Server.")
    assert busiest["heap_words"] > busiest["promoted_words"] / 100
    assert busiest["promoted_words"] / busiest["allocated_words"] == pytest.approx(
        busiest["promoted_words_per_second"] / busiest["allocated_words_per_second"]
    )


def first_line(start, pid, condition):
    return next(filter(condition, lines_from(start([*WATCH, *QUICK, pid]))))


def test_the_id_of_gccost_run_stands_for_its_program(start, compiled, tmp_path):
    run = start([WATCH[0], "run", *NO_CACHES, "--", compiled(OCAML_4, "server")], cwd=tmp_path)
    try:
        line = first_line(start, run.pid, lambda line: line["runtime"])
        assert (line["source"], [line["pid"]]) == ("tool", descendants(run.pid))
        totals = execute([*WATCH, "--count=1", "--interval=0.1", run.pid], tmp_path).stdout
        assert f"PID {line['pid']} {compiled(OCAML_4, 'server')}" in " ".join(totals.split())
    finally:
        for pid in descendants(run.pid):
            os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("how", ["option", "TMPDIR"])
def test_the_tool_is_found_at_its_own_prefix(start, serve, tmp_path, how):
    (tmp_path / "a b").mkdir()
    if how == "option":
        server, _ = serve(build=BUILDS[0], options=["--vgdb-prefix=a b/pipe"])
    else:
        server, _ = serve(build=BUILDS[0], variables={"TMPDIR": str(tmp_path / "a b")})
    line = first_line(start, server.pid, lambda line: line["idle"] and not line["problem"])
    assert line["runtime"]["name"] == "ocaml"


@pytest.mark.parametrize(
    ("option", "words"),
    [("--instr-atstart=no", "is off"), ("--runtime=none", "no known collector")],
)
def test_what_the_tool_does_not_measure_is_unknown(start, serve, option, words):
    server, load = serve(build=BUILDS[0], options=[option])
    start([*load, 60, "heavy"])
    line = first_line(
        start, server.pid, lambda line: words in str(line["problem"]) and not line["idle"]
    )
    assert line["gc_share"] is None and line["allocated_words"] is None


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL", "pipe"])
@pytest.mark.parametrize("build", [None, BUILDS[0]], ids=["native", "tool"])
def test_stopping_leaves_nothing_behind(request, start, serve, build, stop):
    if not build:
        request.getfixturevalue("perf")
    server, load = serve(build=build)
    default_sigint = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    watch = start(
        [*WATCH, *QUICK, server.pid], stderr=PIPE, process_group=0, preexec_fn=default_sigint
    )
    helpers = []
    if build and stop != "pipe":  # stop it while vgdb is waking the server
        eventually(lambda: helpers.extend(descendants(watch.pid)) or helpers or has_output(watch))
    else:
        watch.stdout.readline()
        helpers = descendants(watch.pid)
        assert build or helpers
    if stop == "pipe":
        watch.stdout.close()
    else:
        os.killpg(watch.pid, signal.Signals[stop])
    assert watch.wait(60) == (0 if stop == "pipe" else -signal.Signals[stop])
    assert watch.stderr.read() == ""
    eventually(lambda: not any(map(is_running, helpers)))
    output_of([*load, 0.05, "heavy"], timeout=60)
    assert server.wait(60) == 0


def test_a_stopped_watch_does_not_stall_the_process(perf, start, compiled):
    watch = start(
        [*WATCH, *QUICK, "--frequency=5000", "--", *GATE, compiled(OCAML_4, "churn"), 1],
        stdin=PIPE,
        stderr=PIPE,
    )
    pid = int(watch.stdout.readline())
    watch.send_signal(signal.SIGSTOP)
    watch.stdin.close()
    eventually(lambda: not is_running(pid))
    watch.send_signal(signal.SIGCONT)
    assert lines_of(watch.stderr.read())[-1]["total"] and watch.wait() == 0


def test_the_program_keeps_its_streams_and_status(perf):
    script = (
        "cat; grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/$$/fd; env; echo own >&2; exit 3"
    )
    command = ["sh", "-c", script]
    alone, watched = (
        execute([*w, *command], None, {"PATH": os.environ["PATH"]}, input="text\n")
        for w in ([], [*WATCH, "--"])
    )
    assert (watched.returncode, watched.stdout) == (3, alone.stdout)
    assert "own\n" in watched.stderr and "GC unknown: no known collector" in watched.stderr
    assert execute([*WATCH, "--", "sh", "-c", "kill $$"], None).returncode == -signal.SIGTERM


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL", "pipe", "count"])
def test_the_program_outlives_watching(perf, start, stop):
    count = ["--count=1"] * (stop == "count")
    watch = start(
        [*WATCH, *QUICK, *count, "--", *GATE, "sh", "-c", "echo alive; exit 3"],
        stdin=PIPE,
        stderr=PIPE,
    )
    pid = int(watch.stdout.readline())
    watch.stderr.readline()
    if stop == "pipe":
        watch.stderr.close()
    if stop in ("pipe", "count"):
        eventually(lambda: descendants(watch.pid) == [pid])
    else:
        watch.send_signal(signal.Signals[stop])
        watch.wait(60)
    watch.stdin.close()
    assert watch.stdout.read() == "alive\n"
    assert watch.wait() == (3 if stop in ("pipe", "count") else -signal.Signals[stop])


def test_a_terminal_gets_the_view_and_a_pipe_gets_lines(perf, start, compiled, tmp_path):
    program = shutil.copy(compiled(OCAML_4, "churn"), tmp_path / "[red]\x1b[31mx")
    subject = start([program, 100])
    Path(program).unlink()  # as an upgrade does
    command = [*WATCH, "--interval=0.3", "--count=2", subject.pid]
    ours, theirs = pty.openpty()
    variables = {"TERM": "xterm", "LC_ALL": "C.UTF-8", "COLUMNS": "300", "LINES": "24"}
    watch = start(command, stdout=theirs, env=os.environ | variables)
    os.close(theirs)
    screen = b""
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while data := terminal.read(4096):
            screen += data
    assert watch.wait() == 0
    assert r"[red]\x1b[31mx" in screen.decode() and "So far" in screen.decode()
    assert re.search("[▁-█]", screen.decode())
    plain = output_of(command)
    assert len(re.findall(r"^\d\d:\d\d:\d\d (GC \S+% ± [\d.]+ |idle)", plain, re.M)) == 2
    assert "\x1b" not in plain and "Total" in plain


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "give one process id"),
        (["12x"], "not 12x"),
        (["1", "2"], "not 1 2"),
        (["--interval=nan", "1"], "--interval"),
        (["--count=0", "1"], "--count"),
        (["--runtime=/dev/zero", "1"], "larger than"),
        (["--runtime=ocmal", "1"], "mlton, ocaml"),
        (["--runtime", __file__, "1"], "line 2: a runtime description starts with"),
        (["--", "no-such-program"], "not found"),
        (["-o", "/dev/null/x", "--", "true"], "cannot write"),
    ],
)
def test_bad_usage(arguments, words):
    assert words in refusal(arguments)


def test_what_cannot_be_watched_gets_the_cause_and_the_remedy(start, serve, tmp_path):
    server, _ = serve()
    without_vgdb, _ = serve(build=BUILDS[0], options=["--vgdb=no"])
    shell = start([*GATE, "true"], stdin=PIPE)
    other_tool = start([BUILDS[0].valgrind, "-q", "--tool=none", *GATE, "true"], stdin=PIPE)
    other_tool.stdout.readline()
    assert re.search("Valgrind's none.*--tool=gccost", refusal([other_tool.pid]))
    assert re.search("no known collector.*--runtime", refusal([shell.pid]))
    assert "without --vgdb=no" in refusal([without_vgdb.pid])
    description = tmp_path / "inlined.runtime"
    description.write_text("gccost-runtime 1\nname Toy\nrequires caml_modify\nphase mark gone\n")
    assert "Toy collector cannot be sampled" in refusal(["--runtime", description, server.pid])
    assert "install linux-perf" in refusal([server.pid], {"PATH": str(tmp_path)})
    shell.stdin.close()
    eventually(lambda: not is_running(shell.pid))
    assert "has ended" in refusal([shell.pid])
    shell.wait()
    assert "has ended" in refusal([shell.pid])


def test_a_refusal_by_the_kernel_does_not_start_the_program(tmp_path):
    said = "Error:\nAccess to performance monitoring and observability operations is limited.\n"
    said += "Consider adjusting /proc/sys/kernel/perf_event_paranoid setting to open"
    (tmp_path / "perf").write_text(f"#!/bin/sh\necho '{said}' >&2; exit 255\n")
    (tmp_path / "perf").chmod(0o755)
    message = refusal(["--", "/bin/echo", "ran"], {"PATH": str(tmp_path)})
    assert "sysctl kernel.perf_event_paranoid=1" in message


def test_an_ordinary_user(perf, serve, compiled):
    nobody = {"user": 65534, "group": 65534, "extra_groups": []}
    try:
        output_of([BUILDS[0].gccost, "--version"], **nobody)
    except PermissionError:
        pytest.skip("needs root, and a build that all can read")
    assert "another user's" in refusal([serve()[0].pid], **nobody)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        program = shutil.copy(compiled(OCAML_4, "churn"), folder)
        done = execute([*WATCH, "--json", "--", program, 0.3], folder, **nobody)
    if done.returncode == 2:
        assert "perf_event_paranoid" in done.stderr
    else:
        total = lines_of(done.stderr)[-1]
        is_open = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) < 2
        assert total["gc_share"] > 0
        assert (total["kernel_sampled"], total["kernel_share"] is not None) == (is_open, is_open)
