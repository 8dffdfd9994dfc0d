"""Keeps one tree, and drops others that only the cycle collector can free."""

import gc
import os
import sys


def build(depth):
    return [build(depth - 1), build(depth - 1)] if depth else None


keep = build(15)
for _ in range(int(sys.argv[1])):
    tree = build(11)
    tree.append(tree)
gc.collect()
print(*(generation["collections"] for generation in gc.get_stats()), flush=True)
os._exit(0)  # before the collections of an orderly shutdown
