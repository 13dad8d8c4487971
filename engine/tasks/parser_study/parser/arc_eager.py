"""Training with a dynamic oracle and exploration (Goldberg & Nivre 2012), and greedy parsing.

Actions are numbered SHIFT, REDUCE, then LEFT and RIGHT in turn for each label.
"""

from typing import NamedTuple

import numpy as np

from engine.progress import Progress, silent
from engine.tasks.parser_study.parser.compiled import kernel, scramble
from engine.tasks.parser_study.parser.encoding import NO_HEAD, EncodedTrees
from engine.tasks.parser_study.parser.features import ATOMS, FEATURES, extract
from engine.tasks.parser_study.parser.transitions import (
    LEFT,
    REDUCE,
    RIGHT,
    SHIFT,
    advance,
    allowed,
    begin,
    cheapest_move,
    cost,
    labelled_cost,
    read_heads,
    room_for,
)
from engine.tasks.parser_study.parser.weights import (
    STEPS,
    Weights,
    average,
    has_room,
    no_weights,
    score,
    update,
    with_room,
)

# Raise this with any change in this package that alters a result: it is part of each cached run's key.
# numba watches only a function's own file, so after editing what others import, delete `__pycache__` too.
METHOD = 1
EPOCHS = 15
EPOCHS_WITHOUT_EXPLORING = 2
FOLLOWS_IN_TEN = 9
SENTENCES_PER_REPORT = 2000


class _Scratch(NamedTuple):
    room: np.ndarray
    atoms: np.ndarray
    keys: np.ndarray
    rows: np.ndarray
    scores: np.ndarray


def train(corpus: EncodedTrees, seed: int, epochs: int = EPOCHS, progress: Progress = silent) -> Weights:
    weights = no_weights(actions=2 + 2 * (int(corpus.labels.max()) + 1))
    scratch = _scratch(corpus, weights)
    most_updates = 2 * len(scratch.room) * FEATURES  # in one sentence
    random = np.random.RandomState(seed)  # unlike Generator, its stream is the same in every numpy
    sentences = len(corpus.starts) - 1
    for epoch in range(epochs):
        order, salt = random.permutation(sentences), int(random.randint(1 << 62, dtype=np.int64))
        explore = epoch >= EPOCHS_WITHOUT_EXPLORING
        done = 0
        while done < sentences:
            progress("Training", epoch + done / sentences, epochs)
            weights = with_room(weights, most_updates)
            done += _learn(weights, corpus, order[done : done + SENTENCES_PER_REPORT], explore, salt, scratch)
    average(weights)
    return weights


def parse(weights: Weights, corpus: EncodedTrees) -> np.ndarray:
    """Each word's head, from 1 within its sentence; 0 is the root."""
    heads = np.zeros_like(corpus.heads)
    _parse(weights, corpus._replace(heads=np.full_like(heads, NO_HEAD)), heads, _scratch(corpus, weights))
    return heads


def attachment_score(heads: np.ndarray, gold: EncodedTrees) -> float:
    """UAS: the share of the words, punctuation aside, that have their gold head."""
    return float((heads == gold.heads)[gold.punctuation == 0].mean())


def _scratch(corpus: EncodedTrees, weights: Weights) -> _Scratch:
    atoms, keys, rows = (np.zeros(shape, np.int64) for shape in (ATOMS, FEATURES, (2, FEATURES)))
    return _Scratch(room_for(corpus), atoms, keys, rows, np.zeros(weights.width, np.float32))


@kernel
def _move_and_label(action: int) -> tuple[int, int]:
    return (action, 0) if action < LEFT else (LEFT + (action & 1), (action >> 1) - 1)


@kernel
def _predict(weights: Weights, state: np.ndarray, top: int, front: int, scratch: _Scratch) -> int:
    """The allowed action with the best score; on a tie, the first."""
    scores = scratch.scores
    extract(state, top, front, scratch.atoms, scratch.keys)
    score(weights, scratch.keys, scratch.rows, scores)
    best = REDUCE if allowed(state, top, REDUCE) and scores[REDUCE] > scores[SHIFT] else SHIFT
    highest = scores[best]
    first, stride = (LEFT, 1) if allowed(state, top, LEFT) else (RIGHT, 2)
    for action in range(first, weights.actions, stride):
        if scores[action] > highest:
            best, highest = action, scores[action]
    return best


@kernel
def _correct(state: np.ndarray, top: int, front: int, predicted: int, scores: np.ndarray) -> int:
    """Among the cheapest actions, the one with the best score."""
    lowest = cost(state, top, front, cheapest_move(state, top, front))
    move, label = _move_and_label(predicted)
    if labelled_cost(state, top, front, move, label) == lowest:
        return predicted
    best = -1
    for action in range(len(scores)):
        move, label = _move_and_label(action)
        is_cheapest = labelled_cost(state, top, front, move, label) == lowest
        if is_cheapest and (best < 0 or scores[action] > scores[best]):
            best = action
    return best


@kernel
def _learn(
    weights: Weights, corpus: EncodedTrees, order: np.ndarray, explore: bool, salt: int, scratch: _Scratch
) -> int:
    """Train on these sentences while the weights have room, and return how many that was."""
    for done in range(len(order)):
        state = scratch.room[: begin(scratch.room, corpus, order[done])]
        if not has_room(weights, 2 * len(state) * FEATURES):
            return done
        top, front = 0, 1
        while front < len(state) - 1:
            action = _predict(weights, state, top, front, scratch)
            correct = _correct(state, top, front, action, scratch.scores[: weights.actions])
            if action != correct:
                update(weights, scratch.keys, correct, action)
                if not (explore and scramble(salt + weights.counts[STEPS]) % 10 < FOLLOWS_IN_TEN):
                    action = correct
            weights.counts[STEPS] += 1
            move, label = _move_and_label(action)
            top, front = advance(state, top, front, move, label)
    return len(order)


@kernel
def _parse(weights: Weights, corpus: EncodedTrees, heads: np.ndarray, scratch: _Scratch) -> None:
    for sentence in range(len(corpus.starts) - 1):
        state = scratch.room[: begin(scratch.room, corpus, sentence)]
        top, front = 0, 1
        while front < len(state) - 1:
            move, label = _move_and_label(_predict(weights, state, top, front, scratch))
            top, front = advance(state, top, front, move, label)
        read_heads(state, heads[corpus.starts[sentence] :])
