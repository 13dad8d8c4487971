from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from engine.tasks.parser_study.parser.transitions import (
    FORBIDDEN,
    LEFT,
    REDUCE,
    RIGHT,
    SHIFT,
    advance,
    begin,
    cost,
    labelled_cost,
    read_heads,
    room_for,
)
from tests.schemes.trees import encoded, projective_trees, tree


def first_state(sentence):
    corpus = encoded(sentence)
    room = room_for(corpus)
    return room[: begin(room, corpus, 0)]


def after(sentence, moves):
    state, top, front = first_state(sentence), 0, 1
    for move in moves:
        top, front = advance(state, top, front, "SELR".index(move), 0)
    return state, top, front


def successors(stack, front, gold):
    """Arc-eager once more: move → (next state, gold arcs built). The stack holds (word, has head)."""
    if front > len(gold):
        return {}
    top, has_head = stack[-1]
    found = {
        SHIFT: (((*stack, (front, False)), front + 1), 0),
        RIGHT: (((*stack, (front, True)), front + 1), gold[front - 1] == top),
    }
    if has_head:
        found[REDUCE] = ((stack[:-1], front), 0)
    elif top != 0:
        found[LEFT] = ((stack[:-1], front), gold[top - 1] == front)
    return found


def compare_with_search(gold):
    """Check each move in each reachable state, and return how many such pairs there are."""

    @cache
    def most_correct(plain):
        return max(
            (built + most_correct(then) for then, built in successors(*plain, gold).values()), default=0
        )

    start = (((0, False),), 1)
    todo, seen, pairs = [(start, first_state(tree(" ".join(map(str, gold)))))], {start}, 0
    while todo:
        plain, state = todo.pop()
        top, front, options = plain[0][-1][0], plain[1], successors(*plain, gold)
        for move in (SHIFT, REDUCE, LEFT, RIGHT) if options else ():
            if move not in options:
                assert cost(state, top, front, move) == FORBIDDEN
                continue
            pairs += 1
            then, built = options[move]
            assert cost(state, top, front, move) == most_correct(plain) - built - most_correct(then)
            following = state.copy()
            assert advance(following, top, front, move, 0) == (then[0][-1][0], then[1])
            if then not in seen:
                seen.add(then)
                todo.append((then, following))
    return pairs


def test_costs_equal_exhaustive_search_on_all_projective_trees_of_up_to_five_words():
    golds = [[head + 1 for head in heads] for size in range(1, 6) for heads in projective_trees(size)]
    assert len(golds) == 344
    assert sum(map(compare_with_search, golds)) == 104_578


def test_a_wrong_label_costs_one_only_on_a_gold_arc():
    state, top, front = after(tree("2 0", "a b"), "S")
    assert [labelled_cost(state, top, front, LEFT, label) for label in (0, 1)] == [0, 1]
    assert [labelled_cost(state, top, front, RIGHT, label) for label in (0, 1)] == [2, 2]


def test_a_word_without_a_gold_head_may_go_anywhere():
    state, top, front = after(replace(tree("0 1"), heads=(-1, None)), "R")
    assert [cost(state, top, front, move) for move in (SHIFT, REDUCE, RIGHT)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("moves", "expected"), [("SSS", [0, 1, 1]), ("SLSS", [2, 0, 2]), ("RERS", [0, 0, 1]), ("SRS", [0, 1, 1])]
)
def test_words_left_without_a_head_go_to_the_first_root(moves, expected):
    heads = np.zeros(3, np.int32)
    read_heads(after(tree("0 1 1"), moves)[0], heads)
    assert heads.tolist() == expected
