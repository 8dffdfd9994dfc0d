# SPDX-License-Identifier: GPL-2.0-or-later
"""A growing heap, so that the interpreter starts full collections by itself, and puts some off."""

import gc
import os


class Cycle:
    def __init__(self):
        self.itself = self

    def __del__(self):
        gc.collect()  # does nothing, since a collection is under way


gc.set_threshold(100, 3, 3)
kept = []
for i in range(15_000):
    kept.append([i])
    if i % 1000 == 0:
        Cycle()
for generation in 0, 1, 2:
    gc.collect(generation)
print(*(generation["collections"] for generation in gc.get_stats()), flush=True)
os._exit(0)  # before the collections of an orderly shutdown
