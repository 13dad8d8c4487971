"""XLNet: mask tokens, a permutation mask that hides them from all, and a target mapping for the reads."""

from typing import Any

from engine.models.scores.cpmi import CPMI
from engine.models.spec import Family
from engine.models.transformer.reader import Batch, MaskedReader, Tensor
from engine.models.transformer.ways import Transformer


class XLNetReader(MaskedReader):
    def inputs(self, batch: Batch) -> dict[str, Tensor]:
        unseen = batch.hide[:, None, :].expand(-1, batch.hide.shape[1], -1)
        return super().inputs(batch) | {"perm_mask": unseen.to(self.model.dtype)}

    def logits(self, batch: Batch) -> Tensor:
        import torch

        # Targets do not see each other, so the two reads of an input share its pass.
        slots = torch.arange(len(batch.rows), device=batch.rows.device) - torch.searchsorted(
            batch.rows, batch.rows
        )
        mapping = batch.hide.new_zeros((len(batch.hide), 2, batch.hide.shape[1]), dtype=self.model.dtype)
        mapping[batch.rows, slots, batch.positions] = 1
        return self.model(**self.inputs(batch), target_mapping=mapping, use_mems=False).logits[
            batch.rows, slots
        ]


def _in_one_precision(model: Any) -> None:
    """Whatever it is asked for, transformers makes XLNet's attention weights and positions in float32."""
    base, precision = model.base_model, model.get_input_embeddings().weight.dtype
    model.to(precision)
    positions = base.relative_positional_encoding
    base.relative_positional_encoding = lambda *sizes, **named: positions(*sizes, **named).to(precision)


PERMUTATION = Family(
    name="permutation",
    title="permutation language model",
    explanation="XLNet has learned to guess a word from any choice of the other words.",
    citation="Yang et al. (2019)",
    score=CPMI,
    transformer=Transformer(
        fits=lambda config: config.get("model_type") == "xlnet",
        auto_class="AutoModelForCausalLM",  # how transformers registers it
        reader=XLNetReader,
        mend=_in_one_precision,
        padding=(("xlnet", "before"),),  # as transformers' own pipeline has it
    ),
)
