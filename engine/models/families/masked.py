"""Masked language models: a word is hidden by a mask token for each of its pieces."""

from typing import Any

from engine.models.scores.cpmi import CPMI
from engine.models.spec import Family
from engine.models.transformer.reader import MaskedReader
from engine.models.transformer.ways import Transformer


def _reader(model: Any, mask_id: int) -> MaskedReader:
    from engine.models.transformer.bert import BertReader

    return (BertReader if BertReader.fits(model) else MaskedReader)(model, mask_id)


MASKED = Family(
    name="masked",
    title="masked language model",
    explanation="A model such as BERT guesses a hidden word from the words on both sides of it.",
    citation="Devlin, Chang, Lee and Toutanova (2019)",
    score=CPMI,
    transformer=Transformer(
        fits=lambda config: not config.get("is_encoder_decoder"),
        auto_class="AutoModelForMaskedLM",
        reader=_reader,
        passes=lambda layers: layers - 1.2,  # the tuned pass saves most of the first and the last
        int8_architectures=("bert", "distilbert", "roberta", "xlm-roberta", "camembert"),
        padding=(("albert", "after"),),  # before the sentence, it made guesses in whole sentences worse
    ),
)
