# SPDX-License-Identifier: GPL-2.0-or-later
"""What stubs cost by the roots that they keep and the data that they copy. See docs/findings.md."""

from collections.abc import Iterator

from ...profile.heap import WORD_BYTES, Site
from ...profile.ids import Cause
from ...profile.model import Profile
from ...profile.stubs import Stub
from ...text import count, size
from ..costs import caused_by, costly_functions, matters, worst_place
from ..finding import Diagnosis

_LEAST_BYTES_PER_COPY = 256


def stub_of(sites: list[Site], profile: Profile) -> Stub | None:
    """The stub in which the costliest of these sites allocates, if any is in a stub."""
    site = max((s for s in sites if s.stub), key=lambda s: s.caused["Ir"], default=None)
    return next((s for s in profile.stubs or [] if site and s.function.name == site.stub), None)


def plain_roots(profile: Profile) -> Iterator[Diagnosis]:
    for sites, cost in costly_functions(profile, Cause.PLAIN_ROOTS):
        stub = stub_of(sites, profile)
        roots = stub.counts["plain_roots"] if stub else None
        yield Diagnosis(
            worst_place(sites, Cause.PLAIN_ROOTS),
            roots,
            cost,
            f"Every minor collection scans the {count(roots, 'root') if roots else 'roots'} "
            "registered here.",
            "Use caml_register_generational_global_root, with its modify and remove calls.",
            caller=stub.caller if stub else None,
        )


def boundary_copy(profile: Profile) -> Iterator[Diagnosis]:
    """Filling a buffer that OCaml already has costs the collector nothing, and is no finding."""
    for stub in profile.stubs or []:
        copied = stub.counts["bytes_to_ocaml"] or 0
        if not profile.heap or copied < _LEAST_BYTES_PER_COPY * max(stub.calls, 1):
            continue
        sites = profile.heap.by_stub.get(stub.function.name, [])
        words = sum(site.all_words for site in sites)
        # No more than an instruction for each byte is put down to the copying itself.
        cost = min(copied, profile.inclusive_cost_of(stub.function, "MutIr"))
        cost += caused_by(sites, Cause.MAJOR_ALLOCATION, Cause.PROMOTION, Cause.ALLOCATION)
        if 2 * WORD_BYTES * words >= copied and matters(cost, profile):
            yield Diagnosis(
                max(sites, key=lambda site: site.caused["Ir"]).id,
                stub.calls,
                cost,
                f"{count(stub.calls, 'call')} copy {size(copied)} into new OCaml values.",
                "Return only the part that is needed, fill a buffer that the caller uses again, "
                "or share the memory as a Bigarray.",
                caller=stub.caller,
            )
