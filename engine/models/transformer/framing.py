"""Where the program of Hoover et al. frames a model's input otherwise than its tokenizer would."""

from dataclasses import dataclass

from engine.models.protocol import Passage


@dataclass(frozen=True)
class Framing:
    opens_with_cls: bool = False  # XLM's tokenizer opens with <s>, but the model was trained on </s>
    separates_left: bool = True  # a separator follows the left context

    def departures(self, passage: Passage) -> list[str]:
        """Those that change this passage's input. They go into its cache key, and into no other."""
        found = {"cls": self.opens_with_cls, "joined": bool(passage.left) and not self.separates_left}
        return [name for name, applies in found.items() if applies]


USUAL = Framing()
_BY_ARCHITECTURE = {"xlm": Framing(opens_with_cls=True), "bart": Framing(separates_left=False)}


def framing_of(architecture: str, left_to_right: bool) -> Framing:
    return USUAL if left_to_right else _BY_ARCHITECTURE.get(architecture, USUAL)
