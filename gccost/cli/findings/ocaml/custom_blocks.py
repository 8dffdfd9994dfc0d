# SPDX-License-Identifier: GPL-2.0-or-later
"""Custom blocks that hurry the collector too much, or too little. See docs/findings.md."""

from collections.abc import Iterator
from statistics import median

from ...profile.heap import WORD_BYTES
from ...profile.ids import Cause
from ...profile.library import users_of
from ...profile.model import Profile
from ...profile.places import Place
from ...profile.stubs import Stub
from ...text import block_size, count, size
from ..costs import HONEST_MARGIN, caused_by, costly_functions, matters, worst_place
from ..finding import Diagnosis
from .boundary import stub_of
from .settings import TUNE

_FAR = 4  # a declared size is wrong if it is this many times more, or less, than the block owns
_HEAP_PER_CYCLE = 44 / 150  # caml_alloc_custom_mem asks for a cycle per this much of the heap
_SMALLEST_HEAP = 2**20
_LEAST_DEAD_BYTES = 16 * 2**20
_LEAST_DEAD_BYTES_IF_SMALL = 4 * 2**20  # where they are a third of the resident peak
_OPENS_CHANNEL = "caml_ml_open_descriptor_"
_CHANNEL_BYTES = 2**16
_PRESSURE = Cause.PRESSURE, Cause.FINALISERS


def _heap_bytes(profile: Profile) -> float:
    history = profile.heap.history if profile.heap else []
    words = [point.heap_words or point.live_words for point in history]
    return max(_SMALLEST_HEAP, WORD_BYTES * median(words or [0]))


def _declared_cycles(stub: Stub) -> float:
    return (stub.counts["declared_microcycles"] or 0) / 1e6


def _declared_bytes(stub: Stub, heap_bytes: float) -> float:
    """A ratio counts as the size that would hurry the collector as much.

    caml_alloc_custom(&ops, size, 1, 500) asks for 1/500 of a major cycle. With a heap of 150 MB,
    so does caml_alloc_custom_mem(&ops, size, 88000).
    """
    as_size = _declared_cycles(stub) * _HEAP_PER_CYCLE * heap_bytes
    return (stub.counts["all_declared_bytes"] or 0) + as_size


