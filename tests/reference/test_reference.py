# SPDX-License-Identifier: GPL-2.0-or-later
"""The stored figures. Nothing here measures."""

import pytest
from reference.measure import PAGE, TABLES, merge, stored_rows, tables


@pytest.mark.parametrize("major", ["4", "5"])
def test_each_major_version_has_enough_workloads(major):
    rows = [row for row in stored_rows() if row["ocaml"].startswith(f"{major}.")]
    assert len({row["name"] for row in rows}) >= 12
    assert len({row["program"] for row in rows}) >= 8


def test_the_page_shows_the_stored_figures():
    assert TABLES.search(PAGE.read_text()).group() == tables(stored_rows())


def test_measuring_one_version_keeps_the_others():
    old_4, old_5, removed, new_4 = (
        {"name": name, "ocaml": version, "gc_share": share}
        for name, version, share in [
            ("why3", "4.13", 0.1),
            ("why3", "5.4", 0.2),
            ("no-such-workload", "5.4", 0.3),
            ("why3", "4.13", 0.4),
        ]
    )
    assert merge([old_4, old_5, removed], [new_4]) == [new_4, old_5]
