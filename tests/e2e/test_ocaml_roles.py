# SPDX-License-Identifier: GPL-2.0-or-later
"""OCaml's roles and collection counts, against the runtime's counters and against Callgrind."""

import re
import shutil

import pytest
from harness import (
    CACHES,
    NO_CACHES,
    PRINT_COUNTERS,
    Profile,
    callgrind,
    callgrind_annotate,
    each_build,
    each_ocaml,
    each_ocaml_4,
    each_ocaml_5,
    each_ocaml_ever,
    execute,
    main_build_ocamls,
    profile,
    runtime_counters,
    valgrind,
)
from toolchains import ARCH, PROGRAMS, output_of, system_file

CASES = sorted(path.name for path in (PROGRAMS / "cases").iterdir() if path.is_dir())

each_mode = pytest.mark.parametrize("mode", ["native", "bytecode"])


def command_for(ocaml, source, folder, mode, monkeypatch):
    program = ocaml.compile(source, folder, bytecode=mode == "bytecode")
    # conda-forge's older interpreters crash unless they are told where their library is.
    monkeypatch.setenv("OCAMLLIB", output_of(["ocamlc", "-where"], env=ocaml.environment).strip())
    return [ocaml.ocamlrun, program] if mode == "bytecode" else [program]


def counts_by_the_runtime(done):
    counters = runtime_counters(done.stderr)
    printed = re.search(r"compactions=(\d+)", done.stdout)  # OCaml 5 has no counter at exit
    return {
        "minor": counters["minor_collections"],
        "major": counters["major_collections"],
        "compactions": counters.get("compactions", int(printed[1]) if printed else 0),
    }


@main_build_ocamls
@pytest.mark.parametrize("case", CASES)
def test_cases_run_unchanged_and_collections_are_exact(build, ocaml, tmp_path, case):
    program = ocaml.compile(f"cases/{case}", tmp_path)
    for variant in "bad", "good":
        result = profile(build, tmp_path, [program, variant], NO_CACHES, variables=PRINT_COUNTERS)
        assert result.json["collections"] == counts_by_the_runtime(result.done)
        result.check_words_against_the_runtime()
        # On arm64 there are more registers to save.
        assert result.role("entry") < (0.05 if ARCH == "arm64" else 0.04) * result.total
        # The collector's own counters vary with addresses, so the peer is Valgrind with no tool.
        peer = valgrind(build, tmp_path, [program, variant], tool="none")
        assert (result.done.stdout, result.done.returncode) == (peer.stdout, 0)


@each_ocaml_ever
@each_mode
def test_every_version_is_recognised_and_counted(build, ocaml, tmp_path, mode, monkeypatch):
    command = command_for(ocaml, "ocaml/phases.ml", tmp_path, mode, monkeypatch)
    result = profile(build, tmp_path, command, NO_CACHES, variables=PRINT_COUNTERS)
    assert result.json["runtime"] == {"name": "ocaml", "version": ocaml.version, "mode": mode}
    assert result.json["collections"] == counts_by_the_runtime(result.done)
    assert (result.json["collections"]["compactions"] > 0) == ocaml.compacts
    roles = "minor", "roots", "mark", "sweep", "compact", "weak", "finalise", "heap", "entry"
    idle = [role for role in (*roles, "barrier", "alloc") if result.role(role) == 0]
    assert idle == ([] if ocaml.compacts else ["compact"])
    # 5.0 to 5.2 pass through their barriers even with one domain.
    assert result.role("wait") <= (10_000 if "5.0" <= ocaml.version < "5.3" else 0)
    assert (result.role("foreign"), result.json["stubs"]) == (0, [])


@each_ocaml_ever
@each_mode
def test_totals_and_gc_share_agree_with_callgrind(build, ocaml, tmp_path, mode, monkeypatch):
    command = command_for(ocaml, "ocaml/maps.ml", tmp_path, mode, monkeypatch)
    # On arm64, Callgrind's time grows with the square of this.
    command.append(8000 if mode != "native" else 6000 if ARCH == "arm64" else 20000)
    result = profile(build, tmp_path, command, CACHES)
    ours, theirs = (
        result.json["total"],
        callgrind(build, tmp_path, ["--cache-sim=yes", *CACHES, *command]),
    )
    assert ours["Ir"] == pytest.approx(theirs["Ir"], rel=0.001)
    assert ours == pytest.approx(theirs, rel=0.02)

    entry = "caml_poll_gc_work" if ocaml.is_5 else "caml_gc_dispatch"
    collector = callgrind(build, tmp_path, [f"--toggle-collect={entry}", *command])["Ir"]
    assert collector > 0.05 * result.total
    assert result.json["gc"]["Ir"] == pytest.approx(collector, abs=0.01 * result.total)


@each_ocaml_4
def test_ocaml_4_phases_agree_with_its_static_functions(build, ocaml, tmp_path):
    """The tool reads caml_gc_phase. Callgrind goes by symbols that stripping would remove."""
    program = ocaml.compile("ocaml/phases.ml", tmp_path)
    result = profile(build, tmp_path, [program], NO_CACHES)
    callgrind(build, tmp_path, [program])
    rows = callgrind_annotate(build, tmp_path / "callgrind.txt", "--inclusive=yes")
    for phase in "mark", "sweep":
        theirs = max(cost for name, cost in rows.items() if name.endswith(f":{phase}_slice"))
        if ARCH == "arm64":  # Callgrind takes each jump for a call there, and passes 100%
            theirs = result.inclusive(f"{phase}_slice")
        nested = result.role("roots") + result.role("finalise")
        assert theirs - nested <= result.role(phase) <= 1.01 * theirs
        assert nested < 0.2 * theirs


