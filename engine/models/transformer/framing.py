"""Where a model's input is framed otherwise than its tokenizer's special tokens suggest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.models.protocol import Passage


@dataclass(frozen=True)
class Framing:
    opens_with_cls: bool = False  # XLM's tokenizer opens with <s>, but the model was trained on </s>
    separates_left: bool = True  # a separator follows the left context
    opens_as_tokenizer: bool = False  # for a left-to-right model whose texts do not open with its BOS
    start: str = ""  # for one that has no BOS, and whose EOS ends a turn of a chat rather than a text

    def departures(self, passage: Passage) -> list[str]:
        """Those that change this passage's input. They go into its cache key, and into no other."""
        found = {
            "cls": self.opens_with_cls,
            "joined": bool(passage.left) and not self.separates_left,
            "start": self.opens_as_tokenizer or bool(self.start),
            "unopened": not passage.opened,
        }
        return [name for name, applies in found.items() if applies]


USUAL = Framing()
# As in the program of Hoover et al.
_BOTH_WAYS = {"xlm": Framing(opens_with_cls=True), "bart": Framing(separates_left=False)}
_LEFT_TO_RIGHT = dict.fromkeys(("xglm", "biogpt"), Framing(opens_as_tokenizer=True))


def ends_as_it_opens(config: Mapping[str, Any]) -> bool:
    return config.get("bos_token_id") is not None and config["bos_token_id"] == config.get("eos_token_id")


def framing_of(architecture: str, left_to_right: bool, ends_as_it_opens: bool) -> Framing:
    """From config.json alone, since cache keys are made before the tokenizer is downloaded."""
    if architecture.startswith("qwen") and not ends_as_it_opens:
        return Framing(start="<|endoftext|>")
    return (_LEFT_TO_RIGHT if left_to_right else _BOTH_WAYS).get(architecture, USUAL)
