"""How fast this processor multiplies matrices, for estimates before any scoring has been timed."""

import threading
import time

import numpy as np

# The first trial may meet the server still starting, so a few more follow, some time apart.
TRIALS, BETWEEN_TRIALS_S = 5, 10
_trials: list[tuple[float, float]] = []  # when, and the rate
_trying = threading.Lock()  # or every page that asks during a trial would start its own


def product_rate() -> float:
    """Float32 operations a second."""
    with _trying:
        if not _trials or (len(_trials) < TRIALS and time.monotonic() - _trials[-1][0] > BETWEEN_TRIALS_S):
            rate = _trial()
            _trials.append((time.monotonic(), rate))
    return max(rate for _, rate in _trials)


def _trial() -> float:
    """The best of a few products of some milliseconds."""
    left, right = np.ones((384, 768), np.float32), np.ones((768, 1536), np.float32)
    result, best = left @ right, np.inf
    for _ in range(8):
        started = time.perf_counter()
        np.matmul(left, right, out=result)
        best = min(best, time.perf_counter() - started)
    return 2 * left.size * right.shape[1] / best
