"""Which inputs a table needs, each distinct one once, and where to read each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class MaskPlan:
    """Inputs in the order to run them, near pairs first; reads sorted by their input."""

    masks: Indices  # (inputs, 4): two half-open ranges of positions to hide
    input: Indices  # (reads,), and so are the rest
    position: Indices  # the piece that is predicted
    target: Indices
    hidden: Indices  # equal to `target` on the diagonal

    def only(self, reads: NDArray[np.bool_]) -> "MaskPlan":
        used, inputs = np.unique(self.input[reads], return_inverse=True)
        return MaskPlan(
            self.masks[used], inputs, self.position[reads], self.target[reads], self.hidden[reads]
        )


def joined(plans: Sequence[MaskPlan]) -> MaskPlan:
    """One plan after another."""
    firsts = np.cumsum([0, *(len(plan.masks) for plan in plans)])
    return MaskPlan(
        np.concatenate([plan.masks for plan in plans]),
        np.concatenate([plan.input + first for plan, first in zip(plans, firsts, strict=False)]),
        np.concatenate([plan.position for plan in plans]),
        np.concatenate([plan.target for plan in plans]),
        np.concatenate([plan.hidden for plan in plans]),
    )


def plan_masked(bounds: Indices, wanted: NDArray[np.bool_], chain_rule: bool = True) -> MaskPlan:
    """Hide the target and one more word. The input that hides both whole serves both directions.

    By the chain rule, a piece is scored with the earlier pieces of its word in view.
    """
    target, hidden, position = _reads(bounds, wanted)
    own = np.stack([position if chain_rule else bounds[target], bounds[target + 1]], axis=1)
    other = np.stack([bounds[hidden], bounds[hidden + 1]], axis=1)
    other[target == hidden] = 0
    masks = np.where((target < hidden)[:, None], np.hstack([own, other]), np.hstack([other, own]))
    return _share_inputs(
        (np.abs(target - hidden), np.minimum(target, hidden)), masks, position, target, hidden
    )


def plan_left_to_right(bounds: Indices, wanted: NDArray[np.bool_]) -> MaskPlan:
    """One input for each hidden word gives its whole column, and one with nothing hidden the diagonal."""
    target, hidden, position = _reads(bounds, np.tril(wanted))
    masks = np.zeros((len(target), 4), np.int64)
    masks[:, 0], masks[:, 1] = bounds[hidden], bounds[hidden + 1]
    masks[target == hidden] = 0
    return _share_inputs((), masks, position, target, hidden)


def _reads(bounds: Indices, wanted: NDArray[np.bool_]) -> tuple[Indices, Indices, Indices]:
    """One read for each piece of each wanted entry's target."""
    word_of_piece = np.repeat(np.arange(len(wanted)), np.diff(bounds))
    piece, hidden = np.nonzero(wanted[word_of_piece])
    return word_of_piece[piece], hidden, piece + bounds[0]


def _share_inputs(
    priority: tuple[Indices, ...], masks: Indices, position: Indices, target: Indices, hidden: Indices
) -> MaskPlan:
    distinct, inputs = np.unique(np.column_stack([*priority, masks]), axis=0, return_inverse=True)
    order = np.argsort(inputs, kind="stable")
    return MaskPlan(distinct[:, -4:], inputs[order], position[order], target[order], hidden[order])
