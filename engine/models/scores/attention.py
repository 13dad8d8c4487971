"""One layer's attention, as a score."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.errors import CpmiError
from engine.models.protocol import Passage, ScoreTable, Wanted
from engine.models.spec import ModelSpec, Score

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained


class AttentionScorer:
    """One layer's attention, averaged over heads: the mean over a word's pieces, summed over the other's."""

    def __init__(self, pretrained: "Pretrained", spec: ModelSpec) -> None:
        self.pretrained, self.layer = pretrained, spec.layer

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        framed = self.pretrained.frame(passage)
        inside = slice(framed.bounds[0], framed.bounds[-1])
        attention = self._attention(framed.ids)[:, inside, inside]
        starts = framed.bounds[:-1] - framed.bounds[0]
        merged = np.add.reduceat(np.add.reduceat(attention, starts, axis=1), starts, axis=2)
        merged /= np.diff(framed.bounds)[:, None]
        merged[:, np.eye(len(wanted), dtype=bool)] = 0
        yield self.pretrained.layer_table(framed, merged, np.ones_like(wanted), self.layer)

    def _attention(self, ids: list[int]) -> NDArray[np.float32]:
        """(layers, pieces, pieces)"""
        import torch

        from engine.models.device import free_after_batch

        model = self.pretrained.model
        usual = model.config._attn_implementation
        model.set_attn_implementation("eager")  # the fused kernels never form the weights
        try:
            with torch.inference_mode():
                batch = torch.tensor([ids], device=self.pretrained.device)
                output = model.base_model(input_ids=batch, output_attentions=True)
        finally:
            model.set_attn_implementation(usual)
            free_after_batch(self.pretrained.device)
        layers = output.get("attentions") or output.get("encoder_attentions")
        if not layers:
            raise CpmiError(f"{self.pretrained.title} does not report its attention.")
        return torch.stack([layer[0].float().mean(0) for layer in layers]).cpu().numpy()


ATTENTION = Score(
    name="attention",
    title="Attention",
    explanation="The share of a word's attention that goes to another word in one layer, averaged over "
    "that layer's heads.",
    meaning="the share of its attention that goes to “{other}”",
    signed=False,
    suits=lambda family: family.transformer is not None,
    scorer=AttentionScorer,
    per_layer=True,
)
