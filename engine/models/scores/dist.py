"""How far a word's vector moves when another word is hidden too."""

from typing import TYPE_CHECKING

from engine.models.protocol import Scorer
from engine.models.spec import ModelSpec, Score

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained


def _scorer(pretrained: "Pretrained", spec: ModelSpec) -> Scorer:
    from engine.models.transformer.scorers import VectorScorer

    return VectorScorer(pretrained, lambda passage, words, vectors, alone: (vectors - alone).norm(dim=1))


DIST = Score(
    name="dist",
    title="Dist",
    explanation="How far a hidden word's vector in the last layer moves when another word is hidden too.",
    citation="Wu, Chen, Kao and Liu (2020)",
    meaning="how far its vector moves when “{other}” is hidden too",
    signed=False,
    suits=lambda family: family.is_encoder,
    scorer=_scorer,
    work=lambda pieces: (1, 0),
)
