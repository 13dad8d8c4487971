"""BART: a mask for each piece, and the decoder is fed the same masked ids, shifted."""

from torch import Tensor

from engine.models.transformer.readers.masked import Batch, MaskedReader


class BartReader(MaskedReader):
    def inputs(self, batch: Batch) -> dict[str, Tensor]:
        inputs = super().inputs(batch)
        shifted = inputs["input_ids"].roll(1, dims=1)
        shifted[:, 0] = self.model.config.decoder_start_token_id
        return inputs | {"decoder_input_ids": shifted}