@each_ocaml
@pytest.mark.parametrize("source", ["ocaml/phases.ml", "cases/custom_ratio", "ocaml/stubs"])
def test_stripping_changes_no_role(build, ocaml, tmp_path, source):
    program = ocaml.compile(source, tmp_path)
    whole = profile(build, tmp_path, [program, "good"], NO_CACHES).json
    output_of(["strip", program])
    stripped = profile(build, tmp_path, [program, "good"], NO_CACHES).json
    for key in "phases", "parts", "collections", "runtime":
        assert stripped[key] == whole[key]
    for key in "function", "calls", "objects", "live", "freed", "owned_bytes", "inclusive_Ir":
        assert [stub[key] for stub in stripped["stubs"]] == [stub[key] for stub in whole["stubs"]]


@each_ocaml
def test_a_program_with_no_symbols_is_named_and_passes_no_check(build, ocaml, tmp_path):
    flags = ["-ccopt", "-static", "-ccopt", "-s"]
    result = profile(build, tmp_path, [ocaml.compile("ocaml/maps.ml", tmp_path, flags=flags), 1000])
    assert (result.json["runtime"]["name"], result.json["gc"]) == ("ocaml", None)
    check = execute([build.gccost, "check", result.path], tmp_path)
    assert check.returncode == 2
    assert "both static and stripped" in check.stderr


@each_ocaml
def test_the_runtime_can_be_chosen(build, ocaml, tmp_path):
    command = [ocaml.compile("ocaml/maps.ml", tmp_path), 100]
    assert profile(build, tmp_path, command, ["--runtime=none"]).json["gc"] is None
    assert profile(build, tmp_path, command, ["--runtime=ocaml"]).json["runtime"]["name"] == "ocaml"


@each_ocaml
def test_finalisers_and_signal_handlers_are_mutator(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/handlers.ml", tmp_path, libraries=["unix"])
    result = profile(build, tmp_path, [program], NO_CACHES)
    assert result.functions["Handlers.finaliser"]["calls"] == 10
    assert result.functions["Handlers.handler"]["calls"] == 10
    if ocaml.version != "5.2":  # 5.2.0 never runs an alarm
        assert result.functions["Handlers.alarm"]["calls"] > 0
    assert result.functions["Handlers.burn"]["self"]["GcIr"] == 0


@each_ocaml
@each_mode
def test_c_finalisers_are_the_collectors(build, ocaml, tmp_path, mode):
    program = ocaml.compile("cases/no_finaliser", tmp_path, bytecode=mode == "bytecode")
    result = profile(build, tmp_path, [program, "good"], [*NO_CACHES, "--ffi-audit=no"])
    assert result.functions["parser_finalize"]["calls"] == 20000
    assert result.role("finalise") >= result.inclusive("parser_finalize")
    assert result.json["stubs"] is None


@each_ocaml
def test_the_write_barrier_is_caml_modify(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("cases/write_barrier", tmp_path), "bad"])
    assert result.role("barrier") == pytest.approx(result.inclusive("caml_modify"), rel=0.01)
    assert result.role("barrier") > 0.3 * result.total


@each_ocaml_5
def test_every_domain_collects_in_the_right_phase(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/domains.ml", tmp_path)
    result = profile(build, tmp_path, [program], NO_CACHES, variables=PRINT_COUNTERS)
    assert result.done.stdout == str(4 * 6 * 2**16)
    assert result.json["collections"] == counts_by_the_runtime(result.done)
    assert result.functions["Domains.work"]["calls"] == 4
    assert result.role("wait") > 0
    copying = [f for name, f in result.functions.items() if name in ("oldify_one", "oldify_mopup")]
    for function in copying:
        cost = function["self"]
        assert cost["GcMinorIr"] + cost["GcRootsIr"] == cost["Ir"] > 0
    marking = result.functions["mark" if ocaml.version == "5.0" else "do_some_marking"]["self"]
    assert marking["GcMarkIr"] == marking["Ir"]


@each_ocaml
def test_a_forked_child_counts_from_zero(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/forks.ml", tmp_path, libraries=["unix"])
    done = valgrind(build, tmp_path, [program], variables=PRINT_COUNTERS)
    child, parent = map(int, re.findall(r"minor_collections: (\d+)", done.stderr))
    counts = [Profile(build, path).json["collections"] for path in tmp_path.glob("callgrind.out.*")]
    assert sorted(count["minor"] for count in counts) == [child - parent, parent]


@each_build
def test_debians_stripped_menhir(build, tmp_path):
    shutil.copy(PROGRAMS / "arithmetic.mly", tmp_path)
    command = [system_file("/usr/bin/menhir"), "--table", "arithmetic.mly"]
    assert execute(command, tmp_path).returncode == 0
    expected = (tmp_path / "arithmetic.ml").read_text()
    (tmp_path / "arithmetic.ml").unlink()

    result = profile(build, tmp_path, command, variables=PRINT_COUNTERS)
    assert (tmp_path / "arithmetic.ml").read_text() == expected
    assert result.json["collections"] == counts_by_the_runtime(result.done)
    assert "Stdlib.List.map" in result.functions
    share = f"{100 * result.json['gc']['Ir'] / result.total:.1f}%"
    summary = result.done.stderr[result.done.stderr.index("Runtime: OCaml") :]
    assert re.search(rf"GC +{share} +{result.json['gc']['Ir']:,} ", summary)
    assert len(summary.splitlines()) <= 15
