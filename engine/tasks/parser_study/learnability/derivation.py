"""The canonical derivation of each gold tree: at every step, the first of the cheapest moves."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.tasks.parser_study.parser.compiled import kernel
from engine.tasks.parser_study.parser.encoding import EncodedTrees
from engine.tasks.parser_study.parser.transitions import LEFT, RIGHT, advance, begin, cheapest_move, room_for


def derivations(corpus: EncodedTrees) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each sentence its moves, and its words (as places in the corpus) in the order they get a head.

    Words that never get one follow in sentence order.
    """
    room = room_for(corpus)
    for sentence, (start, stop) in enumerate(pairwise(corpus.starts.tolist())):
        most_moves = 2 * (stop - start)
        moves, attached_at = np.zeros(most_moves, np.int8), np.full(stop - start, most_moves)
        steps = _derive(room[: begin(room, corpus, sentence)], moves, attached_at)
        yield moves[:steps], start + attached_at.argsort(kind="stable")


@kernel
def _derive(state: np.ndarray, moves: np.ndarray, attached_at: np.ndarray) -> int:
    top, front, step = 0, 1, 0
    while front < len(state) - 1:
        move = moves[step] = cheapest_move(state, top, front)
        if move in (LEFT, RIGHT):
            attached_at[(top if move == LEFT else front) - 1] = step
        top, front = advance(state, top, front, move, 0)
        step += 1
    return step
