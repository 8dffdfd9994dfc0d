# SPDX-License-Identifier: GPL-2.0-or-later
"""Every id that the tool writes and this command knows. docs/format.md gives their meanings.

Decisions rest on these, never on the sentence that a record has beside one. A newer tool may write
others, so the model holds ids as plain text, and the reader makes a note of those not listed here.
"""

from collections.abc import Collection
from enum import StrEnum


class Capability(StrEnum):
    """What the tool can measure for a runtime, whether or not that was on in a run."""

    SITES = "sites"  # with the heap's history
    REASONS = "reasons"  # for collections
    STUBS = "stubs"  # their calls, their objects and what became of those
    STUB_HEAP = "stub-heap"  # declarations, copies, roots, finalisers and dead memory


class Check(StrEnum):
    """What a report that has no findings must have looked at."""

    SITES = "sites"
    LEAKS = "leaks"
    RULES = "rules"  # of the FFI, other than leaks


class Ending(StrEnum):
    """How a process ended."""

    EXIT = "exit"
    EXCEPTION = "exception"
    SIGNAL = "signal"
    UNTRACED_EXEC = "untraced-exec"
    TRACED_EXEC = "traced-exec"
    THREAD_LIMIT = "thread-limit"


class Cause(StrEnum):
    """What a site did that made the collector work."""

    PROMOTION = "promotion"
    MAJOR_ALLOCATION = "major_allocation"
    PRESSURE = "pressure"
    FINALISERS = "finalisers"
    PLAIN_ROOTS = "plain_roots"
    GENERATIONAL_ROOTS = "generational_roots"
    STACK = "stack"
    FORCED_MINOR = "forced_minor"
    REMEMBERED_SET = "remembered_set"
    EXPLICIT = "explicit"
    ALLOCATION = "allocation"


class ReasonId(StrEnum):
    """Why a collection happened."""

    PROMOTION = "promotion"
    MAJOR_ALLOCATION = "major-allocation"
    CUSTOM_PRESSURE = "custom-pressure"
    EXPLICIT = "explicit"
    GLUE = "glue"
    WAITING = "waiting"
    OTHER_DOMAIN = "other-domain"
    DOMAIN_END = "domain-end"
    COMPACTION_CHECK = "compaction-check"
    COMPACTION_ABANDONED = "compaction-abandoned"
    FRAGMENTATION = "fragmentation"
    HEAP_GROWTH = "heap-growth"
    LARGE_ARRAY = "large-array"
    REMEMBERED_SET = "remembered-set"
    C_REQUEST = "c-request"
    MINOR_HEAP_FULL = "minor-heap-full"
    MAJOR_CYCLE = "major-cycle"


class BlockKind(StrEnum):
    """What a site makes."""

    RECORD = "record"  # or a tuple, or a constructor such as a list's cell
    ARRAY = "array"
    FLOAT = "float"
    BOXED_INTEGER = "boxed-integer"
    CLOSURE = "closure"
    STRING = "string"
    FLOAT_ARRAY = "float-array"
    CUSTOM = "custom"
    EPHEMERON = "ephemeron"  # or a weak array
    ABSTRACT = "abstract"
    THUNK = "thunk"
    STACK = "stack"


class RootKind(StrEnum):
    """What keeps a holder alive."""

    GLOBAL = "global"
    STACK = "stack"
    C_ROOT = "c_root"
    FINALISER = "finaliser"
    OTHER = "other"
    OUTSIDE = "outside"  # known only from a count of references


_ACTIONS = "allocates", "raises", "calls-back", "releases", "collects"
# Each kind of error, which is a rule of the FFI, with the ids of the ways to break it.
ERRORS = {
    "leak": ("finaliser-misses", "outer-freed", "bare-pointer", "no-finaliser", "lost"),
    "double-free": ("freed-again",),
    "root-leak": ("cycle", "block-freed", "unreachable"),
    "naked-pointer": ("passed-off", "static"),
    "stale-value": (
        *("reads", "writes", "stores", "returns", "passes"),
        *("runtime-copies", "copies-after-allocating", "system-call"),
    ),
    "unlocked-access": (
        *("reads", "writes"),
        *("system-call-reads", "system-call-writes", "runtime-call"),
        *("raises", "local-roots", "returns", "releases-twice", "acquires-twice"),
    ),
    "missing-root": ("kept",),
    "missing-barrier": ("old-block", "earlier-block", "generational-root"),
    "bad-allocation": ("size", "unfilled", "modified"),
    "dangling-roots": ("returns", "global-root"),
    "wrong-noalloc": _ACTIONS,
    "finaliser-misuse": _ACTIONS,
    "use-after-free": ("reads", "writes", "owner-unregistered"),
    "overrun": ("block", "string"),
    "bad-value": ("returns", "stores", "passes"),
}
# These are states, not events: a block that has leaked by one dump is in the next one too.
LASTING_ERRORS = "leak", "root-leak"

# By family, as `valgrind --tool=gccost --gccost-list-ids=yes` lists them.
KNOWN: dict[str, Collection[str]] = {
    "block": set(BlockKind),
    "can-measure": set(Capability),
    "check": set(Check),
    "ending": set(Ending),
    "cause": set(Cause),
    "reason": set(ReasonId),
    "root": set(RootKind),
    "error": {f"{kind}/{detail}" for kind, details in ERRORS.items() for detail in details},
    "sites-off": {"unknown-layout", "unexpected-heap", "other-collector"},
    "part": {"program", "barrier", "alloc", "foreign", "trampoline"},
    "phase": {
        *("minor", "roots", "mark", "sweep", "copy", "compact", "weak"),
        *("finalise", "heap", "stack", "wait", "entry", "other"),
    },
    "span": {"minor", "major", "compaction", "other"},
    "syscall": {"memory", "mapping", "waiting", "other"},
}
