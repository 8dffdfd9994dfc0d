# SPDX-License-Identifier: GPL-2.0-or-later
"""What an OCaml program can do that costs too much. docs/findings.md and docs/ffi.md have more."""

from ..finding import Rule
from . import allocation, boundary, memory, mutation, requests

# These have the cost of allocation in them, or are the thing to change first.
_BEHIND_ALLOCATION = "boundary-copy", "forced-minor"
# The runtime checks whether to compact after major cycles, so mending these ends the checks too.
_HURRYING = "size-overstated", "custom-churn"

RULES = (
    Rule("size-overstated", "a custom block overstates its size", boundary.size_overstated),
    Rule("custom-churn", "short-lived custom blocks drive the collector", boundary.custom_churn),
    Rule(
        "size-hidden",
        "a custom block hides its size",
        boundary.size_hidden,
        gives_way_to=("size-overstated",),
    ),
    Rule("plain-roots", "plain roots are scanned again and again", boundary.plain_roots),
    Rule("boundary-copy", "a stub copies much data into the heap", boundary.boundary_copy),
    Rule(
        "promotion",
        "objects are promoted, and then die",
        allocation.promotion,
        gives_way_to=_BEHIND_ALLOCATION,
    ),
    Rule(
        "major-allocation",
        "large, short-lived blocks go straight to the major heap",
        allocation.major_allocation,
        gives_way_to=_BEHIND_ALLOCATION,
    ),
    Rule("deep-stack", "a deep stack is scanned again and again", mutation.deep_stack),
    Rule("write-barrier", "stores go through the write barrier", mutation.write_barrier),
    Rule("forced-minor", "minor collections are forced", requests.forced_minor),
    Rule("explicit-collection", "the program asks for collections", requests.explicit_collection),
    Rule(
        "compaction",
        "the runtime checks whether to compact",
        requests.compaction,
        gives_way_to=_HURRYING,
    ),
    Rule("growth", "one holder keeps it", memory.growth, severity="memory", is_leak=True),
    Rule(
        "fiber-leak",
        "continuations are dropped",
        memory.fiber_leak,
        severity="memory",
        is_leak=True,
    ),
    Rule(
        "heap-slack",
        "the heap is far larger than its live data",
        memory.heap_slack,
        severity="memory",
    ),
)
