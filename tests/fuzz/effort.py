# SPDX-License-Identifier: GPL-2.0-or-later
"""How much the randomised tests try.

By default they are short, and the same on every run. GCCOST_FUZZ=N makes them N times as long, with
new seeds.
"""

import os

from hypothesis import HealthCheck, settings

IS_SEEDED = "GCCOST_FUZZ" not in os.environ
FACTOR = int(os.environ.get("GCCOST_FUZZ", "1"))

# For one input.
MOST_SECONDS = 20
MOST_MEGABYTES = 1024


def examples(number):
    return settings(
        max_examples=number * FACTOR,
        derandomize=IS_SEEDED,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
