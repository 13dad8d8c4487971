"""The Mann–Whitney count of wins, in every resample of sentences at once."""

import numpy as np
from numpy.typing import NDArray

from engine.compiled import compiled


@compiled(nogil=True)
def rank_sums(
    scores: NDArray[np.float64], is_gold: NDArray[np.bool_], rows: NDArray[np.int64], draws: NDArray[np.uint8]
) -> NDArray[np.float64]:
    """(3, resamples): how often a gold pair outscores another, with ties as half; how many are gold; how
    many are not. `scores` ascend, and `draws[row]` says how often each resample holds that pair's sentence.

    >>> scores, is_gold = np.array([1.0, 2.0, 2.0]), np.array([False, False, True])
    >>> rank_sums(scores, is_gold, np.zeros(3, np.int64), np.ones((1, 1), np.uint8)).ravel().tolist()
    [1.5, 1.0, 2.0]
    """
    count = draws.shape[1]
    wins, gold, others = np.zeros(count), np.zeros(count, np.int32), np.zeros(count, np.int32)
    start = 0
    while start < len(scores):
        end = start + 1
        while end < len(scores) and scores[end] == scores[start]:
            end += 1
        # Gold pairs win half against those below the tie, and half against those up to its end.
        for step in range(3):
            for pair in range(start, end):
                drawn = draws[rows[pair]]
                if step != 1 and is_gold[pair]:
                    for resample in range(count):
                        wins[resample] += 0.5 * drawn[resample] * others[resample]
                elif step == 1:
                    tally = gold if is_gold[pair] else others
                    for resample in range(count):
                        tally[resample] += drawn[resample]
        start = end
    return np.stack((wins, gold.astype(np.float64), others.astype(np.float64)))
