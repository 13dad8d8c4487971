"""Contextualized pointwise mutual information."""

from typing import TYPE_CHECKING

from engine.models.protocol import Scorer
from engine.models.spec import ModelSpec, Score

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained


def _scorer(pretrained: "Pretrained", spec: ModelSpec) -> Scorer:
    from engine.models.transformer.scorers import WordScorer

    return WordScorer(pretrained)


def _int8_scorer(pretrained: "Pretrained") -> Scorer | None:
    from engine.models.transformer.int8.scorer import int8_scorer

    return int8_scorer(pretrained)


CPMI = Score(
    name="cpmi",
    title="CPMI",
    explanation="The logarithm of a word's probability with another word in view, divided by its "
    "probability with that word hidden.",
    citation="Hoover, Du, Sordoni and O’Donnell (2021)",
    meaning="log({seen} ÷ {unseen})",
    predicts="words",
    matrix=lambda values: values.diagonal()[:, None] - values,
    suits=lambda family: family.score.predicts == "words",
    scorer=_scorer,
    int8_scorer=_int8_scorer,
    work=lambda pieces: (2 * pieces - 1, 2 * pieces),
    hiding="zeros",
)
