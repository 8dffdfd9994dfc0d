# SPDX-License-Identifier: GPL-2.0-or-later
"""What gccost assumes of each OCaml, and what it says when a program is not as it assumed."""

import json
import re
import shutil

import pytest
from harness import NO_CACHES, each_ocaml, main_build_ocamls, profile
from toolchains import ARCH, BUILDS, OCAMLS, PROGRAMS, ROOT, output_of

SOURCES = ROOT / "gccost/runtimes/ocaml"
SUPPORTED = [ocaml for ocaml in OCAMLS if ocaml.is_fully_supported]
NEWEST = max(SUPPORTED, key=lambda ocaml: ocaml.version)
every_supported = pytest.mark.parametrize("ocaml", SUPPORTED, ids=str)


def names_in(*patterns):
    files = [file for pattern in patterns for file in SOURCES.rglob(pattern)]
    quoted = {name for file in files for name in re.findall(r'"([cC]aml_\w+)"', file.read_text())}
    described = (re.sub("#.*", "", f.read_text()) for f in files if f.suffix == ".runtime")
    return quoted | set(re.findall(r"\bcaml_\w+", "".join(described)))


def symbols_of(file):
    return {
        line.split()[0] for line in output_of(["nm", "-P", "--defined-only", file]).split("\n")[:-1]
    }


def library_of(ocaml):
    return output_of(["ocamlopt", "-where"], env=ocaml.environment).strip()


def run(program, build=BUILDS[0]):
    return profile(build, program.parent, [program], NO_CACHES)


def report_of(result):
    """As the user sees it, on one line."""
    return " ".join(output_of([result.build.gccost, "annotate", result.path]).split())


def rename(program, names):
    options = [f"--redefine-sym={name}=other_{i}" for i, name in enumerate(names)]
    output_of(["objcopy", *options, program])


def add_symbol(program, name):
    output_of(["objcopy", f"--add-symbol={name}=.data:0,global,object", program])


@every_supported
def test_the_row_agrees_with_the_headers(ocaml, tmp_path):
    valgrind = output_of(["pkg-config", "--cflags", "valgrind"]).split()
    platform = [f"-D{name}=1" for name in (f"VGA_{ARCH}", "VGO_linux", f"VGP_{ARCH}_linux")]
    paths = [f"-I{ROOT}/gccost", f"-I{library_of(ocaml)}", *valgrind]
    output_of(["gcc", *platform, *paths, PROGRAMS / "c/ocaml_layout.c"], cwd=tmp_path)
    rows = [line.split() for line in output_of([tmp_path / "a.out", ocaml.version]).splitlines()]
    assert len(rows) > 20
    assert [(name, ours) for name, ours, _ in rows] == [(name, theirs) for name, _, theirs in rows]


def test_every_name_that_is_hooked_is_looked_up_at_start():
    """If this fails, add the name to abi/hooks.c, and to `lacks` in rows without it."""
    libraries = [f"{library_of(o)}/lib{kind}run.a" for o in SUPPORTED for kind in ("asm", "caml")]
    in_runtime = set().union(*map(symbols_of, libraries))
    unlisted = names_in("*.c") - names_in("hooks.c", "rows.c", "api.c", "*.runtime")
    assert sorted(unlisted & in_runtime) == []


def empty_program(ocaml, folder):
    """It has only the files of the runtime that all need, and does not state its version."""
    output_of(["sh", "-c", ": >empty.ml && ocamlopt empty.ml"], cwd=folder, env=ocaml.environment)
    return folder / "a.out"


@every_supported
def test_nothing_is_missing_from_an_empty_program(ocaml, tmp_path):
    report = run(empty_program(ocaml, tmp_path)).json
    assert report["runtime"]["version"] == ocaml.version.replace("5.5", "5.5+")
    assert None not in (report["gc"], report["sites"], report["stubs"])


