# SPDX-License-Identifier: GPL-2.0-or-later
"""Each mode has one line that costs, and prints what the collector has freed."""

import collections
import ctypes
import gc
import sys


def churn(n):
    return len([[n], [n], [n], [n]])


def row(n):
    return [n, [n]]


def load(count):
    rows = []
    for n in range(count):
        rows.append(row(churn(n)))
    return rows


def callers():
    def few():
        return list(map(row, range(20_000)))

    def many():
        return list(map(row, range(60_000)))

    return few(), many()


class Node:
    def __init__(self, parent):
        self.parent, self.children = parent, []


def cycles(are_broken):
    for _ in range(40_000):
        parent = Node(None)
        parent.children.append(Node(parent))
        if are_broken:
            parent.children.clear()


def leak(keep):
    for n in range(60_000):
        keep([n] * 10)


def waiting(n):
    kept = [n] * 100
    yield
    yield kept


def serve():
    seen = {}
    for n in range(100_000):
        seen[n] = [n] * 10
    raise TimeoutError


history = collections.deque()
mode = sys.argv[1]
if mode in ("freeze", "garbage"):
    gc.disable()
if mode == "threshold":
    gc.set_threshold(100_000)
if mode in ("load", "freeze", "threshold"):
    data = load(60_000)
if mode == "freeze":
    gc.freeze()
    gc.enable()
if mode == "callers":
    data = callers()
if mode == "result":
    data = [[[n] for n in range(1000)] for _ in range(700)]
if mode == "batches":
    for _ in range(6):
        data = [[[n]] for n in range(40_000)]
if mode == "generators":
    data = list(map(waiting, range(2000)))
    history.extend(map(next, data))
if mode == "strings":
    data = []
    for _ in range(700_000):
        data.append("text")
if mode == "interrupted":
    serve()
if mode in ("cycles", "broken", "garbage"):
    cycles(mode == "broken")
if mode == "leak":
    leak(history.append)
if mode == "reference":
    leak(lambda item: ctypes.pythonapi.Py_IncRef(ctypes.c_void_p(id(item))))
if mode == "ask":
    for _ in range(40):
        gc.collect()
print([each["collected"] for each in gc.get_stats()])
