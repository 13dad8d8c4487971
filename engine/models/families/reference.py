"""The parsers that `cpmi train reference` makes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.models.protocol import Scorer
from engine.models.scores.own import OWN
from engine.models.spec import Family, ModelSpec

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained


def _load(spec: ModelSpec, device: str, transformer: Callable[[ModelSpec], "Pretrained"]) -> Scorer:
    from engine.models.trained.reference import ReferenceScorer

    if spec.encoder is None:
        raise ValueError(f"{spec.name} has no encoder")
    return ReferenceScorer(spec.weights_file, transformer(spec.encoder))


REFERENCE = Family(
    name="reference",
    title="supervised parser",
    explanation="A parser has learned from linguists' trees, so it shows what can be had with their help.",
    score=OWN,
    is_parser=True,
    load=_load,
)
