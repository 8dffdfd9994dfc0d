# SPDX-License-Identifier: GPL-2.0-or-later
"""The lint of includes, on the tool's own files with one fault planted."""

import pytest
from layers import faults, tool_texts

TEXTS = tool_texts()


def test_the_tool_keeps_to_its_layers():
    assert list(faults(TEXTS)) == []


@pytest.mark.parametrize(
    ("name", "line", "complaint"),
    [
        ("engine/engine.c", '#include "heap/sites.h"', "may not include"),
        ("causes/causes.c", '#include "timeline/pauses.h"', "may not include"),
        ("ffi/errors.c", '#include "runtimes/ocaml/origin.h"', "may not include"),
        ("main.c", '#include "runtimes/ocaml/origin.h"', "may not include"),
        ("runtimes/mlton/code.c", '#include "runtimes/ocaml/abi/value.h"', "may not include"),
        ("runtimes/ocaml/sites.c", '#include "ffi/errors.h"', "may not include"),
        ("runtimes/ocaml/abi/api.c", '#include "runtimes/ocaml/phases.h"', "may not include"),
        ("runtimes/ocaml/heap/marks.c", '#include "runtimes/ocaml/stubs/calls.h"', "may not"),
        ("ffi/blocks.c", '#include "ffi/fates.h"', "include each other"),
        ("engine/stacks/frames.c", "Addr sp = registers->guest_RSP;", "names a register"),
        ("ffi/places.c", "Edge* edge = stack.top->edge;", "shadow stack's insides"),
        ("holders/tree.c", "", "in no layer"),
    ],
)
def test_a_planted_fault_is_found(name, line, complaint):
    found = list(faults(TEXTS | {name: f"{TEXTS.get(name, '')}\n{line}\n"}))
    assert [fault for fault in found if complaint in fault]