@main_build_ocamls
def test_what_the_linker_dropped_is_not_missed(build, ocaml, tmp_path):
    flags = "-g", "-ccopt", "-static -Wl,--gc-sections,--no-export-dynamic"
    report = run(ocaml.compile("ocaml/window.ml", tmp_path, flags=flags)).json
    words = {site["function"]: site["allocated_words"] for site in report["sites"]}
    assert words["Window.make"] == 4_800_012


def check_and_copy_what_may_vary(before, after):
    """Resident pages are the kernel's choice. C memory ranks the holders, and brings on walks."""
    old, new = before["memory"], after["memory"]
    assert new["peak_resident_bytes"] == pytest.approx(old["peak_resident_bytes"], rel=0.15)
    new |= {key: old[key] for key in ("peak_resident_bytes", "resident")}
    new["end"]["resident_bytes"] = old["end"]["resident_bytes"]
    if new["peak_c_bytes"] is None and after["heap"]:
        assert after["heap"][-1] == before["heap"][-1]
        assert {holder["retained_c_bytes"] for holder in after["holders"]} == {None}
        after |= dict.fromkeys(("heap", "holders", "holders_at_end"))


def check_unchanged_or_unknown(ocaml, folder, names):
    program = ocaml.compile("ocaml/fates", folder)
    output_of(["strip", "--strip-debug", program])
    original = shutil.copy(program, folder / "original")
    before = run(program).json
    assert before["sites"] and before["stubs"] and before["findings"]
    figures = before.keys() - {"functions", "findings", "notes", "unchecked", "kernel"}
    before["verdict"].pop("text")
    wrong = {}
    for name in sorted(names & symbols_of(original)):
        shutil.copy(original, program)
        rename(program, [name])
        result = run(program)
        after = json.loads(json.dumps(result.json).replace("other_0", name))
        after["verdict"].pop("text")
        check_and_copy_what_may_vary(before, after)
        changed = [key for key in figures if not is_same_or_unknown(before[key], after[key])]
        changed += [f["kind"] for f in result.json["findings"] or () if not is_among(f, before)]
        has_lost = any(before[key] != after[key] for key in figures - {"runtime"})
        if changed or (has_lost and name not in report_of(result)):
            wrong[name] = changed or "not named"
    assert wrong == {}


def is_among(finding, report):
    keys = "kind", "function", "count"
    return any(all(other[key] == finding[key] for key in keys) for other in report["findings"])


def is_same_or_unknown(before, after):
    if isinstance(before, dict) and isinstance(after, dict):
        return all(is_same_or_unknown(before.get(key), after[key]) for key in after)
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return all(map(is_same_or_unknown, before, after))
    return after is None or after == before


@main_build_ocamls
def test_a_renamed_symbol_changes_no_figure(build, ocaml, tmp_path):
    """A phase, a part, what recognises the runtime, its version, and one for each analysis."""
    sample = "caml_adjust_gc_speed caml_data_segments caml_int64_ops caml_modify caml_program "
    if ocaml.is_5:
        sample += "caml_final_update_last_minor caml_sweep caml_minor_collections_count"
    else:
        sample += "caml_final_update_minor_roots caml_gc_phase caml_do_exit"
    check_unchanged_or_unknown(ocaml, tmp_path, set(sample.split()))


@pytest.mark.long
@main_build_ocamls
def test_no_renamed_symbol_changes_a_figure(build, ocaml, tmp_path):
    check_unchanged_or_unknown(ocaml, tmp_path, names_in("*.c", "*.runtime"))


