# SPDX-License-Identifier: GPL-2.0-or-later
"""Each case has one planted fault, which its good variant lacks."""

import pytest
from harness import NO_CACHES, main_build_ocamls, profile
from toolchains import output_of

CASES = [
    ("premature_promotion", "promotion", "Main.make_event", None),
    ("bigarray_churn", "custom-churn", "Main.fresh_buffer", None),
    ("deep_stack", "deep-stack", "Main.sum_deep", None),
    ("write_barrier", "write-barrier", "Main.reverse_polymorphic", None),
    ("forced_minor", "forced-minor", "Main.row_from_young", 10_000),
    ("explicit_compact", "explicit-collection", "Main.tidy_up", 6),
    ("custom_ratio", "size-overstated", "handle_open_ratio_too_high", 21_000),
    ("custom_hidden_mem", "size-hidden", "frame_create_hides_memory", 2000),
    ("global_roots", "plain-roots", "callback_register_plain_root", 20_000),
    ("string_copy", "boundary-copy", "document_copy_whole_string", 1000),
    ("leaked_root", "root-leak", "request_run_leaks_root", 20_000),
    ("no_finaliser", "leak", "parser_create_no_finaliser", 20_000),
    ("nativeint_pointer", "leak", "cursor_new_nativeint_never_freed", 20_000),
]


def first_screen(result):
    lines = output_of([result.build.gccost, "annotate", result.path]).splitlines()
    end = next(n for n, line in enumerate(lines) if line.startswith("Next:"))
    assert end < 30
    assert max(map(len, lines[1 : end + 1])) <= 100
    return "\n".join(lines[:end])


@main_build_ocamls
@pytest.mark.parametrize(("case", "kind", "function", "count"), CASES, ids=[c[0] for c in CASES])
def test_the_fault_is_found_and_its_fix_is_clean(
    build, ocaml, tmp_path, case, kind, function, count
):
    program = ocaml.compile(f"cases/{case}", tmp_path)
    bad = profile(build, tmp_path, [program, "bad"], NO_CACHES)
    found = bad.findings()
    assert {each for each, _ in found} - {"compaction"} == {kind}
    assert count in (None, found[kind, function])
    screen = first_screen(bad)
    assert f"[{kind}]\n   {function} " in screen
    if case == "custom_ratio":
        assert "caml_alloc_custom_mem(&ops, size, 64)" in screen
        assert "minor heap" not in screen
        assert "Not normal" in screen
        assert ("compaction", function) not in found
    if case == "write_barrier":
        assert "Normal: below all" in screen
        assert bad.json["findings"][0]["line"] in (14, 15)
    if case == "no_finaliser":
        assert [stub["live"] for stub in bad.json["stubs"] if stub["objects"]] == [10]

    good = profile(build, tmp_path, [program, "good"], NO_CACHES)
    if kind in ("size-hidden", "leak"):
        assert good.json["memory"]["peak_c_bytes"] < bad.json["memory"]["peak_c_bytes"] / 2
    else:
        assert good.total < 0.75 * bad.total
    if (case, ocaml.version) == ("custom_hidden_mem", "5.0"):
        # There, what a young block declares beyond 8 KiB hurries the major collector at once.
        assert good.findings() == {("custom-churn", "frame_create_declares_memory"): 2000}
        return
    if case == "premature_promotion":  # building its index is now half of a short run
        assert all(each["advice"].startswith("Nothing in") for each in good.json["findings"])
        return
    assert good.findings() == {}
    assert "No findings." in first_screen(good)


@main_build_ocamls
def test_large_blocks_are_a_finding_only_if_they_churn(build, ocaml, tmp_path):
    program = ocaml.compile("ocaml/buffers.ml", tmp_path)
    dropped = profile(build, tmp_path, [program, "dropped"], NO_CACHES)
    assert dropped.findings()["major-allocation", "Buffers.buffer"] == 4000 * 1001
    kept = profile(build, tmp_path, [program, "kept"], NO_CACHES)
    assert list(kept.findings()) == [("live-data", "Buffers.buffer")]


@main_build_ocamls
def test_a_short_run_gets_no_verdict(build, ocaml, tmp_path):
    program = ocaml.compile("cases/explicit_compact", tmp_path)
    result = profile(build, tmp_path, [program, "good"], NO_CACHES)
    assert result.json["verdict"]["kind"] is None
    assert "too short" in first_screen(result)
