"""The pair of words that the diagram, the heatmap and the explanation all point at."""

import math

from engine.scoring.scores import Scores
from engine.treebank.sentence import Edge, Sentence
from engine.trees.decoding import Decoding
from ui.state import change, setting


def clicked_pair(sentence: Sentence) -> Edge | None:
    low, _, high = setting("pair").partition("-")
    if low.isdecimal() and high.isdecimal() and len(low + high) < 9 and int(low) < int(high) < len(sentence):
        return int(low), int(high)
    return None


def explained_pair(scores: Scores, decoding: Decoding) -> Edge | None:
    """The clicked one, or else the strongest arc."""
    pairs = scores.pair_scores(decoding)
    return clicked_pair(scores.sentence) or max(
        sorted(scores.edges(decoding)),
        key=lambda edge: -math.inf if math.isnan(pairs[edge]) else pairs[edge],
        default=None,
    )


def choose_pair(pair: Edge | None) -> None:
    change(pair=pair and f"{pair[0]}-{pair[1]}")