@main_build_ocamls
def test_unknown_frame_tables_turn_sites_off(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/fates", tmp_path)
    before = run(program).json
    rename(program, [name for name in symbols_of(program) if "frametable" in name])
    result = run(program)
    assert result.json["sites"] is None and not result.json["findings"]
    assert "allocates, and no frame table describes that" in report_of(result)
    assert (result.json["gc"], result.json["collections"]) == (before["gc"], before["collections"])


@pytest.mark.parametrize("mode", ["native", "bytecode"])
def test_a_later_release_is_shown_as_it_states_itself(tmp_path, mode):
    program = NEWEST.compile("ocaml/embedded", tmp_path, bytecode=mode == "bytecode")
    stated = output_of(["ocamlopt", "-version"], env=NEWEST.environment).strip().encode()
    later = stated[:2] + b"9" + stated[3:]
    program.write_bytes(program.read_bytes().replace(stated + b"\0", later + b"\0"))
    result = run(program)
    assert result.json["runtime"]["version"] == later.decode().rpartition(".")[0]
    assert result.json["sites"] is None


@pytest.mark.parametrize("ocaml", [o for o in [NEWEST] if o.is_5], ids=str)
def test_the_newest_symbols_give_only_a_lower_bound(ocaml, tmp_path):
    program = empty_program(ocaml, tmp_path)
    if "caml_init_major_pacing" not in symbols_of(program):
        add_symbol(program, "caml_init_major_pacing")
    assert run(program).json["runtime"]["version"] == "5.5+"


@main_build_ocamls
def test_oxcaml_has_its_name_and_only_roles_and_counts(build, ocaml, tmp_path):
    """No package has OxCaml. One of its own symbols makes each of its runtimes a stand-in."""
    program = ocaml.compile("ocaml/fates", tmp_path)
    before = run(program).json
    add_symbol(program, "caml_alloc_custom_dep" if ocaml.is_5 else "caml_alloc_local")
    result = run(program)
    assert result.json["runtime"] == {"name": "oxcaml", "version": None, "mode": "native"}
    for key in "gc", "phases", "parts":
        assert result.json[key] == before[key]
    for kind in "minor", "major":
        assert result.json["collections"][kind] == before["collections"][kind] > 0
    assert [result.json[key] for key in ("sites", "stubs", "findings")] == [None] * 3
    assert "the layout of OxCaml's heap is not known" in report_of(result)


def link_with_shared_runtime(ocaml, folder, how):
    """Returns the command. The folder has main.ml, and perhaps stubs.c."""
    library = library_of(ocaml)
    files = [name for name in ("stubs.c", "main.ml") if (folder / name).exists()]
    if how == "linked":
        flags = ["-without-runtime", "-cclib", f"-lasmrun_shared -lm -Wl,-rpath,{library}"]
        command = ["./prog"]
    else:
        flags = ["-output-complete-obj", "-runtime-variant", "_pic", "-ccopt", "-fPIC"]
        output_of(["gcc", PROGRAMS / "c/ocaml_host.c", "-DSTAYS_OPEN", "-o", "host"], cwd=folder)
        command = ["./host", "./prog.so"]
    compiler = ["ocamlopt", "-g", *flags, *files, "-o", command[-1]]
    output_of(compiler, cwd=folder, env=ocaml.environment)
    return command


each_linking = pytest.mark.parametrize("how", ["linked", "opened"])


@each_ocaml
@each_linking
def test_a_shared_runtime_has_the_same_sites_and_audit(build, ocaml, tmp_path, how):
    def figures(result):
        sites = {
            (site["function"], site["line"]): site["allocated_words"]
            for site in result.json["sites"]
            if site["function"].startswith(("Main.", "make_")) and site["allocated_words"]
        }
        return sites, result.json["runtime"], result.findings()

    static = figures(run(ocaml.compile("ocaml/fates", tmp_path), build))
    command = link_with_shared_runtime(ocaml, tmp_path, how)
    assert figures(profile(build, tmp_path, command, NO_CACHES)) == static


@pytest.mark.parametrize("ocaml", [o for o in [NEWEST] if o.is_5], ids=str)
@each_linking
def test_each_domain_of_a_shared_runtime_is_followed(ocaml, tmp_path, how):
    shutil.copy(PROGRAMS / "ocaml/two_makers.ml", tmp_path / "main.ml")
    result = profile(BUILDS[0], tmp_path, link_with_shared_runtime(ocaml, tmp_path, how), NO_CACHES)
    words = {site["function"]: site["allocated_words"] for site in result.json["sites"]}
    assert (words["Main.pair"], words["Main.row"]) == (2 * 50_000 * 3, 2 * 50_000 * 9)
