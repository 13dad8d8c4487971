from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.treebank.sentence import ROOT
from engine.trees.directed import all_heads, best_heads

MATRICES = st.integers(1, 5).flatmap(lambda n: arrays(float, (n, n), elements=st.integers(-9, 9).map(float)))


def ancestors(heads, word):
    found = []
    while heads[word] != ROOT and len(found) <= len(heads):
        found.append(word := heads[word])
    return found


def is_projective_tree(heads):
    above = [ancestors(heads, word) for word in range(len(heads))]
    arcs = [(word, head) for word, head in enumerate(heads) if head != ROOT]
    return (
        heads.count(ROOT) == 1
        and all(len(each) < len(heads) for each in above)
        and all(head in above[k] for word, head in arcs for k in range(min(word, head) + 1, max(word, head)))
    )


TREES = {n: [*filter(is_projective_tree, product(range(-1, n), repeat=n))] for n in range(1, 6)}


def total(scores, heads):
    return sum(scores[word, head] for word, head in enumerate(heads) if head != ROOT)


def test_the_enumeration_has_every_tree():
    assert [len(trees) for trees in TREES.values()] == [1, 2, 7, 30, 143]


@settings(deadline=None, max_examples=300)
@given(MATRICES)
def test_it_finds_the_best_of_all_projective_trees(scores):
    heads, trees = tuple(best_heads(scores).tolist()), TREES[len(scores)]
    assert heads in trees
    assert total(scores, heads) == max(total(scores, tree) for tree in trees)


def test_many_sentences_at_once_give_each_ones_tree():
    sizes, generator = np.array([3, 0, 1, 12, 2]), np.random.default_rng(0)
    matrices = [generator.normal(size=(size, size)) for size in sizes]
    together = all_heads(np.concatenate([each.ravel() for each in matrices]), sizes)
    assert together.tolist() == [head for each in matrices for head in best_heads(each).tolist()]
