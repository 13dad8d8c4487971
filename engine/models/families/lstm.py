"""The LSTMs that `cpmi train lstm` makes."""

from engine.models.protocol import Scorer
from engine.models.scores.cpmi import CPMI
from engine.models.spec import Family, ModelSpec


def _load(spec: ModelSpec, device: str, transformer: object) -> Scorer:
    from engine.models.device import choose_device
    from engine.models.trained.lstm import LstmScorer

    return LstmScorer(spec.weights_file, choose_device(device))


LSTM = Family(
    name="lstm",
    title="left-to-right LSTM",
    explanation="A small recurrent network guesses each word from the words before it.",
    score=CPMI,
    left_to_right=True,
    load=_load,
)
