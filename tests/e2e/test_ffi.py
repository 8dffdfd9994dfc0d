# SPDX-License-Identifier: GPL-2.0-or-later
"""What stubs hand to OCaml, against the sizes and counts planted in them."""

import re

import pytest
from harness import each_ocaml, profile
from toolchains import output_of

FIELDS = "calls", "objects", "freed", "declared_bytes", "owned_bytes"


def stubs_in(result):
    return {stub["function"]: tuple(stub[key] for key in FIELDS) for stub in result.json["stubs"]}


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
    assert "3,082 C objects handed over, 3,080 freed" in result.done.stderr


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
