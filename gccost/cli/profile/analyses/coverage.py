# SPDX-License-Identifier: GPL-2.0-or-later
"""Which of the program's stubs ran, and so were checked."""

from ..model import Profile
from ..places import Place, read_place
from ..stubs import Coverage
from ..values import Json, Record, number
from .analysis import Analysis, Reading


def _read(record: Record, _: Reading) -> Coverage:
    entries = record["stubs"]
    return Coverage({read_place(str(e["function"]), e): number(e["ran"]) > 0 for e in entries})


def _add(terms: list[Coverage], _: Profile) -> Coverage:
    """A stub is covered if any process ran it."""
    has_run: dict[Place, bool] = {}
    for term in terms:
        for stub, ran in term.has_run.items():
            has_run[stub] = ran or has_run.get(stub, False)
    return Coverage(has_run)


def _as_json(profile: Profile) -> Json:
    if (coverage := profile.coverage) is None:
        return {"coverage": None}
    not_run = [stub._asdict() for stub in coverage.not_run]
    return {"coverage": {"stubs": len(coverage.has_run), "ran": coverage.ran, "not_run": not_run}}


COVERAGE: Analysis[Coverage] = Analysis(
    name="coverage",
    record="coverage",
    read=_read,
    add=_add,
    nothing=lambda: Coverage({}),
    as_json=_as_json,
)
