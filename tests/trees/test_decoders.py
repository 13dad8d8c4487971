from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from engine.errors import CpmiError
from engine.trees.decoding import Decoding, decode, decode_steps, symmetrized

# Few values, so that ties are common; all are exact in binary, so that sums can be compared exactly.
SCORES = st.sampled_from([0.0, 0.0, 1.0, -1.0, 0.5, 2.25, -1500.0, -1e12, 7.0, float("nan")])
MATRICES = st.integers(1, 6).flatmap(
    lambda n: st.lists(SCORES, min_size=n * n, max_size=n * n).map(lambda cells: np.reshape(cells, (n, n)))
)


def is_tree(edges, size):
    graph = np.zeros((size, size))
    for edge in edges:
        graph[edge] = 1
    return len(edges) == size - 1 and connected_components(graph, directed=False)[0] == 1


def crosses(edges):
    return any(a < c < b < d for a, b in edges for c, d in edges)


@cache
def all_trees(size, projective):
    trees = (tree for tree in combinations(combinations(range(size), 2), size - 1) if is_tree(tree, size))
    return {frozenset(tree) for tree in trees if not (projective and crosses(tree))}


def worth(edges, scores):
    """Fewest NaN edges, then highest score, then shortest."""
    values = np.array([scores[edge] for edge in edges])
    return -np.isnan(values).sum(), np.nansum(values), -sum(high - low for low, high in edges)


def test_the_enumeration_finds_every_tree():
    assert [len(all_trees(size, False)) for size in range(2, 7)] == [1, 3, 16, 125, 1296]  # Cayley
    assert [len(all_trees(size, True)) for size in range(2, 7)] == [1, 3, 12, 55, 273]


@pytest.mark.parametrize("decoder", ["eisner", "prim"])
@given(MATRICES, st.sampled_from(["sum", "max", "upper", "lower"]), st.booleans())
def test_decoders_equal_brute_force(decoder, matrix, symmetrize, absolute):
    decoding = Decoding(decoder, symmetrize, absolute)
    scores, trees = symmetrized(matrix, decoding), all_trees(len(matrix), decoder == "eisner")
    found = decode(matrix, range(len(matrix)), decoding)
    assert found in trees
    assert worth(found, scores) == max(worth(tree, scores) for tree in trees)


@pytest.mark.parametrize("decoder", ["eisner", "prim"])
@pytest.mark.parametrize("value", [0, np.nan, -5000])
def test_all_ties_give_the_chain_even_for_200_words(decoder, value):
    assert decode(np.full((200, 200), float(value)), range(200), Decoding(decoder)) == {
        (i, i + 1) for i in range(199)
    }


def test_symmetrizers_by_hand():
    matrix = np.array([[0.0, -3], [1, 0]])
    signed = [symmetrized(matrix, Decoding(symmetrize=way))[0, 1] for way in ("sum", "max", "upper", "lower")]
    assert signed == [-2, 1, -3, 1]
    assert symmetrized(matrix, Decoding(absolute=True))[1, 0] == 4


def test_skipped_words_get_no_edge_and_prim_reports_its_order():
    matrix = np.array([[0.0, 9, 1, 5], [0, 0, 9, 9], [0, 0, 0, 2], [0, 0, 0, 0]])
    assert decode_steps(matrix, [0, 2, 3], Decoding("prim")) == [(0, 3), (2, 3)]
    assert decode(matrix, [], Decoding()) == decode(matrix, [], Decoding("prim")) == set()


def test_an_unknown_decoder_lists_the_known():
    with pytest.raises(CpmiError, match="eisner, prim"):
        Decoding("cky")
