# SPDX-License-Identifier: GPL-2.0-or-later
"""The values of OCAMLRUNPARAM that are worth a try. A runtime ignores letters that it lacks."""

from collections.abc import Mapping

VARIABLE = "OCAMLRUNPARAM"
TUNABLE_RUNTIMES = frozenset({"ocaml"})  # those that read it

# Each ladder trades more and more memory for time.
LADDERS = (
    ("s=1M", "s=4M", "s=8M", "s=32M"),  # the minor heap, in words
    ("o=200", "o=400", "o=800"),  # the space overhead
    ("M=200,m=200,n=1M", "M=1000,m=1000,n=1M"),  # the memory that custom blocks hold
    ("O=1000000",),  # no automatic compaction, on OCaml 4
)
# For a budget that the default exceeds.
FRUGAL_STEPS = ("s=256k,o=80", "s=256k,o=40", "s=32k,o=20,M=20")


def current(environment: Mapping[str, str]) -> str:
    """The runtime reads the second variable only if the first is not set."""
    return environment.get(VARIABLE, environment.get("CAMLRUNPARAM", ""))


def combined(setting: str, step: str) -> str:
    """An entry is known by its first letter."""
    replaced = {entry[0] for entry in step.split(",")}
    kept = [entry for entry in setting.split(",") if entry and entry[0] not in replaced]
    return ",".join([*kept, step])
