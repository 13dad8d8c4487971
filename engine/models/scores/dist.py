"""How far a word's vector moves when another word is hidden too."""

from typing import TYPE_CHECKING

from engine.models.protocol import Passage, Scorer
from engine.models.spec import ModelSpec, Score
from engine.models.transformer.reader import Tensor

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained


def _scorer(pretrained: "Pretrained", spec: ModelSpec) -> Scorer:
    from engine.models.transformer.scorers import LayerScorer, VectorScorer

    return LayerScorer(pretrained, _moved, spec.layer) if spec.layer else VectorScorer(pretrained, _moved)


def _moved(passage: Passage, words: object, vectors: Tensor, alone: Tensor) -> Tensor:
    return (vectors - alone).norm(dim=-1)


DIST = Score(
    name="dist",
    title="Dist",
    explanation="How far a hidden word's vector moves when another word is hidden too, in the last layer "
    "or in layer N.",
    citation="Wu, Chen, Kao and Liu (2020)",
    meaning="how far its vector moves when “{other}” is hidden too",
    signed=False,
    suits=lambda family: family.is_encoder,
    scorer=_scorer,
    per_layer=True,
    layer_optional=True,
    work=lambda pieces: (1, 0),
)