def _declaration(stub: Stub) -> str:
    declarations, cycles = stub.counts["declarations"], _declared_cycles(stub)
    if not declarations:
        return "nothing"
    if cycles:
        return f"1/{round(declarations / cycles):,} of a major cycle"
    return block_size((stub.counts["all_declared_bytes"] or 0) // declarations)


def _owned_each(stub: Stub) -> int:
    return stub.owned_bytes // max(stub.new_objects, 1)


def _honest_call(stub: Stub) -> str:
    return f"caml_alloc_custom_mem(&ops, size, {_owned_each(stub)})"


def _place_of(stub: Stub) -> Place:
    return Place(stub.function.name, stub.function.file, stub.line)


def _origin(stub: Stub, place: Place) -> str:
    """As in " of handle_open", if the place is in a helper, as in an old profile."""
    return "" if stub.function.name == place.function else f" of {stub.function.name}"


def _frees_nothing(stub: Stub, profile: Profile) -> bool:
    """Whether the stub's blocks own nothing that is known, and died with no finaliser."""
    sites = profile.heap.by_stub.get(stub.function.name, []) if profile.heap else []
    fates = "died_young", "died_promoted", "died_major"
    has_deaths = any(site.words[fate] for site in sites for fate in fates)
    has_finaliser = stub.counts["finaliser_Ir"] or caused_by(sites, Cause.FINALISERS)
    return has_deaths and not (stub.owned_bytes or has_finaliser)


def _declares_too_much(stub: Stub, profile: Profile) -> bool:
    """A block that declares a size and owns no malloc'd memory may own a mapping or a texture."""
    is_known = stub.owned_bytes > 0 or _declared_cycles(stub) > 0 or _frees_nothing(stub, profile)
    return is_known and _declared_bytes(stub, _heap_bytes(profile)) > _FAR * stub.owned_bytes


def _is_overstated(stub: Stub, profile: Profile) -> bool:
    """caml_adjust_gc_speed asks for cycles outright, so a costly call asks for too many."""
    return _declares_too_much(stub, profile) or bool(stub.counts["speed_adjustments"])


def _overstated_advice(stub: Stub, profile: Profile) -> str:
    """For blocks that are large beside the heap, their true size would ask for even more cycles."""
    if stub.counts["dependent_bytes"] and not _declared_cycles(stub):
        return f"Pass {_owned_each(stub)} to caml_alloc_dependent_memory, and to its free."
    if not stub.counts["speed_adjustments"]:
        if _frees_nothing(stub, profile):
            return "Declare a size of 0. With no finaliser, collecting a block frees nothing else."
        return f"Call {_honest_call(stub)}. Heap settings only soften this."
    if stub.owned_bytes and _declares_too_much(stub, profile):
        return f"Call {_honest_call(stub)} in place of caml_adjust_gc_speed."
    return "Give caml_adjust_gc_speed a larger maximum. More dead blocks then await the collector."


def _under_pressure(profile: Profile) -> Iterator[tuple[Stub | None, Place, int]]:
    """Each function whose custom blocks hurry the collector: its stub, its worst line, its cost."""
    for sites, _ in costly_functions(profile, Cause.PRESSURE):
        yield stub_of(sites, profile), worst_place(sites, *_PRESSURE), caused_by(sites, *_PRESSURE)


def size_overstated(profile: Profile) -> Iterator[Diagnosis]:
    for stub, place, cost in _under_pressure(profile):
        if stub and _is_overstated(stub, profile):
            blocks = stub.counts["declarations"] or 0
            message = (
                f"{count(blocks, 'block')}{_origin(stub, place)} each declare "
                f"{_declaration(stub)}, and each own {block_size(_owned_each(stub))}."
            )
            advice = _overstated_advice(stub, profile)
            yield Diagnosis(place, blocks, cost, message, advice, caller=stub.caller)


def _churn(stub: Stub | None, place: Place, cost: int, profile: Profile) -> Diagnosis:
    blocks = stub.counts["declarations"] if stub else None
    subject = "The Bigarrays or other custom blocks made here"
    advice = "Use one again, or keep a pool."
    if stub and blocks:
        subject = f"{count(blocks, 'custom block')}{_origin(stub, place)}"
        subject += f", which each declare {_declaration(stub)},"
    elif place.function in users_of(profile, _OPENS_CHANNEL):
        subject = "The channels opened here"
        advice = "Use Unix.read and Unix.write, which need no channel, or keep one open."
    if stub and blocks and not stub.owned_bytes:
        advice += " If they own no memory, as a view does not, declare 0."
    advice += f" {TUNE}"
    message, caller = f"{subject} hurry the major collector.", stub.caller if stub else None
    return Diagnosis(place, blocks, cost, message, advice, caller=caller)


def _are_kept(stub: Stub | None, place: Place, cost: int, profile: Profile) -> bool:
    """Whether half of the C memory of this function's blocks was live at once, and so is no churn.

    What the runtime's own primitives made is known only in all, so it is divided by cost.
    """
    contents = (each for container in profile.containers_at_peak for each in container.contents)
    kept = sum(each.c_bytes for each in contents if each.site.function == place.function)
    if stub:
        return 2 * kept > stub.owned_bytes
    made = sum(s.owned_bytes for s in profile.stubs or [] if s.function in profile.library)
    openers = (f for f in profile.functions if f.id.name.startswith(_OPENS_CHANNEL))
    made += _CHANNEL_BYTES * sum(function.calls for function in openers)
    sites = [site for site in profile.heap.sites if not site.stub] if profile.heap else []
    return 2 * kept * caused_by(sites, *_PRESSURE) > made * cost


def custom_churn(profile: Profile) -> Iterator[Diagnosis]:
    for stub, place, cost in _under_pressure(profile):
        is_honest = not (stub and _is_overstated(stub, profile))
        is_costly = matters(cost // HONEST_MARGIN, profile)
        if is_honest and is_costly and not _are_kept(stub, place, cost, profile):
            yield _churn(stub, place, cost, profile)


def _hidden_advice(stub: Stub, profile: Profile) -> str:
    if stub.function.name in users_of(profile, "caml_ba_alloc"):
        return (
            "Pass NULL as the data to caml_ba_alloc, and fill Caml_ba_data_val of its result. "
            "The runtime counts the memory that it allocates itself."
        )
    return f"Call {_honest_call(stub)}, or free the memory by hand."


def size_hidden(profile: Profile) -> Iterator[Diagnosis]:
    heap_bytes = _heap_bytes(profile)
    resident = profile.memory.peak_resident_bytes if profile.memory else None
    notable = max(_LEAST_DEAD_BYTES_IF_SMALL, resident / 3) if resident else _LEAST_DEAD_BYTES
    least = max(min(_LEAST_DEAD_BYTES, notable), heap_bytes / 2)
    for stub in profile.stubs or []:
        dead = stub.counts["peak_dead_bytes"] or 0
        if dead >= least and _FAR * _declared_bytes(stub, heap_bytes) < stub.owned_bytes:
            message = (
                f"{count(stub.new_objects, 'object')} each own {block_size(_owned_each(stub))} "
                f"and declare {_declaration(stub)}. Dead ones held up to {size(dead)}."
            )
            place, advice = _place_of(stub), _hidden_advice(stub, profile)
            yield Diagnosis(place, stub.new_objects, None, message, advice, caller=stub.caller)
