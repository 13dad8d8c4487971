"""Left-to-right models: a word is hidden by zeroing its input embeddings, and read one place earlier.

An attention mask alone would leak a word that stands just before the target, since the prediction is
read at that word's own position.
"""

from collections.abc import Mapping
from typing import Any

from engine.models.scores.cpmi import CPMI
from engine.models.spec import Family
from engine.models.transformer.reader import MaskedReader
from engine.models.transformer.ways import Transformer

_TYPES = ("gpt2", "gpt_neo", "gpt_neox", "gptj", "opt", "llama", "bloom")


def _reader(model: Any, mask_id: int) -> MaskedReader:
    from engine.models.transformer.causal import CausalReader, PrefixReader

    return (PrefixReader if PrefixReader.fits(model) else CausalReader)(model, mask_id)


def _fits(config: Mapping[str, Any]) -> bool:
    kind = config.get("model_type")
    if kind in ("xlm", "flaubert"):
        return bool(config.get("causal"))
    says_so = str((config.get("architectures") or [""])[0]).endswith(("CausalLM", "LMHeadModel"))
    return (says_so or kind in _TYPES) and not config.get("is_encoder_decoder")


CAUSAL = Family(
    name="causal",
    title="left-to-right transformer",
    explanation="A model such as GPT-2 guesses each word from the words before it.",
    score=CPMI,
    left_to_right=True,
    transformer=Transformer(fits=_fits, auto_class="AutoModelForCausalLM", reader=_reader),
)
