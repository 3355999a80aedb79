"""Finding a leak of memory or of references."""

import gc
import sys
import tracemalloc

ROUNDS = 100


def leaks(call, held):
    """Tell whether each `call` keeps memory, or a reference to one of `held`."""

    def in_use():
        # The cache of attributes keeps each fresh name that datetime asks a time zone for.
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
        gc.collect()
        counts = sum(map(sys.getrefcount, held))
        return sys.getallocatedblocks(), tracemalloc.get_traced_memory()[0] / 16, counts

    def growth():
        before = in_use()
        for _ in range(ROUNDS):
            call()
        return max(after - first for first, after in zip(before, in_use(), strict=True))

    gc.freeze()  # A collection need not walk what earlier tests have loaded.
    tracemalloc.start()
    try:  # A leak grows in every round. The interpreter's own buffers grow only now and then.
        return all(growth() >= ROUNDS / 2 for _ in range(3))
    finally:
        tracemalloc.stop()
        gc.unfreeze()
