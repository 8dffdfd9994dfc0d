# SPDX-License-Identifier: GPL-2.0-or-later
"""Pointers that are held in odd places are no error, and leak once those places let go of them."""

import re

import pytest
from harness import NO_CACHES, execute, main_build_ocamls, profile

IN_OCAML = ["bytes", "chars", "ints"]
IN_MEMORY = [
    "packed",
    "top_bits",
    "sbrk",
    "remapped",
    "split",
    "fixed",
    "bare_call",
    "file",
    "shared",
]
IN_KERNEL = ["epoll", "timer", "key", "aio"]


def figures(result, *keys):
    return {s["function"]: tuple(s[key] for key in keys) for s in result.json["stubs"]}


@main_build_ocamls
@pytest.mark.parametrize("bytecode", [False, pytest.param(True, marks=pytest.mark.long)])
def test_each_place_that_holds_a_pointer(build, ocaml, tmp_path, bytecode):
    program = ocaml.compile("ocaml/hidden_pointers", tmp_path, bytecode=bytecode)
    # A container may forbid io_uring.
    has_rings = execute([program, "ring"], tmp_path).returncode == 0
    places = IN_MEMORY + IN_KERNEL + ["ring"] * has_rings
    result = profile(build, tmp_path, [program, *places], NO_CACHES)
    assert result.done.returncode == 0
    assert result.findings("error") == {("leak", f"for_{place}"): 3 for place in IN_OCAML + places}


@main_build_ocamls
def test_only_the_naked_one_of_several_bare_results(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/untagged", tmp_path)], NO_CACHES)
    assert result.findings("error", "warning") == {("naked-pointer", "bare"): 5}
    assert figures(result, "live", "freed")["lone"] == (5, 5)


@main_build_ocamls
def test_mappings_that_are_cut_and_objects_that_grow(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [ocaml.compile("ocaml/cut_mappings", tmp_path)], NO_CACHES)
    pages = {"map_aligned": 4, "map_consumed": 5, "map_holed": 7, "map_reserved": 7}
    leaks = re.findall(r"leak: (\w+) leaks \d+ C blocks of ([\d,]+) bytes", result.done.stderr)
    assert dict(leaks) == {stub: f"{6 * count * 4096:,}" for stub, count in pages.items()}
    assert all(figures(result, "live", "leaked")[stub] == (4, 6) for stub in pages)
    assert figures(result, "owned_bytes")["open_connection"] == (10 * 30016,)


@main_build_ocamls
def test_a_buffer_that_mremap_grows(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/mremap_buffer", tmp_path)
    for variant, fates in ("good", (200, 0)), ("bad", (0, 200)):
        result = profile(build, tmp_path, [program, variant], NO_CACHES)
        stub = figures(result, "freed", "leaked", "owned_bytes")["area_create"]
        assert stub == (*fates, 200 * 65536)


@pytest.mark.long
@main_build_ocamls
@pytest.mark.parametrize(
    ("case", "variant", "errors"),
    [
        ("untagged_pointer", "good", {}),
        ("sbrk_table", "good", {}),
        ("epoll_roots", "good", {}),
        ("bigarray_of_pointers", "good", {}),
        ("bigarray_of_pointers", "bad", {("leak", "open_handle"): 100}),
    ],
)
def test_a_binding_that_hides_its_pointers(build, ocaml, tmp_path, case, variant, errors):
    program = ocaml.compile(f"ocaml/{case}", tmp_path)
    result = profile(build, tmp_path, [program, variant], NO_CACHES)
    assert result.json["stubs"][0]["leaked"] is not None
    assert result.findings("error", "warning") == errors
