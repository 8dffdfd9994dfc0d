# SPDX-License-Identifier: GPL-2.0-or-later
"""Checks of a profile against the same program run natively, and under Callgrind."""

from harness import callgrind, execute


def gc_share(result):
    return 100 * result.json["gc"]["Ir"] / result.total


def callgrind_share(build, folder, command, entry_points, **options):
    """The percentage of the run beneath the entry points, none of which may call another."""
    toggles = [f"--toggle-collect={name}" for name in entry_points]
    inside = callgrind(build, folder, [*toggles, *command], **options)["Ir"]
    return 100 * inside / callgrind(build, folder, command, **options)["Ir"]


def assert_behaves_natively(result, command, folder):
    native = execute(command, folder)
    assert (result.done.stdout, result.done.returncode) == (native.stdout, native.returncode)


def notes_of(result):
    return " ".join(result.json["notes"])
