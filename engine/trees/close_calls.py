"""Which roughly known scores could change a tree."""

import numpy as np
from numpy.typing import NDArray

from engine.trees.decoding import DECODERS, Decoding, Matrix, decode_steps


def close_calls(pairs: Matrix, slack: Matrix) -> NDArray[np.bool_]:
    """The pairs to compute exactly, where each score in `pairs` may be off by its `slack`. All are symmetric.

    A tree that still wins when its own pairs lose their slack and all others gain theirs wins whatever the
    errors are. So with no close call left, every decoder gives the tree of the exact scores.

    >>> pairs = np.array([[0, 5, 1.0], [5, 0, 1.1], [1.0, 1.1, 0]])
    >>> np.argwhere(np.triu(close_calls(pairs, np.full((3, 3), 0.2)))).tolist()
    [[0, 2], [1, 2]]
    """
    close = np.zeros(pairs.shape, bool)
    for decoder in DECODERS:
        tree = _tree(pairs, decoder)
        while True:  # exact scores will mostly be as they seem, so look past those that are already found
            left = np.where(close, 0, slack)
            doubtful = (tree ^ _tree(pairs + np.where(tree, -left, left), decoder)) & (left > 0)
            if not doubtful.any():
                break
            close |= doubtful
    return close


def _tree(pairs: Matrix, decoder: str) -> NDArray[np.bool_]:
    tree = np.zeros(pairs.shape, bool)
    for low, high in decode_steps(pairs, range(len(pairs)), Decoding(decoder, "max")):
        tree[low, high] = tree[high, low] = True
    return tree
