from functools import cache
from itertools import product

import numpy as np
import pytest

from engine.models.trained.arborescence import best_heads
from engine.treebank.sentence import ROOT


def is_tree(heads):
    reached = {ROOT}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads) if head in reached}
    return heads.count(ROOT) == 1 and len(reached) == len(heads) + 1


@cache
def all_trees(count):
    return np.array([heads for heads in product(range(ROOT, count), repeat=count) if is_tree(heads)])


def totals(scores, heads):
    words = np.arange(len(scores))
    return scores[words, np.where(np.equal(heads, ROOT), words, heads)].sum(-1)


@pytest.mark.parametrize("count", range(1, 6))
def test_it_finds_the_best_of_all_single_rooted_trees(count):
    chance = np.random.default_rng(count)
    for trial in range(150):
        scores = chance.normal(size=(count, count)) + np.eye(count) * chance.normal(0, 2)
        scores = scores.round() if trial % 2 else scores  # ties
        heads = best_heads(scores)
        assert is_tree(heads)
        assert totals(scores, heads) == pytest.approx(totals(scores, all_trees(count)).max())


def test_a_long_sentence_in_which_every_word_would_be_the_root():
    assert is_tree(best_heads(np.random.default_rng(0).normal(size=(300, 300)) + 9 * np.eye(300)))
