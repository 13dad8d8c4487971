"""CPMI Explorer's public Python interface. All that is under `engine` is internal and free to change."""

from engine import __version__ as __version__
from engine.api.figures import Drawing, Figure
from engine.api.reports import Evaluation, Finding, ScoredStimuli, Tuning, evaluate, find, stimuli, tune
from engine.api.sentences import ScoredSentence, decode, draw, score
from engine.errors import CpmiError
from engine.report.report import bibtex
from engine.tasks.given_models import Model, model

__all__ = [
    "CpmiError",
    "Drawing",
    "Evaluation",
    "Figure",
    "Finding",
    "Model",
    "ScoredSentence",
    "ScoredStimuli",
    "Tuning",
    "bibtex",
    "decode",
    "draw",
    "evaluate",
    "find",
    "model",
    "score",
    "stimuli",
    "tune",
]
