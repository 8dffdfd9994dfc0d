# SPDX-License-Identifier: GPL-2.0-or-later
import pytest
from hypothesis import settings

pytest.register_assert_rewrite("browsing", "harness")

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")
