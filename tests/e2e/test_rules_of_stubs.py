# SPDX-License-Identifier: GPL-2.0-or-later
"""Every rule of OCaml's C interface is checked in a few calls, and no correct stub is flagged."""

import re
import shutil
from itertools import product

import pytest
from harness import NO_CACHES, execute, main_build_ocamls, profile, valgrind
from toolchains import BUILDS, OCAMLS, PROGRAMS, output_of

FAULTS = {
    "stale-value": "arg_unregistered local_unregistered arg_across_release field_assign_order "
    "modify_order custom_interior",
    "missing-root": "unrooted_global unrooted_once string_kept self_pointer",
    "missing-barrier": "no_barrier_old no_barrier_fresh gen_root_assigned",
    "bad-allocation": "alloc_small_uninit alloc_small_too_big",
    "dangling-roots": "plain_return",
    "wrong-noalloc": "noalloc_allocates noalloc_raises noalloc_releases",
    "unlocked-access": "unlocked_alloc unlocked_syscall unlocked_raise unlocked_failwith "
    "unlocked_camlparam unlocked_literal acquire_twice",
    "use-after-free": "use_after_close finalised_in_use bigarray_in_use",
    "leak": "no_finaliser leak_on_raise leak_copied",
    "finaliser-misuse": "finaliser_allocates finaliser_calls_back finaliser_releases",
    "overrun": "overrun_fields overrun_custom",
    "bad-value": "raw_int_returned void_returned",
    "naked-pointer": "naked_library_pointer",
}
KIND_OF = {name: kind for kind, names in FAULTS.items() for name in names.split()}
GUILTY = {
    **dict.fromkeys(("stale_in_helper", "stale_in_printf", "stale_in_system_call"), "stale-value"),
    **dict.fromkeys(("stale_after_callback", "copies_from_the_heap"), "stale-value"),
    **dict.fromkeys(("registers_too_late", "stale_in_strtol", "stale_in_array"), "stale-value"),
    **dict.fromkeys(("stale_in_new_root", "stale_once_unregistered"), "stale-value"),
    "copies_values": "missing-barrier",
    "modifies_unset_field": "bad-allocation",
    "keeps_in_custom_block": "missing-root",
    **dict.fromkeys(("overruns_string", "overruns_with_sprintf"), "overrun"),
    **dict.fromkeys(("stores_c_integer", "passes_c_integer"), "bad-value"),
    **dict.fromkeys(("dangles_in_helper", "leaves_root_on_stack"), "dangling-roots"),
    "loses_what_asprintf_made": "leak",
    **dict.fromkeys(("registers_without_the_lock", "never_registers"), "unlocked-access"),
}
SUPPORTED = sorted((each for each in OCAMLS if each.is_fully_supported), key=lambda o: o.version)
ENDS = list(dict.fromkeys([SUPPORTED[0], SUPPORTED[-1]]))


def built(ocaml, folder, sources, cc="gcc -O2", mode="native"):
    """Compiles the C files with `cc`, and links the threads library if the program names it."""
    where = output_of(["ocamlopt", "-where"], env=ocaml.environment).strip()
    for source in sources:
        shutil.copy(source, folder)
    names = [source.name for source in sources if source.suffix != ".h"]
    for name in filter(lambda name: name.endswith(".c"), names):
        flags = "-gdwarf-4", "-fPIC", "-w", f"-I{where}"
        output_of([*cc.split(), *flags, "-c", name, "-o", f"{name}.o"], cwd=folder)
    command = ["ocamlopt", "-g"] if mode == "native" else ["ocamlc", "-custom", "-g"]
    if any(re.search(r"(Thread|Unix)\.", source.read_text()) for source in sources):
        for library in "unix", "threads":
            command += ["-I", f"+{library}", f"{library}.{'cmxa' if mode == 'native' else 'cma'}"]
    command += [f"{name}.o" if name.endswith(".c") else name for name in names]
    output_of([*command, "-o", "prog"], cwd=folder, env=ocaml.environment)
    return folder / "prog"


def fault_program(name, ocaml, folder):
    files = "includes.h", f"{name}.c", "driver.ml", f"{name}.ml"
    return built(ocaml, folder, [PROGRAMS / "faults" / file for file in files])


def reported(folder, *command):
    """The kinds and functions in Valgrind's log. A faulty program may crash."""
    options = [*NO_CACHES, "-q", "--gccost-out-file=/dev/null"]
    done = valgrind(BUILDS[0], folder, [*options, *command])
    assert "valgrind: " not in done.stderr
    return set(re.findall(r"^==\d+== ([a-z-]+)(?: \(warning\))?: (\w+) ", done.stderr, re.M)), done


