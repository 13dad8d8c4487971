"""How far matches score above their controls, and how sure that is."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.stats.estimate import Estimate, Floats, quotient
from engine.stats.jackknife import jackknife

_PAIR = ["sentence", "kind"]


def difference(matches: pd.DataFrame, controls: pd.DataFrame) -> Estimate:
    """Both have `sentence`, `kind` and `score`. A sentence that is left out takes its controls with it."""
    sides = (pairs.groupby(_PAIR)["score"].agg(["sum", "count"]) for pairs in (matches, controls))
    cells = pd.concat(sides, axis=1).fillna(0).astype(float)
    whole = cells.groupby("kind").transform("sum").to_numpy()
    lost = _excess(whole) - _excess(whole - cells.to_numpy())
    losses = pd.DataFrame(lost, cells.index).groupby("sentence").sum().to_numpy()
    total = _excess(cells.groupby("kind").sum().to_numpy()).sum(axis=0)
    excess, count = np.vstack([total, total - losses]).T
    estimate = jackknife(quotient(excess, count)[:, None], np.ones((len(losses), 1)))
    # However many sentences give controls, few matches leave the spread itself uncertain.
    return replace(estimate, units=np.array([matches["sentence"].nunique()]))


def _excess(sums: Floats) -> Floats:
    """From a kind's sums and counts on both sides: its matches' total lead, and how many they are."""
    score, matches, control, controls = sums.T
    lead = score - matches * quotient(control, controls)
    return np.where((controls > 0)[:, None], np.column_stack([lead, matches]), 0)
