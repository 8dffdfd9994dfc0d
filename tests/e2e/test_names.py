# SPDX-License-Identifier: GPL-2.0-or-later
"""Findings, errors and sites name the stub or the user's line where the fault was planted."""

import re
import shutil

import pytest
from harness import NO_CACHES, main_build_ocamls, profile
from toolchains import BUILDS, OCAMLS, PROGRAMS, output_of

each_level = pytest.mark.parametrize("level", ["-O2", pytest.param("-O0", marks=pytest.mark.long)])


def compiled(ocaml, case, folder, *c_flags, **options):
    flags = ["-g", *(word for flag in ("-g", *c_flags) for word in ("-ccopt", flag))]
    return ocaml.compile(f"names/{case}", folder, flags=flags, **options)


def line_of(text, file):
    lines = (PROGRAMS / "names" / file).read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if text in line)
    return number


def logged(result):
    return re.findall(r"^==\d+== ([a-z-]+): (\w+) ", result.done.stderr, re.M)


@main_build_ocamls
@each_level
def test_a_shared_helper_is_not_the_site(build, ocaml, tmp_path, level):
    program = compiled(ocaml, "shared_helper", tmp_path, level)
    result = profile(build, tmp_path, [program, "bad"], NO_CACHES)
    (finding,) = result.json["findings"]
    assert (finding["kind"], finding["function"]) == ("size-overstated", "image_thumbnail")
    assert (finding["count"], finding["line"]) == (2000, line_of("FAULT", "shared_helper/stubs.c"))
    words = {site["function"]: site["allocated_words"] for site in result.json["sites"]}
    assert (words["image_thumbnail"], words.get("wrap")) == (3 * 2000, None)


@main_build_ocamls
@pytest.mark.parametrize(("way", "stub"), [("greedy", "make_sized"), ("huge", "make_huge")])
def test_the_costly_caller_is_named_and_not_the_frequent(build, ocaml, tmp_path, way, stub):
    result = profile(build, tmp_path, [compiled(ocaml, "helpers", tmp_path), way], NO_CACHES)
    (finding,) = result.json["findings"]
    assert (finding["kind"], finding["function"]) == ("size-overstated", stub)
    assert finding["caller"]["function"] == f"Main.{way}"


def test_a_helpers_stores_are_its_stubs(tmp_path):
    program = compiled(OCAMLS[0], "helpers", tmp_path)
    (finding,) = profile(BUILDS[0], tmp_path, [program, "stores"], NO_CACHES).json["findings"]
    assert (finding["kind"], finding["function"]) == ("write-barrier", "fill_with_ones")
    assert "assign to Field" in finding["advice"]


@main_build_ocamls
@each_level
def test_one_fault_is_one_error_in_its_stub(build, ocaml, tmp_path, level):
    command = [compiled(ocaml, "helpers", tmp_path, level), "errors"]
    result = profile(build, tmp_path, command, [*NO_CACHES, "--gen-suppressions=all"])
    planted = {
        ("unlocked-access", "sum_shallow"): 8,
        ("unlocked-access", "sum_deep"): 2,
        ("leak", "make_by_hand"): 5,
        ("leak", "make_leaky"): 7,
    }
    assert result.findings("error") == planted
    assert sorted(logged(result)) == sorted(planted)
    callers = {finding["function"]: finding["caller"] for finding in result.json["findings"]}
    assert (callers["make_by_hand"]["function"], callers["make_leaky"]) == ("Main.careless", None)

    blocks = re.findall(r"^\{.*?^\}\n", result.done.stderr, re.M | re.S)
    (tmp_path / "all.supp").write_text("".join(blocks))
    quiet = profile(build, tmp_path, command, [*NO_CACHES, "--suppressions=all.supp"])
    assert (quiet.findings("error"), logged(quiet)) == ({}, [])

    (tmp_path / "one.supp").write_text("{\nknown\ngccost:leak\n...\nfun:*one_user*\n}\n")
    rest = profile(build, tmp_path, command, [*NO_CACHES, "--suppressions=one.supp"])
    assert rest.findings("error")["leak", "make_leaky"] == 3


