"""CPMI Explorer's public Python interface. All that is under `engine` is internal and free to change."""

from engine.api.experiments import Finding, ScoredStimuli, find, stimuli
from engine.api.notebook import Drawing, Evaluation, ScoredSentence, draw, evaluate, score
from engine.errors import CpmiError

__all__ = [
    "CpmiError",
    "Drawing",
    "Evaluation",
    "Finding",
    "ScoredSentence",
    "ScoredStimuli",
    "draw",
    "evaluate",
    "find",
    "score",
    "stimuli",
]
