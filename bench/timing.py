"""Times one statement inside a peer, for the table of methods."""

import itertools
import time
from typing import Any

BATCH_SECONDS = 0.0004
COPIES = 4


def nanoseconds(namespace: dict[str, Any], statement: str, seconds: float) -> float:
    """The time of the fastest of many short batches, which other processes seldom disturb."""
    body = f"        {statement}\n" * COPIES
    exec(f"def batch(passes):\n    for _ in passes:\n{body}", namespace)
    batch = namespace["batch"]
    passes, batches, best = 1, 0, float("inf")
    end = time.perf_counter() + seconds
    while batches < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        batch(itertools.repeat(None, passes))
        taken = time.perf_counter() - start
        best = min(best, taken / passes)
        if taken < BATCH_SECONDS:
            passes *= 2
        else:
            batches += 1
    return best * 1e9 / COPIES
