"""Nearly all the work is in finalisers, which the cycle collector calls."""

import gc


class Costly:
    def __del__(self):
        sum(n * n for n in range(100_000))


for _ in range(10):
    cycle = Costly()
    cycle.itself = cycle
del cycle
gc.collect()
