"""Counting distinct substrings in linear time, with a generalised suffix automaton.

It gives the same count as the generalised suffix tree that the paper uses.
"""

from collections.abc import Sequence

import numpy as np

from engine.tasks.parser_study.parser.compiled import kernel

SYMBOLS = 4
LINK, LENGTH = SYMBOLS, SYMBOLS + 1  # a node's columns, after its transition on each symbol
NONE, START = 0, 1
BOUNDARY = -1


def distinct_substrings(strings: Sequence[np.ndarray]) -> int:
    """Non-empty substrings of any of the strings (of symbols 0 to 3), each counted once."""
    text = np.concatenate([part for string in strings for part in (string, [BOUNDARY])], dtype=np.int64)
    return _count(text, np.zeros((2 * len(text) + 2, LENGTH + 1), np.int32))


@kernel
def _count(text: np.ndarray, nodes: np.ndarray) -> int:
    used, last = START + 1, START
    for symbol in text:
        if symbol == BOUNDARY:
            last = START
        elif nodes[last, symbol] != NONE:  # an earlier string has come this way
            last, used = _follow(nodes, last, symbol, used)
        else:
            node, last, used = last, used, used + 1
            nodes[last, LENGTH], nodes[last, LINK] = nodes[node, LENGTH] + 1, START
            while node != NONE and nodes[node, symbol] == NONE:
                nodes[node, symbol] = last
                node = nodes[node, LINK]
            if node != NONE:
                nodes[last, LINK], used = _follow(nodes, node, symbol, used)
    total = 0
    for node in range(START + 1, used):
        total += nodes[node, LENGTH] - nodes[nodes[node, LINK], LENGTH]
    return total


@kernel
def _follow(nodes: np.ndarray, node: int, symbol: int, used: int) -> tuple[int, int]:
    """The node just one symbol longer than this one, split off if need be; and the number of nodes in use."""
    target, clone = nodes[node, symbol], used
    if nodes[target, LENGTH] == nodes[node, LENGTH] + 1:
        return target, used
    for column in range(LENGTH):
        nodes[clone, column] = nodes[target, column]
    nodes[clone, LENGTH], nodes[target, LINK] = nodes[node, LENGTH] + 1, clone
    while node != NONE and nodes[node, symbol] == target:
        nodes[node, symbol] = clone
        node = nodes[node, LINK]
    return clone, used + 1