def _fault_setups():
    """By default the programs take turns among the oldest and the newest OCaml."""
    for (index, name), ocaml in product(enumerate(KIND_OF), SUPPORTED):
        is_usual = ocaml == ENDS[index % len(ENDS)]
        yield pytest.param(name, ocaml, marks=() if is_usual else pytest.mark.long)


@pytest.mark.parametrize(("name", "ocaml"), list(_fault_setups()), ids=str)
def test_a_fault_is_found_in_five_calls(tmp_path, name, ocaml):
    program = fault_program(name, ocaml, tmp_path)
    found, _ = reported(tmp_path, program, "bad")
    assert KIND_OF[name] in {kind for kind, _ in found}
    assert all("bad" in function for _, function in found)
    found, done = reported(tmp_path, program, "good")
    assert (found, done.stdout) == (set(), "wrong=0\n")


@pytest.mark.long
@pytest.mark.parametrize(("name", "ocaml"), list(product(KIND_OF, ENDS)), ids=str)
def test_the_mended_stub_is_not_flagged_in_many_calls(tmp_path, name, ocaml):
    found, done = reported(tmp_path, fault_program(name, ocaml, tmp_path), "good", "many")
    assert (found, done.stdout) == (set(), "wrong=0\n")


def pitfalls(ocaml, folder, cc="gcc -O2", mode="native"):
    return built(ocaml, folder, sorted((PROGRAMS / "ocaml/pitfalls").iterdir()), cc, mode)


def _pitfall_setups():
    """By default each C compiler meets each OCaml once, and the modes take turns."""
    compilers = "gcc -O0", "gcc -O2", "clang -O2", "clang -O0"
    for ocaml, cc, mode in product(SUPPORTED, compilers, ("native", "bytecode")):
        turn = (ocaml.is_5 + compilers.index(cc) + (mode == "native")) % 2
        yield pytest.param(
            ocaml, cc, mode, marks=() if ocaml in ENDS and turn else pytest.mark.long
        )


@pytest.mark.parametrize(("ocaml", "cc", "mode"), list(_pitfall_setups()), ids=str)
def test_only_the_guilty_are_flagged(tmp_path, ocaml, cc, mode):
    program = pitfalls(ocaml, tmp_path, cc, mode)
    found, done = reported(tmp_path, program, "innocent", "40")
    assert (found, done.returncode) == (set(), 0), done.stderr
    found, done = reported(tmp_path, program, "guilty", "1")
    expected = {(kind, name) for name, kind in GUILTY.items()} | {("stale-value", "stale_but_old")}
    assert (found, done.returncode) == (expected, 0), done.stderr


