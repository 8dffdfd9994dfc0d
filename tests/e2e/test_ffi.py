# SPDX-License-Identifier: GPL-2.0-or-later
"""What stubs hand to OCaml, against the sizes and counts planted in them."""

import re
import shutil

import pytest
from harness import NO_CACHES, each_ocaml, profile
from toolchains import BUILDS, OCAMLS, PROGRAMS, output_of

FIELDS = "calls", "objects", "freed", "declared_bytes", "owned_bytes"
FATES = "live", "awaiting_gc", "freed", "leaked"


def stubs_in(result, fields=FIELDS):
    return {stub["function"]: tuple(stub[key] for key in fields) for stub in result.json["stubs"]}


@each_ocaml
@pytest.mark.parametrize("mode", ["native", "bytecode"])
def test_each_way_to_hand_over_memory(build, ocaml, tmp_path, mode):
    program = ocaml.compile("ocaml/stubs", tmp_path, bytecode=mode == "bytecode")
    result = profile(build, tmp_path, [program], ["--cache-sim=no"])
    assert stubs_in(result) == {
        "caml_named_like_the_runtime": (12, 12, 10, 12 * 100, 12 * 200),
        "make_nested": (10, 10, 10, 0, 10 * 1016),
        "fill_after_collection": (10, 10, 10, 10 * 300, 10 * 300),
        "make_with_alloc_final": (10, 10, 10, None, 10 * 4000),
        "grow_block": (10, 0, 0, 0, 0),
        "make_list": (1, 3000, 3000, 3000 * 4000, 3000 * 24),
        "deliver_by_callback": (1, 10, 10, 10 * 50, 10 * 50),
        # OCaml 4 does not declare the size of data that the caller supplies.
        "make_aligned_bigarray": (10, 10, 10, 10 * 640 if ocaml.is_5 else 0, 10 * 640),
        "make_nativeint": (10, 10, 10, 0, 10 * 72),
        "rebox_nativeint": (10, 0, 0, 0, 0),
        "free_nativeint": (10, 0, 0, 0, 0),
        "use_scratch_memory": (10, 0, 0, 0, 0),
        f"seven_{mode}": (10, 0, 0, 0, 0),
        "caml_ba_create": (10, 10, 10, 10 * 5000, 10 * 5000),
    }
    assert "3,082 C objects handed over" in result.done.stderr
    assert "3,080 freed" in result.done.stderr


@each_ocaml
@pytest.mark.parametrize(
    ("case", "variant", "stub", "objects", "declared", "owned"),
    [
        ("no_finaliser", "bad", "parser_create_no_finaliser", 20010, 1024, 1024),
        ("no_finaliser", "good", "parser_create_with_finaliser", 20010, 1024, 1024),
        ("nativeint_pointer", "bad", "cursor_new_nativeint_never_freed", 20000, 0, 512),
        ("nativeint_pointer", "good", "cursor_new_nativeint_freed_by_hand", 20000, 0, 512),
    ],
)
def test_frees_match_the_programs_own_count(
    build, ocaml, tmp_path, case, variant, stub, objects, declared, owned
):
    result = profile(build, tmp_path, [ocaml.compile(f"cases/{case}", tmp_path), variant])
    freed = objects - int(re.search(r"outstanding=(\d+)", result.done.stdout)[1])
    assert stubs_in(result)[stub] == (objects, objects, freed, objects * declared, objects * owned)


@each_ocaml
def test_stubs_in_a_shared_library_under_ocamlrun(build, ocaml, tmp_path):
    ocaml.compile("ocaml/c_calls", tmp_path)
    for command in (
        "ocamlc -c -ccopt -fPIC stubs.c",
        "gcc -shared stubs.o -o dllcounter.so",
        "ocamlc -I . main.ml -dllib -lcounter -o main.byte",
    ):
        output_of(command.split(), cwd=tmp_path, env=ocaml.environment)
    result = profile(build, tmp_path, [ocaml.ocamlrun, "-I", ".", "main.byte", 100])
    stubs = stubs_in(result)
    assert set(stubs) == {"counter_create", "counter_add", "counter_describe", "text_checksum"}
    assert stubs["counter_create"][:2] == (100, 100)
    assert stubs["counter_add"][0] == 800
    assert result.role("foreign") >= result.inclusive("counter_add")


@each_ocaml
def test_a_crash_in_a_finaliser_still_leaves_a_profile(build, ocaml, tmp_path):
    program = ocaml.compile("cases/double_free", tmp_path)
    result = profile(build, tmp_path, [program, "bad", "really"])
    assert result.done.returncode < 0
    assert stubs_in(result)["conn_open"][:3] == (1000, 1000, 1000)
    assert result.findings() == {("double-free", "conn_close_keeps_pointer"): 1}


@each_ocaml
@pytest.mark.parametrize("mode", ["native", "bytecode"])
def test_each_objects_fate(build, ocaml, tmp_path, mode):
    program = ocaml.compile("ocaml/fates", tmp_path, bytecode=mode == "bytecode")
    result = profile(build, tmp_path, [program], NO_CACHES)
    fates = {name: counts for name, counts in stubs_in(result, FATES).items() if any(counts)}
    assert fates.pop("make_mapped") == (3, 5, 20, 0)
    assert fates.pop("make_in_cycle") == (3, 0, 0, 25)
    finalised = "make_nested make_grown make_with_root make_finalised_in_ocaml caml_ba_create"
    half_freed = "make_half_freed", "make_grown_half_freed", "make_with_prefix"
    unboxed = "make_unboxed" if mode == "native" else "make_unboxed_bytecode"
    never_freed = "make_abstract", "make_tagged", "make_outside_bigarray", unboxed
    assert fates == (
        dict.fromkeys(finalised.split(), (3, 5, 20, 0))
        | dict.fromkeys(half_freed, (3, 5, 0, 20))
        | dict.fromkeys(never_freed, (3, 0, 0, 25))
        | dict.fromkeys(["make_listed", "make_linked"], (28, 0, 0, 0))
    )
    leaks = dict.fromkeys(half_freed, 20) | dict.fromkeys(never_freed, 25)
    assert result.findings() == {("leak", name): count for name, count in leaks.items()} | {
        ("root-leak", "make_in_cycle"): 25
    }
    owned = stubs_in(result, ["owned_bytes"])
    assert (owned["make_grown"], owned["make_mapped"]) == ((28 * 3016,), (28 * 8192,))


