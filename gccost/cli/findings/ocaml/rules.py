# SPDX-License-Identifier: GPL-2.0-or-later
"""What an OCaml program can do that costs too much. docs/findings.md and docs/ffi.md have more."""

from ..finding import Rule
from . import (
    allocation,
    boundary,
    boxing,
    chains,
    costly_lines,
    custom_blocks,
    fibers,
    growth,
    live_data,
    mechanisms,
    mutation,
    requests,
    slack,
)

# These have the cost of allocation in them, or are the thing to change first.
_BEHIND_ALLOCATION = "boundary-copy", "forced-minor", "boxed-floats"
# The runtime checks whether to compact after major cycles, so mending these ends the checks too.
_HURRYING = "size-overstated", "custom-churn"
# Each is as costly as the major cycles that it brings on.
_PACING = (
    *(*_HURRYING, *_BEHIND_ALLOCATION),
    *("promotion-chain", "promotion", "major-allocation", "explicit-collection"),
)
_LIVE_DATA = "major cycles mark data that stays"

# A rule comes after those to which it gives way.
_SPECIFIC = (
    Rule("growth", "one holder keeps it", growth.growth, severity="memory", is_leak=True),
    Rule(
        "fiber-leak",
        "continuations are dropped",
        fibers.fiber_leak,
        severity="memory",
        is_leak=True,
    ),
    Rule(
        "heap-slack",
        "the heap is far larger than its live data",
        slack.heap_slack,
        severity="memory",
    ),
    Rule("size-overstated", "a custom block overstates its size", custom_blocks.size_overstated),
    Rule(
        "custom-churn", "short-lived custom blocks drive the collector", custom_blocks.custom_churn
    ),
    Rule(
        "size-hidden",
        "a custom block hides its size",
        custom_blocks.size_hidden,
        gives_way_to=("size-overstated",),
    ),
    Rule("plain-roots", "plain roots are scanned again and again", boundary.plain_roots),
    Rule("boundary-copy", "a stub copies much data into the heap", boundary.boundary_copy),
    Rule("forced-minor", "minor collections are forced", requests.forced_minor),
    Rule("explicit-collection", "the program asks for collections", requests.explicit_collection),
    Rule("boxed-floats", "floats are boxed", boxing.boxed_floats),
    Rule("promotion-chain", "dead blocks get others promoted", chains.promotion_chain),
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
    Rule("write-barrier", "integers go through the write barrier", mutation.write_barrier),
    Rule("ephemerons", "ephemerons are costly to mark", mechanisms.ephemerons, symptoms=_PACING),
    Rule("free-list", "the free list is slow to search", mechanisms.free_list, symptoms=_PACING),
    Rule("idle-domains", "idle domains are woken for collections", mechanisms.idle_domains),
    Rule("live-data", _LIVE_DATA, live_data.scanned_integers, symptoms=_PACING),
    Rule(
        "live-data",
        _LIVE_DATA,
        live_data.kept_custom_blocks,
        gives_way_to=("growth",),
        explained_by=_PACING,
    ),
    Rule("live-data", _LIVE_DATA, live_data.fruitless_cycles, explained_by=("live-data", *_PACING)),
    Rule(
        "compaction",
        "the runtime checks whether to compact",
        requests.compaction,
        gives_way_to=_HURRYING,
        explained_by=("live-data",),
    ),
)
_KINDS = tuple(rule.kind for rule in _SPECIFIC)
_COSTLY = "one place causes much of the GC's work"

RULES = (
    *_SPECIFIC,
    Rule(
        "costly-line",
        _COSTLY,
        costly_lines.wasteful_functions,
        gives_way_to=tuple(kind for kind in _KINDS if kind != "compaction"),
        explained_by=("promotion-chain", "ephemerons", "free-list", "live-data"),
    ),
    Rule(
        "costly-line",
        _COSTLY,
        costly_lines.blameless_functions,
        gives_way_to=_KINDS,
        explained_by=_KINDS,
    ),
    Rule(
        "costly-line",
        _COSTLY,
        costly_lines.costly_callers,
        gives_way_to=_KINDS,
        explained_by=(*_KINDS, "costly-line"),
    ),
)
