"""Finding the weights under which a recipe's trees have the most arcs."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.scoring.scores import Scores
from engine.stats.estimate import Floats
from engine.treebank.sentence import ROOT, Sentence

ROUNDS, TRIES, KEPT = 24, 24, 8
FIRST_STEP, LAST_STEP = 0.5, 0.03  # on a sphere of radius 1, since the weights' scale changes no tree


class Practice:
    """Sentences with their ingredients laid end to end, so that one call decodes them all."""

    def __init__(self, scored: Sequence[Scores], gold: Sequence[Sentence]) -> None:
        self.ingredients = np.hstack([each.ingredients.reshape(len(each.ingredients), -1) for each in scored])
        self._sizes = np.array([len(sentence.scored) for sentence in gold])
        heads = np.array([s.scored.index(s.arcs[w]) if w in s.arcs else ROOT for s in gold for w in s.scored])
        self._words = np.flatnonzero(heads != ROOT)
        self._starts = np.repeat(np.cumsum(self._sizes) - self._sizes, self._sizes)[self._words]
        self._heads = heads[self._words]

    def merit(self, weights: Floats) -> int:
        """An arc counts once if it is found, and again if it points the right way."""
        from engine.trees.directed import all_heads

        heads = all_heads(weights @ self.ingredients, self._sizes)
        right = heads[self._words] == self._heads
        turned = heads[self._starts + self._heads] == self._words - self._starts
        return int(2 * right.sum() + turned.sum())


def best_weights(
    practice: Practice, start: Floats, free: Floats, seed: int, tick: Callable[[], None]
) -> Floats:
    """An evolution strategy: try steps in opposite pairs, and move toward the best, by ever smaller steps.

    Only weights that are `free` move. Merit has no gradient, and this search has no step, such as a matrix's
    decomposition, that would come out differently on another machine.
    """
    spread = practice.ingredients.std(axis=1)
    units = np.divide(free, spread, out=np.zeros_like(spread), where=spread > 1e-9)
    generator, ranks = np.random.default_rng(seed % 2**64), np.log((KEPT + 0.5) / np.arange(1, KEPT + 1))
    best = (practice.merit(start), start)
    point = start * spread
    for step in np.geomspace(FIRST_STEP, LAST_STEP, ROUNDS):
        point /= np.linalg.norm(point) or 1
        steps = step * generator.normal(size=(TRIES // 2, len(point))) * (units > 0)
        tried = point + np.vstack([steps, -steps])
        merits = np.array([practice.merit(each * units) for each in tried])
        point = np.average(tried[np.argsort(-merits, kind="stable")[:KEPT]], axis=0, weights=ranks)
        best = max(best, (practice.merit(point * units), point * units), key=lambda each: each[0])
        tick()
    return best[1]
