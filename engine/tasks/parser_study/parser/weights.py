"""The averaged perceptron's weights, laid out for few cache misses.

An open-addressing table maps a feature's key to its row in one pool. A row exists only once its feature has
been updated. It starts as a short list of (action, weight) pairs, and turns dense when it outgrows that.
"""

from typing import NamedTuple

import numpy as np

from engine.tasks.parser_study.parser.compiled import BLOCK, add_row, kernel, prefetch

KEY, ROW = range(2)  # a slot's columns. ROW is the row's start in the pool << SIZE_BITS | its number of pairs
SIZE_BITS = 4
DENSE = (1 << SIZE_BITS) - 1  # in place of a number of pairs
MOST_PAIRS = 8
SLOTS_USED, POOL_USED, STEPS = range(3)


class Weights(NamedTuple):
    slots: np.ndarray  # (a power of two, 2); the key 0 marks a free slot
    pool: np.ndarray  # float32, which holds the whole numbers of training exactly
    timed: np.ndarray  # beside each weight, the sum of its changes times the step of each
    counts: np.ndarray
    actions: int
    width: int  # of a dense row: the actions, rounded up to whole blocks


def no_weights(actions: int) -> Weights:
    slots, counts = np.zeros((1, 2), np.int64), np.zeros(3, np.int64)
    width = -(-actions // BLOCK) * BLOCK
    return Weights(slots, np.zeros(0, np.float32), np.zeros(0, np.int64), counts, actions, width)


@kernel
def _needs(weights: Weights, features: int) -> tuple[int, int]:
    """The slots and the pool that are enough, at worst, after updating so many more features."""
    slots = 2 * (weights.counts[SLOTS_USED] + features)
    return slots, weights.counts[POOL_USED] + features * (weights.width + 4 * MOST_PAIRS)


@kernel
def has_room(weights: Weights, features: int) -> bool:
    slots, pool = _needs(weights, features)
    return slots <= len(weights.slots) and pool <= len(weights.pool)


def with_room(weights: Weights, features: int) -> Weights:
    """Arrays grow here and not in compiled code, because numpy asks the system for huge pages."""
    slots, pool = _needs(weights, features)
    if slots > len(weights.slots):
        larger = np.zeros((1 << slots.bit_length(), 2), np.int64)
        _rehash(weights.slots, larger)
        weights = weights._replace(slots=larger)
    if pool > len(weights.pool):
        used = weights.counts[POOL_USED]
        grown = weights._replace(pool=np.zeros(3 * pool, np.float32), timed=np.zeros(3 * pool, np.int64))
        grown.pool[:used], grown.timed[:used] = weights.pool[:used], weights.timed[:used]
        return grown
    return weights


@kernel
def _find(slots: np.ndarray, key: int) -> np.uint64:
    """The key's slot, or the free one where it belongs."""
    mask = np.uint64(len(slots) - 1)
    slot = np.uint64(key) & mask
    while slots[slot, KEY] != key and slots[slot, KEY] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _rehash(old: np.ndarray, new: np.ndarray) -> None:
    for slot in range(len(old)):
        if old[slot, KEY] != 0:
            free = _find(new, old[slot, KEY])
            new[free, KEY], new[free, ROW] = old[slot, KEY], old[slot, ROW]


@kernel
def score(weights: Weights, keys: np.ndarray, rows: np.ndarray, scores: np.ndarray) -> None:
    """Fill `scores` (width,). `rows` (2, features) is scratch space.

    The work goes in passes, so that the features wait for memory together and not in turn.
    """
    slots, pool = weights.slots, weights.pool
    for key in keys:
        prefetch(slots, key & (len(slots) - 1))
    for action in range(len(scores)):
        scores[action] = 0
    dense = sparse = 0
    for key in keys:
        row = slots[_find(slots, key), ROW]
        prefetch(pool, row >> SIZE_BITS)
        rows[0, np.uint64(dense)] = rows[1, np.uint64(sparse)] = row  # sorted without a branch to mispredict
        dense += row & DENSE == DENSE
        sparse += (row & DENSE != DENSE) & (row != 0)
    for index in range(dense):
        add_row(scores, pool, rows[0, index] >> SIZE_BITS)
    for index in range(sparse):
        start, pairs = rows[1, index] >> SIZE_BITS, rows[1, index] & DENSE
        for pair in range(pairs):
            at = start + 2 * pair  # unsigned below, to spare numba's check for negative indices
            scores[np.uint32(pool[np.uint64(at)])] += pool[np.uint64(at + 1)]


@kernel
def update(weights: Weights, keys: np.ndarray, right: int, wrong: int) -> None:
    for key in keys:
        slot = _find(weights.slots, key)
        if weights.slots[slot, KEY] == 0:
            weights.slots[slot, KEY] = key
            weights.counts[SLOTS_USED] += 1
        for action, change in ((right, 1), (wrong, -1)):
            at = _place(weights, slot, action)
            weights.pool[at] += change
            weights.timed[at] += change * weights.counts[STEPS]


@kernel
def _place(weights: Weights, slot: np.uint64, action: int) -> int:
    """Where the pool holds this feature's weight for the action. The place is made if it is new."""
    pool, timed = weights.pool, weights.timed
    start, pairs = weights.slots[slot, ROW] >> SIZE_BITS, weights.slots[slot, ROW] & DENSE
    if pairs == DENSE:
        return start + action
    for at in range(start, start + 2 * pairs, 2):
        if pool[at] == action:
            return at + 1
    free = weights.counts[POOL_USED]
    if pairs == MOST_PAIRS:
        weights.counts[POOL_USED] += weights.width
        for at in range(start, start + 2 * pairs, 2):
            pool[free + int(pool[at])], timed[free + int(pool[at])] = pool[at + 1], timed[at + 1]
        weights.slots[slot, ROW] = free << SIZE_BITS | DENSE
        return free + action
    if pairs in (0, 2, 4):  # full: move to a row twice as long
        weights.counts[POOL_USED] += max(4, 4 * pairs)
        for at in range(2 * pairs):
            pool[free + at], timed[free + at] = pool[start + at], timed[start + at]
        start = free
    weights.slots[slot, ROW] = start << SIZE_BITS | (pairs + 1)
    pool[start + 2 * pairs] = action
    return start + 2 * pairs + 1


@kernel
def average(weights: Weights) -> None:
    """Replace each weight by its mean over all steps. Training cannot go on after this."""
    for at in range(weights.counts[POOL_USED]):
        weights.pool[at] -= weights.timed[at] / weights.counts[STEPS]
