# SPDX-License-Identifier: GPL-2.0-or-later
"""Which tests run on an emulated arm64 system. Each entry is a piece of a test's id."""

import pytest

USUAL = """
    test_counts_are_exact_on_assembly test_totals_and_gc_share_agree_with_callgrind[native
    test_exceptions_tail_calls_and_callbacks[plain test_effects test_words_are_exact_by_line[whole
    test_every_version_is_recognised_and_counted[native its_fix_is_clean[leaked_root
    test_luas_collections_are_counted_by_kind test_unported test_watch_samples
"""

# These run with `-m long`. The other files need perf, or test what is the same on any processor.
LONG = """
    test_engine test_coroutines test_random_programs test_descriptions.py
    test_ocaml_roles test_ocaml_stacks test_causes test_domains test_findings
    test_errors test_ffi test_rules_of_stubs test_other_runtimes test_mlton
    test_advice.py test_reachability test_hidden_pointers test_live test_memory_findings
    test_controls.py::test_a_c_program stale_pointers
"""

# By system: what needs a program that is not unpacked there, what qemu lacks or distorts,
# and long runs of Callgrind.
LEFT_OUT = {
    "any": """
        ghc dune packaged_programs python_with_symbols embeds_python promise server_of
        each_place_that_holds resident lua_is_measured share_is_callgrinds
    """,
    "arm64-stable": "mlton",
    "arm64-unstable": "python polyml luas_collections",
}


def _is_among(item, pieces):
    return any(piece in item.nodeid for piece in pieces.split())


def choose(items, system):
    """Marks the long ones, and returns those that are to run."""
    chosen = [
        item
        for item in items
        if _is_among(item, USUAL + LONG)
        and not _is_among(item, f"{LEFT_OUT['any']} {LEFT_OUT[system]}")
        # Those that are long anyway would take hours. Those skipped are for the other OCaml.
        and not (item.get_closest_marker("long") or item.get_closest_marker("skip"))
    ]
    for item in chosen:
        if not _is_among(item, USUAL):
            item.add_marker(pytest.mark.long)
    return chosen
