"""What readers see of a model in a table: its title, which names the way of hiding."""

from collections.abc import Iterable

import pandas as pd

from engine.corpus.comparison import titles_of
from engine.models.spec import ModelSpec


def titled(table: pd.DataFrame, models: Iterable[ModelSpec]) -> pd.DataFrame:
    return table.assign(model=table["model"].map(titles_of(models)))
