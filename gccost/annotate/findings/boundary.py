# SPDX-License-Identifier: GPL-2.0-or-later
"""Ways in which a correct interface to C still costs too much. docs/ffi.md has the rules."""

from collections.abc import Iterator
from statistics import median

from ..profile.heap import WORD_BYTES, Site
from ..profile.ids import SiteId
from ..profile.model import Profile
from ..profile.stubs import Stub
from ..text import count, size
from .finding import HONEST_MARGIN, Finding, caused_by, matters, sites_by_function, worst_place

_FAR = 4  # times more or less than is owned
_HEAP_PER_CYCLE = 44 / 150  # caml_alloc_custom_mem asks for a cycle per this much of the heap
_SMALLEST_HEAP = 2**20
_LEAST_DEAD_BYTES = 16 * 2**20
_LEAST_BYTES_PER_COPY = 256
_PRESSURE = "pressure", "finalisers"


def _heap_bytes(profile: Profile) -> float:
    history = profile.heap.history if profile.heap else []
    words = [point.heap_words or point.live_words for point in history]
    return max(_SMALLEST_HEAP, WORD_BYTES * median(words or [0]))


def _declared_cycles(stub: Stub) -> float:
    return (stub.counts["declared_microcycles"] or 0) / 1e6


def _declared_bytes(stub: Stub, profile: Profile) -> float:
    """A ratio counts as the size that would hurry the collector as much."""
    as_size = _declared_cycles(stub) * _HEAP_PER_CYCLE * _heap_bytes(profile)
    return (stub.counts["all_declared_bytes"] or 0) + as_size


def _declaration(stub: Stub) -> str:
    declarations, cycles = stub.counts["declarations"], _declared_cycles(stub)
    if not declarations:
        return "nothing"
    if cycles:
        return f"1/{round(declarations / cycles):,} of a major cycle"
    return size((stub.counts["all_declared_bytes"] or 0) // declarations)


def _owned_each(stub: Stub) -> int:
    return stub.owned_bytes // max(stub.objects, 1)


def _honest_call(stub: Stub) -> str:
    return f"caml_alloc_custom_mem(&ops, size, {_owned_each(stub)})"


def _place_of(stub: Stub) -> SiteId:
    return SiteId(stub.function.name, stub.function.file, stub.line)


def _stub_of(sites: list[Site], profile: Profile) -> Stub | None:
    names = {site.stub for site in sites} - {None}
    return (
        next((s for s in profile.stubs or [] if s.function.name in names), None) if names else None
    )


def _is_overstated(stub: Stub, profile: Profile) -> bool:
    """A size with nothing behind it may be that of memory that malloc does not give."""
    is_known = stub.owned_bytes > 0 or _declared_cycles(stub) > 0
    return is_known and _declared_bytes(stub, profile) > _FAR * stub.owned_bytes


def _size_overstated(stub: Stub, place: SiteId, cost: int) -> Finding:
    blocks = stub.counts["declarations"] or 0
    message = (
        f"{count(blocks, 'block')} each declare {_declaration(stub)}, "
        f"and each own {size(_owned_each(stub))}."
    )
    advice = f"Call {_honest_call(stub)}. Heap settings only soften this."
    return Finding("size-overstated", place, blocks, cost, message, advice, caller=stub.caller)


def _custom_churn(stub: Stub | None, place: SiteId, cost: int) -> Finding:
    blocks = stub.counts["declarations"] if stub else None
    message = (
        f"{count(blocks, 'custom block')}, which each declare {_declaration(stub)},"
        if stub and blocks
        else "The Bigarrays, channels or other custom blocks made here"
    ) + " hurry the major collector."
    advice = "Use one again, or keep a pool. For many small files, Unix.read needs no channel."
    caller = stub.caller if stub and stub.function.name == place.function else None
    return Finding("custom-churn", place, blocks, cost, message, advice, caller=caller)


def custom_pressure(profile: Profile) -> Iterator[Finding]:
    for sites in sites_by_function(profile):
        cost = caused_by(sites, *_PRESSURE)
        if matters(caused_by(sites, "pressure"), profile):
            stub, place = _stub_of(sites, profile), worst_place(sites, *_PRESSURE)
            if stub and _is_overstated(stub, profile):
                yield _size_overstated(stub, place, cost)
            elif matters(cost // HONEST_MARGIN, profile):
                yield _custom_churn(stub, place, cost)


def size_hidden(profile: Profile) -> Iterator[Finding]:
    least = max(_LEAST_DEAD_BYTES, _heap_bytes(profile) / 2)
    for stub in profile.stubs or []:
        dead = stub.counts["peak_dead_bytes"] or 0
        if dead >= least and _FAR * _declared_bytes(stub, profile) < stub.owned_bytes:
            message = (
                f"{count(stub.objects, 'object')} each own {size(_owned_each(stub))} and declare "
                f"{_declaration(stub)}. Dead ones held up to {size(dead)}."
            )
            advice = f"Call {_honest_call(stub)}, or free the memory by hand."
            place = _place_of(stub)
            yield Finding(
                "size-hidden", place, stub.objects, None, message, advice, caller=stub.caller
            )


def plain_roots(profile: Profile) -> Iterator[Finding]:
    for sites in sites_by_function(profile):
        cost = caused_by(sites, "plain_roots")
        if matters(cost, profile):
            stub = _stub_of(sites, profile)
            roots = stub.counts["plain_roots"] if stub else None
            yield Finding(
                "plain-roots",
                worst_place(sites, "plain_roots"),
                roots,
                cost,
                f"Every minor collection scans the {count(roots, 'root') if roots else 'roots'} "
                "registered here.",
                "Use caml_register_generational_global_root, with its modify and remove calls.",
                caller=stub.caller if stub else None,
            )


def boundary_copy(profile: Profile) -> Iterator[Finding]:
    """Filling a buffer that OCaml already has costs the collector nothing, and is no finding."""
    inclusive = {function.id: function.inclusive_cost for function in profile.functions}
    for stub in profile.stubs or []:
        copied = stub.counts["bytes_to_ocaml"] or 0
        if not profile.heap or copied < _LEAST_BYTES_PER_COPY * max(stub.calls, 1):
            continue
        sites = [site for site in profile.heap.sites if site.stub == stub.function.name]
        words = sum((site.words["allocated"] or 0) + (site.words["major"] or 0) for site in sites)
        # No more than an instruction for each byte is put down to the copying itself.
        cost = min(copied, inclusive[stub.function]["MutIr"])
        cost += caused_by(sites, "major_allocation", "promotion", "allocation")
        if 2 * WORD_BYTES * words >= copied and matters(cost, profile):
            yield Finding(
                "boundary-copy",
                max(sites, key=lambda site: site.caused["Ir"]).id,
                stub.calls,
                cost,
                f"{count(stub.calls, 'call')} copy {size(copied)} into new OCaml values.",
                "Return only the part that is needed, fill a buffer that the caller uses again, "
                "or share the memory as a Bigarray.",
                caller=stub.caller,
            )
