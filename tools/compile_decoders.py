"""Run each compiled function once, which leaves its machine code in numba's disk cache."""

import numpy as np

from engine.treebank.typed import from_words
from engine.trees.baselines import length_matched
from engine.trees.decoding import DECODERS, Decoding, decode
from engine.trees.directed import all_heads, best_heads

if __name__ == "__main__":
    for decoder in DECODERS:
        decode(np.zeros((2, 2)), (0, 1), Decoding(decoder))
    all_heads(np.zeros(4), np.array([2]))
    best_heads(np.zeros((2, 2)))
    length_matched(from_words(["word"]), seed=0)