@pytest.mark.parametrize(("zlib", "bytecode"), [("-lz", False), ("-l:libz.a", True)])
def test_the_inside_of_a_library_is_in_the_stack_only(tmp_path, zlib, bytecode):
    flags = ["-g", "-ccopt", "-g -Wl,--no-as-needed,-u,adler32", "-cclib", zlib]
    program = OCAMLS[0].compile("names/unlocked_blame", tmp_path, flags=flags, bytecode=bytecode)
    result = profile(BUILDS[0], tmp_path, [program, "bad"], NO_CACHES)
    (finding,) = result.json["findings"]
    assert finding["function"] == "sum_unlocked"
    assert finding["line"] == line_of("FAULT", "unlocked_blame/stubs.c")
    assert logged(result) == [("unlocked-access", "sum_unlocked")]
    assert re.search(r"at 0x\w+: adler32.*\n(.*\n)?.*by 0x\w+: sum_unlocked", result.done.stderr)


@main_build_ocamls
def test_a_stub_behind_the_library_has_its_most_frequent_caller(build, ocaml, tmp_path):
    result = profile(build, tmp_path, [compiled(ocaml, "stub_first_caller", tmp_path)], NO_CACHES)
    (stub,) = result.json["stubs"]
    assert (stub["calls"], stub["caller"]["function"]) == (50_001, "Main.per_request")


@main_build_ocamls
@pytest.mark.parametrize(
    "path", ["src/main.ml", pytest.param("./src/../src/main.ml", marks=pytest.mark.long)]
)
def test_an_inlined_library_function_is_not_the_site(build, ocaml, tmp_path, path):
    source = "inlined_library_site/main.ml"
    (tmp_path / "src").mkdir()
    shutil.copy(PROGRAMS / "names" / source, tmp_path / "src")
    output_of(["ocamlopt", "-g", path, "-o", "prog"], cwd=tmp_path, env=ocaml.environment)
    result = profile(build, tmp_path, [tmp_path / "prog"], NO_CACHES)
    sites = [site for site in result.json["sites"] if site["function"].startswith("Main.")]
    functions = [f for name, f in result.functions.items() if name.startswith("Main.")]
    assert {each["file"] for each in sites + functions} == {str(tmp_path / "src/main.ml")}
    words = {(site["function"], site["line"]): site["allocated_words"] for site in sites}
    assert words["Main.render", 7] == 30_000 * (160 // 8 + 2)
    assert words["Main.evens", line_of("List.rev !r", source)] == 30_000 * 10 * 3
    assert words["Main.backwards", line_of("List.rev l", source)] == 1000 * 3
    assert words["Main.either", line_of("    Buffer.contents b", source)] == 1000 * 2


@main_build_ocamls
def test_dependent_memory_causes_cycles_and_is_a_declaration(build, ocaml, tmp_path):
    program = compiled(ocaml, "dependent_memory", tmp_path)
    plain, dependent, hurried = (
        profile(build, tmp_path, [program, way], NO_CACHES) for way in ("plain", "bad", "hurried")
    )
    assert ("size-hidden", "tile_plain") in plain.findings()

    (stub,) = (stub for stub in dependent.json["stubs"] if stub["objects"])
    assert stub["declared_bytes"] == stub["dependent_bytes"] == stub["owned_bytes"] == 2000 << 18
    assert stub["causes"]["pressure"] > 0.9 * (dependent.json["gc"]["Ir"] - plain.json["gc"]["Ir"])
    assert {finding["kind"] for finding in dependent.json["findings"]} <= {"custom-churn"}

    named = [(f["kind"], f["function"], f["count"]) for f in hurried.json["findings"]]
    assert named == [("size-overstated", "tile_hurried", 2000)]


def test_a_file_has_one_path_where_another_folder_inlines_it(tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "package/pairs.ml").write_text(
        "let[@inline always] twice x = (x, x)\nlet[@inline never] thrice x = (x, x, x)\n"
    )
    (tmp_path / "main.ml").write_text(
        "let () = for i = 1 to 100 do ignore (Sys.opaque_identity Pairs.(twice i, thrice i)) done"
    )
    output_of(["ocamlopt", "-g", "-c", "pairs.ml"], cwd=tmp_path / "package")
    output_of(
        ["ocamlopt", "-g", "-I", "package", "pairs.cmx", "main.ml", "-o", "prog"], cwd=tmp_path
    )
    sites = profile(BUILDS[0], tmp_path, [tmp_path / "prog"], NO_CACHES).json["sites"]
    files = {site["function"]: site["file"] for site in sites}
    assert files["Pairs.twice"] == files["Pairs.thrice"] == str(tmp_path / "package/pairs.ml")
