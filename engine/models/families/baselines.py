"""Trees that use no model, for a model's score to be set against."""

from functools import partial

from engine.errors import CpmiError
from engine.models.families.recipe import AS_HEAD
from engine.models.scores.own import OWN
from engine.models.spec import Family
from engine.treebank.sentence import Edge, Sentence
from engine.trees import baselines


def _length_matched(sentence: Sentence, seed: int) -> frozenset[Edge]:
    if not sentence.has_tree:
        raise CpmiError(
            "The lengthmatched baseline copies a tree's arc lengths, and this sentence has no tree."
        )
    return baselines.length_matched(sentence, seed)


_baseline = partial(Family, title="baseline", score=OWN, is_baseline=True, operations=1e7)
ADJACENT = _baseline(
    name="adjacent",
    explanation="The `adjacent` baseline links each word to the next.",
    tree=lambda sentence, seed: baselines.adjacent(sentence),
)
RANDOM = _baseline(
    name="random", explanation="The `random` baseline decodes random scores.", matrix=baselines.random_matrix
)
LENGTH_MATCHED = _baseline(
    name="lengthmatched",
    explanation="The `lengthmatched` baseline draws a random tree with arcs as long as the linguists'.",
    tree=_length_matched,
    copies_tree=True,
)
FREQUENCY = _baseline(
    name="frequency",
    explanation="The `frequency` baseline gives each word a near and rare word as its head.",
    score=AS_HEAD,
    mixes=True,
)
