"""CPMI Explorer's public Python interface. All that is under `engine` is internal and free to change."""

from engine import __version__ as __version__
from engine.analyses.methods import bibtex
from engine.api.experiments import Finding, ScoredStimuli, find, stimuli
from engine.api.figures import Drawing, Figure
from engine.api.models import Model, model
from engine.api.sentences import ScoredSentence, decode, draw, score
from engine.api.treebanks import Evaluation, evaluate
from engine.errors import CpmiError

__all__ = [
    "CpmiError",
    "Drawing",
    "Evaluation",
    "Figure",
    "Finding",
    "Model",
    "ScoredSentence",
    "ScoredStimuli",
    "bibtex",
    "decode",
    "draw",
    "evaluate",
    "find",
    "model",
    "score",
    "stimuli",
]
