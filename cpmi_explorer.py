"""CPMI Explorer's public Python interface. All that is under `engine` is internal and free to change."""

from engine.errors import CpmiError
from engine.notebook import Drawing, Evaluation, ScoredSentence, draw, evaluate, score

__all__ = ["CpmiError", "Drawing", "Evaluation", "ScoredSentence", "draw", "evaluate", "score"]