@main_build_ocamls
def test_roots_that_dangle_at_one_address_are_each_reported(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/dangling_twins", tmp_path)], NO_CACHES)
    calls = {("dangling-roots", "length"): 3, ("dangling-roots", "first_byte"): 5}
    assert result.findings("error") == calls


@main_build_ocamls
def test_what_registered_operations_point_to_is_no_leak(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/made_operations", tmp_path)], NO_CACHES)
    assert set(result.findings("error")) == {("leak", "lose_name")}


@main_build_ocamls
@pytest.mark.parametrize("bytecode", [False, True], ids=["native", "bytecode"])
def test_a_block_leaks_only_once_the_runtime_has_lost_it(build, ocaml, tmp_path, bytecode):
    program = ocaml.compile("ocaml/given_blocks", tmp_path, bytecode=bytecode)
    # With the buffer, the tool again and again drops the pointers that the runtime has not kept.
    result = profile(build, tmp_path, [program, 200_000], NO_CACHES)
    assert result.done.returncode == 0, result.done.stderr
    lost = "with_value", "after_finaliser", "code", "table", "name", "written"
    assert result.findings("error") == {("leak", f"lose_{way}"): 3 for way in lost}


def line_marked(mark):
    lines = (PROGRAMS / "ocaml/pitfalls/guilty.c").read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


@main_build_ocamls
def test_the_report_has_both_places_and_the_coverage(build, ocaml, tmp_path):
    command = [pitfalls(ocaml, tmp_path, "gcc -O0"), "guilty", "1"]
    result = profile(build, tmp_path, command, NO_CACHES)
    assert set(result.findings("error")) == {(kind, name) for name, kind in GUILTY.items()}
    assert set(result.findings("warning")) == {("stale-value", "stale_but_old")}
    findings = {finding["function"]: finding for finding in result.json["findings"]}
    moved = f"pair_of (guilty.c:{line_marked('could move')})"
    assert moved in findings["stale_in_helper"]["message"]
    assert re.search(rf"could have moved in the call\n.*\n.*{re.escape(moved)}", result.done.stderr)
    kept = findings["keeps_in_custom_block"]
    assert kept["line"] == line_marked("kept")
    assert f"opens_box (guilty.c:{line_marked('used')})" in kept["message"]

    source = (PROGRAMS / "ocaml/pitfalls/main.ml").read_text()
    declared = set(re.findall(r'"(\w+)"$', source[: source.index("let innocent")], re.M))
    ran = {stub["function"] for stub in result.json["stubs"]} & declared
    coverage = result.json["coverage"]
    assert (coverage["stubs"], coverage["ran"]) == (len(declared), len(ran))
    assert {stub["function"] for stub in coverage["not_run"]} == declared - ran
    text = " ".join(output_of([build.gccost, "annotate", "--top=all", result.path]).split())
    assert f"{len(ran)} of the program's {len(declared)} stubs ran." in text
    assert "never_called" in text

    log = valgrind(build, tmp_path, ["--gen-suppressions=all", *NO_CACHES, *command]).stderr
    (tmp_path / "all.supp").write_text("".join(re.findall(r"^\{.*?^\}\n", log, re.M | re.S)))
    quiet = profile(build, tmp_path, command, [*NO_CACHES, "--suppressions=all.supp"])
    assert quiet.findings("error", "warning") == {}


@main_build_ocamls
def test_the_audit_changes_no_count(build, ocaml, tmp_path):
    command = [fault_program("local_unregistered", ocaml, tmp_path), "bad"]
    on, off = (profile(build, tmp_path, command, [f"--ffi-audit={w}"]) for w in ("yes", "no"))
    assert on.findings("error") and on.done.stdout == off.done.stdout
    assert on.json["total"] == off.json["total"]


def test_one_command_audits_a_dune_project(tmp_path):
    def audit(way="bad", force=("--force",)):
        rules = (f"(rule (alias runtest) (action {action}))" for action in actions(way))
        (tmp_path / "dune").write_text(executable + "\n".join(rules))
        command = [BUILDS[0].gccost, "audit", "--", "dune", "runtest", "--root=.", *force]
        done = execute(command, tmp_path)
        return done.returncode, " ".join(done.stderr.split())

    def actions(way):
        return f"(run ./main.exe {way})", f'(system "./%{{dep:main.exe}} {way} && true")'

    executable = "(executable (name main) (flags -w -a) (foreign_stubs (language c) (names stubs)))"
    (tmp_path / "dune-project").write_text("(lang dune 2.0)")
    copies = {"arg_unregistered.c": "stubs.c", "arg_unregistered.ml": "main.ml"}
    for name in *copies, "driver.ml", "includes.h":
        shutil.copy(PROGRAMS / "faults" / name, tmp_path / copies.get(name, name))

    status, text = audit()
    assert status == 1, text
    assert "Audited 2 processes: 1 error, 0 warnings." in text
    assert text.count("stale-value: stub_bad") == text.count("[stale-value]") == 1
    assert "1 of the program's 2 stubs ran. Not run, and so not checked: stub_good." in text
    status, text = audit(force=())
    assert (status, "no C stub ran" in text) == (2, True)
    status, text = audit(way="good")
    assert (status, "0 errors" in text) == (0, True)
    assert not list(tmp_path.glob("callgrind.out*"))


@pytest.mark.parametrize(
    ("way", "status", "words"),
    [
        ("killed", 1, "Processes that were killed, or still run, had 1 error."),
        ("exec", 1, "Audited 2 processes: 1 error"),
        ("idle", 2, "0 of the program's 2 stubs ran."),
    ],
)
def test_an_audit_never_passes_for_want_of_a_profile(tmp_path, way, status, words):
    files = "includes.h", "arg_unregistered.c", "in_a_fork.ml"
    program = built(OCAMLS[0], tmp_path, [PROGRAMS / "faults" / file for file in files])
    done = execute([BUILDS[0].gccost, "audit", "--", program, way], tmp_path)
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr


def test_the_audited_program_sees_no_log_file(tmp_path):
    """The shell lists its descriptors, then a fork's, then those of a program with one closed."""
    listing = "for n in 1 3 4 5; do [ -e /proc/self/fd/$n ] && echo $n >&2; done; echo - >&2"
    command = ["sh", "-c", f"{listing}; ({listing}); sh -c '{listing}' >&-; exit 7"]
    native = execute(command, tmp_path)
    audited = execute([BUILDS[0].gccost, "audit", "--", *command], tmp_path)
    assert (audited.returncode, audited.stderr) == (7, native.stderr)
    assert native.stderr.split() == ["1", "-", "1", "-", "-"]
