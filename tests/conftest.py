# SPDX-License-Identifier: GPL-2.0-or-later
import emulated
import pytest
from hypothesis import settings
from toolchains import ARCH, EMULATED

pytest.register_assert_rewrite("browsing", "harness")

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)  # before -m is applied
def pytest_collection_modifyitems(items):
    items[:] = [
        item for item in items if all(ARCH in mark.args for mark in item.iter_markers("only_on"))
    ]
    if EMULATED:
        items[:] = emulated.choose(items, EMULATED.name)
