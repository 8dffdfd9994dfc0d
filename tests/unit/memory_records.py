# SPDX-License-Identifier: GPL-2.0-or-later
"""The records about memory, as the tool would write them."""

MIB = 2**20
MIB_WORDS = MIB // 8
EVENLY = [1000] * 20
RISING = [1000 * n for n in range(1, 21)]


def container(site=1, adder=None, mib=20, root="global", born=EVENLY, kept=RISING, **others):
    """Without other arguments, a table that has grown evenly."""
    adder = site if adder is None else adder
    return {
        "parent": None,
        "site": site,
        "is_group": 0,
        "blocks": 1,
        "own_words": 5,
        "made": 0,
        "retained_words": int(mib * MIB_WORDS),
        "retained_c_bytes": 0,
        "root": {"kind": root, "site": site, "unit": "Main"},
        "path": [],
        "contents": [[adder, 5000, sum(born), 0]],
        "adder": adder,
        "entries": 5000,
        "adder_blocks": 5000,
        "adder_words": sum(born),
        "born": born,
        "kept": kept,
    } | others


def holders(*containers, at=("peak", "end"), time=1000, live_mib=None):
    words = sum(each["retained_words"] for each in containers if each["parent"] is None)
    return {
        "record": "holders",
        "at": list(at),
        "live_words": words if live_mib is None else live_mib * MIB_WORDS,
        "live_c_bytes": 0,
        "time": time,
        "containers": list(containers),
    }


def memory(live=20, heap=30, end_live=None, end_heap=None, space_overhead=120):
    """Sizes are in MiB. With `live` None, the heap was not followed."""
    is_known = live is not None
    live_bytes = int(live * MIB) if is_known else None
    parts = {"minor_heaps": 2 * MIB, "c": MIB, "stacks": 0, "other": MIB}
    return {
        "record": "memory",
        "peak_live_words": live_bytes and live_bytes // 8,
        "peak_live_bytes": live_bytes,
        "peak_heap_words": heap * MIB_WORDS,
        "peak_c_bytes": MIB,
        "peak_resident_bytes": (heap + 4) * MIB,
        "resident": live and {"live": live_bytes, "free_heap": heap * MIB - live_bytes, **parts},
        "space_overhead": space_overhead,
        "end": {
            "live_words": live and int((end_live or live) * MIB_WORDS),
            "live_c_bytes": 0,
            "resident_bytes": ((end_heap or heap) + 4) * MIB,
            "heap_bytes": (end_heap or heap) * MIB,
        },
    }
