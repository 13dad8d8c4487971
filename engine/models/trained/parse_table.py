"""A supervised parser's answer as a score table."""

import numpy as np
from numpy.typing import NDArray

from engine.models.protocol import Parse, ScoreTable
from engine.treebank.sentence import ROOT

ROOT_LABEL = "root"


def table_of(parse: Parse, head_probabilities: NDArray[np.float32]) -> ScoreTable:
    """`values[dependent, head]` is the head's probability, plus 1 where the parser chose that head."""
    values = head_probabilities.copy()
    for word, head in enumerate(parse.heads):
        if head != ROOT:
            values[word, head] += 1
    np.fill_diagonal(values, 0)
    return ScoreTable(values, parse=parse)
