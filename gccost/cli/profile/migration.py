# SPDX-License-Identifier: GPL-2.0-or-later
"""Gives the records of older profiles the keys that the tool has gained since.

The first profiles had sentences and no ids, and left it to the reader to know what could be
measured for each runtime. These tables are of what they held, so they never change.
"""

from .ids import Capability, ReasonId
from .values import Record

_CAPABILITIES = {
    "ocaml": (Capability.SITES, Capability.REASONS, Capability.STUBS, Capability.STUB_HEAP),
    "mlton": (Capability.STUBS,),
}
_REASONS = {
    "promotion": ReasonId.PROMOTION,
    "direct major allocation": ReasonId.MAJOR_ALLOCATION,
    "custom-block pressure": ReasonId.CUSTOM_PRESSURE,
    "explicit call": ReasonId.EXPLICIT,
    "polling and glue": ReasonId.GLUE,
    "waiting for other domains": ReasonId.WAITING,
    "another domain": ReasonId.OTHER_DOMAIN,
    "compaction check": ReasonId.COMPACTION_CHECK,
    "compaction check, abandoned": ReasonId.COMPACTION_ABANDONED,
    "fragmentation": ReasonId.FRAGMENTATION,
    "growing the heap": ReasonId.HEAP_GROWTH,
    "large array of a young value": ReasonId.LARGE_ARRAY,
    "remembered set full": ReasonId.REMEMBERED_SET,
    "asked for by C code": ReasonId.C_REQUEST,
    "minor heap full": ReasonId.MINOR_HEAP_FULL,
    "major cycle": ReasonId.MAJOR_CYCLE,
}
_DETAILS = {
    "leak": {
        "its finaliser does not free them": "finaliser-misses",
        "the block that led to them was freed": "outer-freed",
        "the GC knows nothing of the pointer": "bare-pointer",
        "the value has no finaliser": "no-finaliser",
    },
    "double-free": {"": "freed-again"},
    "root-leak": {
        "it keeps alive the value whose finaliser would remove it": "cycle",
        "the block that holds it has been freed": "block-freed",
        "no code can reach it to remove it": "unreachable",
    },
    "naked-pointer": {"": "passed-off"},
    "stale-value": {
        "reads through": "reads",
        "writes through": "writes",
        "stores": "stores",
        "returns": "returns",
        "passes the runtime": "passes",
        "has the runtime copy from": "runtime-copies",
        "gives a system call": "system-call",
    },
    "unlocked-access": {
        "reads": "reads",
        "writes to": "writes",
        "has a system call read": "system-call-reads",
        "has a system call write to": "system-call-writes",
        "has the runtime use": "runtime-call",
    },
}
_SITES_OFF = {
    "the layout of this version of OCaml is not known": "unknown-layout",
    "the runtime's state has no symbol": "unknown-layout",
    "OCaml 5's runtime is in a shared library": "unknown-layout",
    "the major heap did not look as expected": "unexpected-heap",
    "the minor heap did not look as expected": "unexpected-heap",
    "another collector ran first; add --runtime=ocaml": "other-collector",
}
# For MLton, these were written as 0, though they were not measured.
_STUB_HEAP_COUNTS = (
    *("declared_bytes", "declarations", "all_declared_bytes", "declared_microcycles"),
    *("bytes_to_ocaml", "bytes_from_ocaml", "plain_roots", "generational_roots"),
    *("finaliser_Ir", "peak_dead_bytes", "mean_wait_Ir"),
)


class Migration:
    """Takes the records of one file, in order. A sentence that is not listed is its own id."""

    def __init__(self) -> None:
        self._has_false_zeros = False

    def upgrade(self, record: Record) -> None:
        match record["record"]:
            case "runtime" if "can_measure" not in record:
                record["can_measure"] = list(_CAPABILITIES.get(record["name"], ()))
                self._has_false_zeros = Capability.STUB_HEAP not in record["can_measure"]
            case "reason" if "id" not in record:
                record["id"] = _REASONS.get(record["reason"], record["reason"])
            case "error" if "detail_id" not in record:
                details = _DETAILS.get(record["kind"], {})
                record["detail_id"] = details.get(record["detail"], record["detail"])
            case "sites" if "off_id" not in record:
                record["off_id"] = _SITES_OFF.get(record["off"], record["off"])
            case "stubs" if self._has_false_zeros:
                for stub in record["stubs"]:
                    stub.update(dict.fromkeys(_STUB_HEAP_COUNTS))
