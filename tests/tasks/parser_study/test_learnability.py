import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.tasks.parser_study.learnability.derivation import derivations
from engine.tasks.parser_study.learnability.measures import distance, learnability, predictability
from engine.tasks.parser_study.learnability.substrings import distinct_substrings
from engine.tasks.parser_study.learnability.trigrams import END, START, UNKNOWN, TrigramModel
from tests.schemes.trees import encoded, tree

STRINGS = st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=14), min_size=1, max_size=5)


def test_the_worked_derivations():
    corpus = encoded(tree("2 0 5 5 2"), tree("2 0 2 5 2"))
    moves, orders = zip(*derivations(corpus), strict=True)
    assert ["".join("SELR"[move] for move in each) for each in moves] == ["SLRSSLLR", "SLRRSLER"]
    assert (orders[0] + 1).tolist() == [1, 2, 4, 3, 5]
    assert [distinct_substrings([each]) for each in moves] == [29, 31]
    measures = learnability(corpus, corpus)
    assert (measures["derivation complexity"], measures["derivation complexity, summed"]) == (53, 60)


def test_every_word_of_a_non_projective_tree_is_in_the_order_once():
    [(_, order)] = derivations(encoded(tree("3 4 0 3")))
    assert sorted(order) == [0, 1, 2, 3]


@given(STRINGS)
def test_substrings_equal_brute_force(strings):
    found = {tuple(each[a:b]) for each in strings for b in range(len(each) + 1) for a in range(b)}
    assert distinct_substrings([np.array(each) for each in strings]) == len(found)


def test_distance_leaves_out_the_root_and_unattached_words():
    unattached = replace(tree("0 1 1"), heads=(-1, 0, None))
    assert distance(encoded(tree("2 0 5 5 2"), unattached)) == (1 + 2 + 1 + 3 + 1) / 5
    assert distance(encoded(tree("0"))) == 0


def test_predictability_is_the_conditional_entropy():
    # ROOT → V twice; V → N, N, N, A; so 4 of the 6 arcs have the entropy of (3/4, 1/4).
    corpus = encoded(tree("2 0 2", upos="N V N"), tree("0 1 1", upos="V N A"))
    assert predictability(corpus) == pytest.approx(4 / 6 * (2 - 0.75 * math.log2(3)))


def test_kneser_ney_on_a_worked_example():
    model = TrigramModel([[0, 1], [0, 1], [0, 2]])  # 2 is seen once, so it is the unknown symbol
    unigram = (1 - 0.75 + 0.75 * 4 * (1 / 4)) / 5  # 5 kinds of bigram, ending in 4 different symbols
    bigram = (1 - 0.75 + 0.75 * 2 * unigram) / 2
    assert model.probability((START, 0, 1)) == pytest.approx((2 - 0.75 + 0.75 * 2 * bigram) / 3)
    steps = [(START, START, 0), (START, 0, UNKNOWN), (0, UNKNOWN, END)]
    assert model.perplexity([[0, 9]]) == pytest.approx(math.prod(map(model.probability, steps)) ** (-1 / 3))


@given(STRINGS, st.integers(-1, 3), st.integers(-1, 3))
def test_trigram_probabilities_sum_to_one(strings, first, second):
    model = TrigramModel(strings)
    chances = [model.probability((first, second, last)) for last in (*model.known, END, UNKNOWN)]
    assert min(chances) > 0 and sum(chances) == pytest.approx(1)
