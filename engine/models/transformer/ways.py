"""What differs between the families of transformers. It imports no model library."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from engine.models.protocol import Side
from engine.models.transformer.reader import MaskedReader


@dataclass(frozen=True, kw_only=True)
class Transformer:
    """How a family of Hugging Face models is told from its config.json, loaded and read."""

    fits: Callable[[Mapping[str, Any]], bool]
    auto_class: str
    reader: Callable[[Any, int], MaskedReader]  # from the model and its mask token's id
    mend: Callable[[Any], None] = lambda model: None  # for what transformers gets wrong in loading it
    passes: Callable[[int], float] = float  # its layers → what one input costs, in full layers
    int8_architectures: tuple[str, ...] = ()
    # Architectures that guess badly when they read little, with the side on which they get a padding text.
    padding: tuple[tuple[str, Side], ...] = ()
    # For a model that has no files: from a precision, a copy of it, its tokenizer and the loading report.
    copy: Callable[[str], tuple[Any, Any, Any]] | None = None
