"""The arc-eager transitions and their dynamic oracle (Goldberg & Nivre 2012).

A state is an array with a row for the root, one for each word, and a last row that stands for "no word",
together with the top of the stack and the front of the buffer. The stack is linked through the rows.
"""

import numpy as np

from engine.tasks.parser_study.parser.compiled import kernel, scramble
from engine.tasks.parser_study.parser.encoding import NO_HEAD, ROOT_SYMBOL, EncodedTrees

SHIFT, REDUCE, LEFT, RIGHT = range(4)
FORBIDDEN = 1 << 30  # the cost of a move that is not allowed

# Columns. Those that point at a word come first; add 1 to a left-hand column for the right-hand one.
HEAD, OUTERMOST, _, NEXT_INNER, BELOW, GOLD_HEAD = range(6)
FORM, TAG, LABEL, VALENCY, _, LABEL_SET, _ = range(6, 13)
# For the oracle: a word's gold dependents in the buffer, and those on the stack that have no head yet.
GOLD_LABEL, ON_STACK, IN_BUFFER, WAITING = range(13, 17)
COLUMNS = 17


def room_for(corpus: EncodedTrees) -> np.ndarray:
    return np.zeros((np.diff(corpus.starts).max(initial=0) + 2, COLUMNS), np.int64)


@kernel
def begin(room: np.ndarray, corpus: EncodedTrees, sentence: int) -> int:
    """Write the first state, whose top is 0 and whose front is 1, and return how many rows it takes."""
    start = corpus.starts[sentence]
    nothing = corpus.starts[sentence + 1] - start + 1
    state = room[: nothing + 1]
    for word in range(nothing + 1):
        for column in range(COLUMNS):
            state[word, column] = nothing if column <= GOLD_HEAD else 0
    state[0, FORM] = state[0, TAG] = ROOT_SYMBOL
    state[0, ON_STACK] = 1
    for word in range(1, nothing):
        at = start + word - 1
        state[word, FORM], state[word, TAG] = corpus.forms[at], corpus.tags[at]
        if corpus.heads[at] != NO_HEAD:
            state[word, GOLD_HEAD], state[word, GOLD_LABEL] = corpus.heads[at], corpus.labels[at]
        state[state[word, GOLD_HEAD], IN_BUFFER] += 1
    return len(state)


@kernel
def allowed(state: np.ndarray, top: int, move: int) -> bool:
    has_head = state[top, HEAD] != len(state) - 1
    if move == REDUCE:
        return has_head
    return move != LEFT or (top != 0 and not has_head)


@kernel
def cost(state: np.ndarray, top: int, front: int, move: int) -> int:
    """How many gold arcs could be built before the move and cannot after it. Exact for projective trees."""
    if not allowed(state, top, move):
        return FORBIDDEN
    nothing = len(state) - 1
    if move == REDUCE:
        return state[top, IN_BUFFER]
    if move == LEFT:
        return state[top, IN_BUFFER] + (front < state[top, GOLD_HEAD] < nothing)
    gold = state[front, GOLD_HEAD]
    if move == SHIFT:
        return state[front, WAITING] + state[gold, ON_STACK]
    return state[front, WAITING] + (gold != top and (state[gold, ON_STACK] == 1 or front < gold < nothing))


@kernel
def cheapest_move(state: np.ndarray, top: int, front: int) -> int:
    """On a tie: SHIFT, then REDUCE, then LEFT, then RIGHT."""
    best = SHIFT
    for move in (REDUCE, LEFT, RIGHT):
        if cost(state, top, front, move) < cost(state, top, front, best):
            best = move
    return best


@kernel
def labelled_cost(state: np.ndarray, top: int, front: int, move: int, label: int) -> int:
    """`cost`, and one more for a gold arc with the wrong label."""
    head, dependent = (front, top) if move == LEFT else (top, front)
    is_gold_arc = move >= LEFT and state[dependent, GOLD_HEAD] == head
    return cost(state, top, front, move) + (is_gold_arc and state[dependent, GOLD_LABEL] != label)


@kernel
def advance(state: np.ndarray, top: int, front: int, move: int, label: int) -> tuple[int, int]:
    """Make the move, and return the new top and front."""
    if move == LEFT:
        _attach(state, top, front, label)
        state[state[top, GOLD_HEAD], WAITING] -= 1
    elif move == RIGHT:
        _attach(state, front, top, label)
    elif move == SHIFT:
        state[state[front, GOLD_HEAD], WAITING] += 1
    if move in (LEFT, REDUCE):
        state[top, ON_STACK] = 0
        return state[top, BELOW], front
    state[front, ON_STACK], state[front, BELOW] = 1, top
    state[state[front, GOLD_HEAD], IN_BUFFER] -= 1
    return front, front + 1


@kernel
def _attach(state: np.ndarray, dependent: int, head: int, label: int) -> None:
    side = int(dependent > head)
    sibling = state[head, OUTERMOST + side]  # on each side, dependents arrive from the inside out
    state[dependent, HEAD], state[dependent, LABEL], state[dependent, NEXT_INNER] = head, label + 1, sibling
    state[head, OUTERMOST + side] = dependent
    state[head, VALENCY + side] += 1
    while sibling != len(state) - 1 and state[sibling, LABEL] != label + 1:
        sibling = state[sibling, NEXT_INNER]
    if sibling == len(state) - 1:
        state[head, LABEL_SET + side] ^= scramble(label + 1)


@kernel
def read_heads(state: np.ndarray, heads: np.ndarray) -> None:
    """Words left without a head go to the first root; if there is none, the first of them becomes it."""
    nothing = len(state) - 1
    root = 0
    for word in range(nothing - 1, 0, -1):
        if state[word, HEAD] == 0:
            root = word
    for word in range(1, nothing):
        heads[word - 1] = root if state[word, HEAD] == nothing else state[word, HEAD]
        if heads[word - 1] == 0 and root == 0:
            root = word
