"""BART: a mask for each piece, and the decoder is fed the same masked ids, shifted."""

from engine.models.scores.cpmi import CPMI
from engine.models.spec import Family
from engine.models.transformer.reader import Batch, MaskedReader, Tensor
from engine.models.transformer.ways import Transformer


class BartReader(MaskedReader):
    def inputs(self, batch: Batch) -> dict[str, Tensor]:
        inputs = super().inputs(batch)
        shifted = inputs["input_ids"].roll(1, dims=1)
        shifted[:, 0] = self.model.config.decoder_start_token_id
        return inputs | {"decoder_input_ids": shifted}


ENCODER_DECODER = Family(
    name="encoder_decoder",
    title="encoder-decoder",
    explanation="BART reads a sentence with some words masked, and writes it out again.",
    citation="Lewis et al. (2020)",
    score=CPMI,
    transformer=Transformer(
        fits=lambda config: config.get("model_type") == "bart",
        auto_class="AutoModelForSeq2SeqLM",
        reader=BartReader,
        passes=lambda layers: layers * 2.3,
    ),
)
