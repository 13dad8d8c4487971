"""Left-to-right models: a word is hidden by zeroing its input embeddings, and read one place earlier.

An attention mask alone would leak a word that stands just before the target, since the prediction is
read at that word's own position.
"""

from torch import Tensor

from engine.models.transformer.readers.masked import Batch, MaskedReader


class CausalReader(MaskedReader):
    def inputs(self, batch: Batch) -> dict[str, Tensor]:
        embeddings = self.model.get_input_embeddings()(batch.ids)
        return {"inputs_embeds": embeddings * ~batch.hide[:, :, None]}

    def at_reads(self, states: Tensor, batch: Batch) -> Tensor:
        return states[batch.rows, batch.positions - 1]
