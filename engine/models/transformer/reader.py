"""Any masked language model, through its own forward pass, with the vocabulary head only at the targets."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

# The families' files subclass the reader, and must not import torch for it.
if TYPE_CHECKING:
    from torch import Tensor
else:
    Tensor = Any

SOFTMAX_ROWS = {"cpu": 16}  # at a time: a second copy of all the logits would leave the processor's cache


@dataclass(frozen=True)
class Batch:
    """Variants of some texts of one length, all on the model's device."""

    texts: Tensor  # (texts, length), token ids
    text: Tensor  # (variants,): which of them each variant is
    hide: Tensor  # (variants, length), bool
    rows: Tensor  # (reads,): the variant of each read, ascending
    positions: Tensor  # (reads,): the piece to predict

    @property
    def ids(self) -> Tensor:
        """(variants, length), with nothing hidden."""
        return self.texts[self.text]

    @property
    def targets(self) -> Tensor:
        """(reads,): the token that stands at each read."""
        return self.texts[self.text[self.rows], self.positions]


def log_totals(logits: Tensor) -> Tensor:
    """What a softmax subtracts from each row of logits."""
    import torch

    parts = logits.split(SOFTMAX_ROWS.get(logits.device.type, len(logits)))
    return torch.cat([part.float().logsumexp(-1) for part in parts])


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

    def layer_vectors(self, batch: Batch) -> Tensor:
        """Every layer at each read: (reads, layers, hidden)."""
        import torch

        output = self.model.base_model(**self.inputs(batch), output_hidden_states=True)
        _, *layers = output.get("hidden_states") or output.decoder_hidden_states
        return torch.stack([self.at_reads(states, batch) for states in layers], dim=1)

    def log_probs(self, batch: Batch) -> Tensor:
        """Of the token that stands at each read: (reads,)."""
        logits = self.logits(batch)
        return logits.gather(1, batch.targets[:, None])[:, 0] - log_totals(logits)

    def distinct_logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Rows of logits, which reads may share, and the row of each read."""
        import torch

        return self.logits(batch), torch.arange(len(batch.rows), device=batch.rows.device)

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
