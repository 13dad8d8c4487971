"""Any masked language model, through its own forward pass, with the vocabulary head only at the targets."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

# The families' files subclass the reader, and must not import torch for it.
if TYPE_CHECKING:
    from torch import Tensor
else:
    Tensor = Any


@dataclass(frozen=True)
class Batch:
    """Variants of one input, all on the model's device."""

    ids: Tensor  # (length,)
    hide: Tensor  # (variants, length), bool
    rows: Tensor  # (reads,): the variant of each read, ascending
    positions: Tensor  # (reads,): the piece to predict


class MaskedReader:
    def __init__(self, model: Any, mask_id: int) -> None:
        self.model, self.mask_id = model, mask_id

    def inputs(self, batch: Batch) -> dict[str, Tensor]:
        return {"input_ids": batch.ids.where(~batch.hide, self.mask_id)}

    def at_reads(self, states: Tensor, batch: Batch) -> Tensor:
        return states[batch.rows, batch.positions]

    def vectors(self, batch: Batch) -> Tensor:
        """The last layer at each read: (reads, hidden)."""
        return self.at_reads(self.model.base_model(**self.inputs(batch))[0], batch)

    def logits(self, batch: Batch) -> Tensor:
        """(reads, vocabulary)"""
        narrowed = False

        def keep_reads(module: Any, arguments: Any, output: Any) -> None:
            nonlocal narrowed
            states = output.get("last_hidden_state") if isinstance(output, dict) else None
            if states is not None and states.shape[:2] == batch.hide.shape:
                output["last_hidden_state"] = self.at_reads(states, batch)[None]
                narrowed = True

        # Heads differ from one architecture to the next, but each works position by position.
        with self.model.base_model.register_forward_hook(keep_reads):
            logits = self.model(**self.inputs(batch), return_dict=True).logits
        return logits[0] if narrowed else self.at_reads(logits, batch)