@each_ocaml
@pytest.mark.parametrize("ending", ["corrupt", "crash"])
def test_a_broken_guest_still_leaves_a_profile(build, ocaml, tmp_path, ending):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/fates", tmp_path), ending], NO_CACHES)
    assert (result.done.returncode < 0) == (ending == "crash")
    live, awaiting, *rest = stubs_in(result, FATES)["make_half_freed"]
    assert (live + awaiting, *rest) == (8, 0, 20)


@each_ocaml
def test_a_thread_that_frees_and_ends_is_no_double_free(build, ocaml, tmp_path):
    libraries, flags = ["unix", "threads"], ["-g", "-w", "-a"]
    program = ocaml.compile("ocaml/thread_frees.ml", tmp_path, libraries=libraries, flags=flags)
    result = profile(build, tmp_path, [program], NO_CACHES)
    assert stubs_in(result, ["freed"])["caml_ba_create"] == (10,)
    assert result.findings("error") == {}


@each_ocaml
@pytest.mark.parametrize("stub", ["close_keeps_pointer", "grow_keeps_pointer"])
def test_a_double_free_names_the_first_to_free(build, ocaml, tmp_path, stub):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/frees", tmp_path), stub], NO_CACHES)
    assert result.findings("error") == {("double-free", stub): 1}


@pytest.mark.parametrize("allocator", ["glibc", "static", "preloaded"])
def test_cxx_objects_under_each_allocator(tmp_path, allocator):
    shutil.copytree(PROGRAMS / "ocaml/cxx", tmp_path, dirs_exist_ok=True)
    headers = output_of(["ocamlopt", "-where"]).strip()
    output_of(["g++", "-g", "-O1", "-std=c++17", "-I", headers, "-c", "stubs.cpp"], cwd=tmp_path)
    link = "ocamlopt -g stubs.o main.ml -cclib -lstdc++ -o prog"
    output_of((link + " -ccopt -static" * (allocator == "static")).split(), cwd=tmp_path)
    variables = {"LD_PRELOAD": "libjemalloc.so.2"} if allocator == "preloaded" else {}
    result = profile(BUILDS[0], tmp_path, ["./prog"], NO_CACHES, variables=variables)
    if variables:
        assert "jemalloc" in " ".join(str(f["object"]) for f in result.json["functions"])
    assert stubs_in(result, [*FATES, "owned_bytes"]) == {
        "table_deleted": (2, 0, 50, 0, 52 * (64 + 200 + 800 + 300)),
        "table_without_destructor": (2, 0, 0, 50, 52 * (64 + 200 + 800 + 300)),
    }
    assert result.findings() == {("leak", "table_without_destructor"): 3 * 50}


@pytest.fixture(scope="module")
def bindings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bindings")
    shutil.copy(PROGRAMS / "ocaml/bindings/main.ml", folder)
    listed = output_of(["ocamlfind", "list"])
    pcre = "pcre" if re.search(r"^pcre ", listed, re.M) else "pcre2"
    (folder / "regex.ml").write_text(f"include {pcre.title()}")
    packages = f"zip,ctypes,{pcre},zarith,sqlite3"
    command = f"ocamlfind ocamlopt -g -package {packages} -linkpkg regex.ml main.ml -o prog"
    output_of(command.split(), cwd=folder, env=OCAMLS[0].environment)
    return folder / "prog"


@pytest.mark.parametrize("use", ["zlib-ended", "pcre", "zarith", "sqlite"])
def test_proper_use_of_debians_bindings_breaks_no_rule(bindings, tmp_path, use):
    result = profile(BUILDS[0], tmp_path, [bindings, use], NO_CACHES)
    assert result.done.returncode == 0
    assert sum(stub["calls"] for stub in result.json["stubs"]) >= 400
    # A true fault: its helper has copies of two values, and stores them after caml_alloc_small.
    known = {("stale-value", "caml_sqlite3_create_function")}
    assert set(result.findings("error", "warning")) <= known


def test_ctypes_hides_its_buffers(bindings, tmp_path):
    result = profile(BUILDS[0], tmp_path, [bindings, "ctypes"], NO_CACHES)
    assert result.findings() == {("size-hidden", "ctypes_allocate"): 2000}
    assert stubs_in(result, ["live", "owned_bytes"])["ctypes_allocate"] == (100, 2000 * 65536)


def test_zlib_streams_that_are_never_ended(bindings, tmp_path):
    result = profile(BUILDS[0], tmp_path, [bindings, "zlib"], NO_CACHES)
    assert {function for _, function in result.findings()} == {"camlzip_deflateInit"}
    live, owned = stubs_in(result, ["live", "owned_bytes"])["camlzip_deflateInit"]
    assert live == 100
    assert owned > 2000 * 256 * 1024  # as zconf.h gives it
