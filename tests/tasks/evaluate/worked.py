"""Three sentences and two models, small enough to work every statistic out by hand.

    sentence        gold arcs (label)                          one          two
    s1  a b , c d   a-b (det)  b-d (nsubj)  c-d (aux)          ab bc cd     ab bd cd
    s2  e f g       e-g (det)  f-g (amod)                      eg fg        ef eg
    s3  h           none

The comma does not count, so b-d has length 2 and b-c length 1.
"""

import numpy as np

from engine.corpus.study import Analyst, Study
from engine.models.resolve import resolve_model
from engine.treebank.sentence import Treebank
from tests.support import sentence

SENTENCES = (
    sentence("a b , c d", "2 5 5 5 0", "det nsubj punct aux root", "DET NOUN PUNCT AUX VERB", sent_id="s1"),
    sentence("e f g", "3 3 0", "det amod root", "DET ADJ NOUN", sent_id="s2"),
    sentence("h", "0", "root", "VERB", sent_id="s3"),
)
TREEBANK = Treebank("worked", SENTENCES)
# The matrix has this score at [low, high] and 0 elsewhere.
SCORES = {
    "one": [{(0, 1): 4, (1, 3): 2, (3, 4): 6}, {(0, 2): 8, (1, 2): 2}, {}],
    "two": [{(0, 1): 1, (1, 4): 1, (3, 4): 1}, {(0, 1): 1, (0, 2): 1}, {}],
}


def write_models(folder):
    """The paths of the two models, as npz files."""
    for name, scores in SCORES.items():
        matrices = {each.sent_id: np.zeros((len(each), len(each))) for each in SENTENCES}
        for matrix, entries in zip(matrices.values(), scores, strict=True):
            for pair, score in entries.items():
                matrix[pair] = score
        np.savez(folder / f"{name}.npz", **matrices)
    return [str(folder / f"{name}.npz") for name in SCORES]


def compare(models, treebank=TREEBANK, **settings):
    analyst = Analyst()
    return analyst.compare(analyst.survey(Study(treebank, tuple(map(resolve_model, models)), **settings)))
