import numpy as np
import pytest

from engine.trees.close_calls import close_calls
from engine.trees.decoding import DECODERS, Decoding, decode


def symmetric(values):
    return np.triu(values, 1) + np.triu(values, 1).T


@pytest.mark.parametrize("seed", range(40))
def test_settling_close_calls_gives_the_exact_trees_for_a_few_of_the_pairs(seed):
    random, size = np.random.default_rng(seed), 14
    exact = symmetric(random.exponential(size=(size, size)))
    slack = symmetric(np.full((size, size), 0.15))
    known = exact + slack * symmetric(random.choice([-0.99, 0.99], (size, size)))
    while (close := close_calls(known, slack)).any():
        known[close], slack[close] = exact[close], 0
    for decoding in map(Decoding, DECODERS):
        assert decode(known, range(size), decoding) == decode(exact, range(size), decoding)
    assert (slack > 0).mean() > 0.5


@pytest.mark.parametrize("size", [0, 1, 2])
def test_a_tree_without_rivals_has_no_close_call(size):
    assert not close_calls(np.zeros((size, size)), np.ones((size, size))).any()
