"""Trees that use no model. A random one depends on the seed and its own sentence, not on the sample."""

import zlib
from itertools import pairwise

import numpy as np

from engine.treebank.sentence import Edge, Sentence
from engine.trees.decoding import Matrix


def adjacent(sentence: Sentence) -> frozenset[Edge]:
    return frozenset(pairwise(sentence.scored))


def random_matrix(sentence: Sentence, seed: int) -> Matrix:
    matrix = _generator(sentence, seed).random((len(sentence), len(sentence)))
    np.fill_diagonal(matrix, 0)
    return matrix


def length_matched(sentence: Sentence, seed: int) -> frozenset[Edge]:
    """A random tree with the same arc lengths as the sentence's own."""
    from engine.trees.length_matched import NOISE_PER_EDGE, same_lengths

    place = {word: index for index, word in enumerate(sentence.scored)}
    longest_first = sorted(
        ((place[low], place[high]) for low, high in sentence.edges), key=lambda e: (e[0] - e[1], e)
    )
    gold = np.array(longest_first, np.int64).reshape(-1, 2)
    edges = same_lengths(gold, len(place), _generator(sentence, seed).random((NOISE_PER_EDGE, len(gold))))
    return frozenset((sentence.scored[low], sentence.scored[high]) for low, high in edges.tolist())


def _generator(sentence: Sentence, seed: int) -> np.random.Generator:
    words = " ".join(sentence.words).encode(errors="surrogatepass")
    return np.random.default_rng([seed % 2**64, zlib.crc32(words)])
