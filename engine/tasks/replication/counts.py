"""Counts on the PUD treebanks that ship without their words, so that real results show offline.

`make packs` rebuilds them from the packs; the models that need no pack are run then.
"""

from functools import cache

import pandas as pd

from engine.paths import ASSETS
from engine.trees.decoding import DEFAULT_DECODING

FOLDER = ASSETS / "results"
ALL, SHORT = "all", "short"
TABLES = ("scores", "by_length", "by_label")


@cache
def shipped_counts(name: str) -> pd.DataFrame:
    """A table in `FOLDER`. The rows of those in `TABLES` start with treebank, context and model."""
    return pd.read_csv(FOLDER / f"{name}.csv", keep_default_na=False, na_values=[""])


def shipped_scores(treebank: str, subset: str = ALL, decoding: str = str(DEFAULT_DECODING)) -> pd.DataFrame:
    """A row for each model and context that has counts there."""
    scores = shipped_counts("scores")
    return scores[(scores[["treebank", "subset", "decoding"]] == [treebank, subset, decoding]).all(axis=1)]
