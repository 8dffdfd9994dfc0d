# SPDX-License-Identifier: GPL-2.0-or-later
"""The rules of the FFI that were broken. The JSON has them as findings."""

from ..ids import LASTING_ERRORS
from ..places import read_caller, read_place
from ..stubs import Error
from ..values import Record, number
from .analysis import Analysis, Reading


def _read(record: Record, reading: Reading) -> list[Error]:
    """Each error has a record of its own."""
    profile = reading.profile
    error = Error(
        str(record["kind"]),
        str(record["severity"]),
        read_place(reading.function(record["function"]).name, record),
        number(record["count"]),
        number(record["bytes"]),
        str(record["detail_id"]),
        str(record["detail"]),
        profile.runtime.name if profile.runtime else None,
        read_caller(record),
        read_caller(record, "other"),
    )
    reading.id("error", f"{error.kind}/{error.detail_id}")
    profile.errors.append(error)
    return profile.errors


ERRORS: Analysis[list[Error]] = Analysis(
    name="errors",
    record="error",
    read=_read,
    add=lambda terms, _: [error for term in terms for error in term],
    nothing=list,
    as_json=lambda _: {},
    without_state=lambda errors: [error for error in errors if error.kind not in LASTING_ERRORS],
)
