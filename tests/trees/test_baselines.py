from collections import Counter

import numpy as np

from engine.trees.baselines import adjacent, length_matched, random_matrix
from engine.trees.metrics import Agreement, agreement, jaccard
from tests.support import sentence
from tests.trees.test_decoders import all_trees, is_tree

COMMA = sentence("Well , she sat on mats .", "4 4 4 0 6 4 4")


def lengths(edges):
    return sorted(high - low for low, high in edges)


def test_a_comma_leaves_its_neighbours_adjacent():
    assert adjacent(COMMA) == {(0, 2), (2, 3), (3, 4), (4, 5)}


def test_agreement_by_hand():
    counts = agreement(COMMA, {(0, 2), (2, 3), (3, 5), (2, 4)})
    assert counts == Agreement(
        gold_edges=4, predicted=4, correct=2, near_gold=2, near_predicted=2, near_correct=1
    )
    assert (counts.uuas, counts.adjacent_uuas) == (0.5, 0.5)
    assert jaccard({(0, 1), (1, 2)}, {(0, 1), (0, 2)}) == 1 / 3


def test_one_word_has_no_score_rather_than_nan():
    assert agreement(sentence("Hello", "0"), set()).uuas is None


def test_random_baselines_follow_their_seed():
    assert np.array_equal(random_matrix(COMMA, 1), random_matrix(COMMA, 1))
    assert not np.array_equal(random_matrix(COMMA, 1), random_matrix(COMMA, 2))
    assert length_matched(COMMA, 1) == length_matched(COMMA, 1)


def test_length_matched_is_near_uniform_over_the_trees_with_those_lengths():
    gold = sentence("a b c d e", "2 0 5 5 2")
    possible = {tree for tree in all_trees(5, False) if lengths(tree) == lengths(gold.edges)}
    drawn = Counter(length_matched(gold, seed) for seed in range(300 * len(possible)))
    assert set(drawn) == possible
    assert all(220 < count < 380 for count in drawn.values())


def test_length_matched_ends_on_a_long_hard_sentence():
    star = sentence(" ".join(["w"] * 200), "0" + " 1" * 199)
    edges = length_matched(star, 0)
    assert is_tree(edges, 200) and lengths(edges) == lengths(star.edges) and edges != star.edges
