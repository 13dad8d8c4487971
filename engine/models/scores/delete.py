"""CPMI for a left-to-right model, with the other word taken out of the text."""

from dataclasses import replace
from typing import TYPE_CHECKING

from engine.models.protocol import Scorer
from engine.models.scores.cpmi import CPMI
from engine.models.spec import ModelSpec
from engine.models.transformer.reader import Batch, MaskedReader, Tensor

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained


class DeletingReader(MaskedReader):
    """Hidden pieces move to the end of their input, where no read can see them."""

    def __init__(self, reader: MaskedReader) -> None:
        super().__init__(reader.model, reader.mask_id)
        self._reader = reader

    def log_probs(self, batch: Batch) -> Tensor:
        return self._reader.log_probs(_closed_up(batch))

    def distinct_logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self._reader.distinct_logits(_closed_up(batch))

    def logits(self, batch: Batch) -> Tensor:
        return self._reader.logits(_closed_up(batch))


def _closed_up(batch: Batch) -> Batch:
    import torch

    texts = batch.ids.gather(1, batch.hide.int().argsort(dim=1, stable=True))
    positions = batch.positions - batch.hide.cumsum(1)[batch.rows, batch.positions]
    own_text = torch.arange(len(texts), device=texts.device)
    return Batch(texts, own_text, torch.zeros_like(batch.hide), batch.rows, positions)


def _scorer(pretrained: "Pretrained", spec: ModelSpec) -> Scorer:
    from engine.models.transformer.scorers import WordScorer

    scorer = WordScorer(pretrained)
    scorer.reader = DeletingReader(scorer.reader)
    return scorer


DELETE = replace(
    CPMI,
    name="delete",
    title="CPMI by deletion",
    explanation="CPMI for a left-to-right transformer, with the other word taken out of the text instead of "
    "being left as a blank.",
    citation="",
    suits=lambda family: family.is_decoder,
    scorer=_scorer,
    int8_scorer=None,
    hiding="deletion",
)
