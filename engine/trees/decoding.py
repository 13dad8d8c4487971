"""From a matrix to a tree."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.errors import CpmiError
from engine.treebank.sentence import Edge

DECODERS = ("eisner", "prim")
SYMMETRIZERS = ("sum", "max", "upper", "lower")
Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Decoding:
    decoder: str = "eisner"
    symmetrize: str = "sum"
    absolute: bool = False

    def __post_init__(self) -> None:
        for option, known in (("decoder", DECODERS), ("symmetrize", SYMMETRIZERS)):
            if (value := getattr(self, option)) not in known:
                raise CpmiError(f"Unknown {option} {value!r}; use one of {', '.join(known)}.")

    def __str__(self) -> str:
        return f"{self.decoder}/{self.symmetrize}/{'abs' if self.absolute else 'signed'}"


DEFAULT_DECODING = Decoding()
ALL_DECODINGS = tuple(Decoding(*choice) for choice in product(DECODERS, SYMMETRIZERS, (False, True)))


def symmetrized(matrix: Matrix, decoding: Decoding) -> Matrix:
    """One score for each pair of words. The absolute value, if asked for, comes first."""
    if decoding.absolute:
        matrix = np.abs(matrix)
    if decoding.symmetrize == "sum":
        return matrix + matrix.T
    if decoding.symmetrize == "max":
        return np.fmax(matrix, matrix.T)
    below = np.tri(len(matrix), dtype=bool)
    return (
        np.where(below, matrix, matrix.T)
        if decoding.symmetrize == "lower"
        else np.where(below, matrix.T, matrix)
    )


def decode_steps(matrix: Matrix, scored: Sequence[int], decoding: Decoding) -> list[Edge]:
    """The maximum spanning tree over the `scored` words, in the order in which its edges are found."""
    # numba takes half a second to import, which the first page and `cpmi --help` need not wait for.
    from engine.trees import eisner, prim

    words = np.array(scored, np.int64)
    scores = symmetrized(matrix.take(words, 0).take(words, 1), decoding)
    decoder = eisner.eisner if decoding.decoder == "eisner" else prim.prim
    return [(low, high) for low, high in words[decoder(np.ascontiguousarray(scores, np.float64))].tolist()]


def decode(matrix: Matrix, scored: Sequence[int], decoding: Decoding) -> frozenset[Edge]:
    return frozenset(decode_steps(matrix, scored, decoding))


def hung(edges: Iterable[Edge], root: int) -> dict[int, int]:
    """Dependent → head, when an undirected tree hangs from `root`.

    >>> hung([(0, 1), (1, 2)], root=1)
    {0: 1, 2: 1}
    """
    neighbours = defaultdict(list)
    for low, high in sorted(edges):
        neighbours[low].append(high)
        neighbours[high].append(low)
    heads: dict[int, int] = {}
    for word in (reached := [root]):
        reached += (new := [other for other in neighbours[word] if other != heads.get(word)])
        heads |= dict.fromkeys(new, word)
    return heads
