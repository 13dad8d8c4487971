"""Our parser study beside Wisniewski & Lacroix's. Credit them with `published()["source"]`.

A rule that the paper does not run, such as `aux`, is in no total here and has no published value.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.schemes.rules import PAPER_RULES, RULES
from engine.stats.estimate import Floats, mean
from engine.stats.jackknife import ratio
from engine.stats.shares import pooled_share, share_of_items
from engine.stats.significance import holm
from engine.tasks.parser_study.results import UD, ParserStudy
from engine.tasks.parser_study.shipped import published
from engine.tasks.parser_study.tables import TIE, TRANSFORMED, differences, measure_picks

COIN = 0.5


def summary(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """Two rows, `ours` and `published`. The paper does not say whether its mean difference has a sign."""
    table = _paper_rules(differences(studies))
    our_rate = pooled_share("ud_win_rate", *_by_treebank(table, table.higher == UD))
    ours = {
        "languages": table.treebank.nunique(),
        **_count_wins(table),
        **{name: float(value) for name, value in our_rate.items()},
        "mean_difference": table.difference.mean(),
        "mean_absolute_difference": table.difference.abs().mean(),
        "largest_difference": table.difference.abs().max(),
    }
    theirs = published()["summary"]
    rate = theirs["ud_wins"] / theirs["configurations"]
    return pd.DataFrame([{"study": "ours", **ours}, {"study": "published", **theirs, "ud_win_rate": rate}])


def win_rates(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """For each rule, how often UD scores higher (the paper's Table 2), and a t test over the treebanks."""
    table, theirs = differences(studies), published()["ud_win_rates"]
    rows = []
    for rule in RULES:
        counts = _count_wins(cases := table[table.rule == rule])
        figures = share_of_items("ud_win_rate", counts["ud_wins"], len(cases))
        figures |= {"published": np.array(theirs.get(rule, np.nan))}
        figures |= mean(cases.difference).contrast("mean_difference")
        rows.append({"rule": rule, **counts, **{name: float(value) for name, value in figures.items()}})
    rates = pd.DataFrame(rows).query("configurations > 0").reset_index(drop=True)
    return rates.assign(p_holm=holm(rates["p_value"]))


def coherence(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """For each measure, how often it picks the scheme with the better UAS (the paper's Table 4).

    A tie in the measure or in UAS is counted apart, and is not in the rate. The test is against a coin.
    """
    columns = ["measure", "treebanks", "coherent", "incoherent", "ties", "rate", "rate_low", "rate_high"]
    rows = []
    for measure, picks in _paper_rules(measure_picks(studies)).groupby("measure", sort=False):
        decided = picks[(picks.pick != TIE) & (picks.higher != TIE)]
        right = decided.pick == decided.higher
        hits, cases = _by_treebank(decided, right)
        rows.append(
            (
                *(measure, len(cases), right.sum(), (~right).sum(), len(picks) - len(decided)),
                *map(float, pooled_share("rate", hits, cases).values()),
                published()["coherence"].get(measure, float("nan")),
                float(ratio(hits, cases).p_value(COIN)),
            )
        )
    table = pd.DataFrame(rows, columns=[*columns, "published", "p_value"])
    return table.assign(p_holm=holm(table["p_value"]))


def published_extremes(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """The paper's Table 3 in `published_*` columns, and our figures where we have the same corpus."""
    theirs = pd.DataFrame(published()["extremes"])
    theirs["difference"] = theirs.uas_ud - theirs.uas_transformed
    keys, figures = ["language", "treebank", "rule"], ["uas_ud", "uas_transformed", "difference"]
    theirs = theirs[keys].join(theirs[figures].add_prefix("published_"))
    tested = ["difference_low", "difference_high", "runs", "p_value", "p_holm"]
    ours = differences(studies)[["treebank", "rule", *figures, *tested]].astype({"runs": "Int64"})
    return theirs.merge(ours, "left", on=["treebank", "rule"])


def ud_scores(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """Our UAS on UD beside each one the paper prints for the same corpus. It prints two for Latin."""
    ours = {
        study.treebank: (study.test_words, study.ud.uas, study.ud.spread) for study in studies if study.ud
    }
    rows = [
        (row["language"], row["treebank"], *ours[row["treebank"]], row["uas_ud"])
        for row in published()["extremes"]
        if row["treebank"] in ours
    ]
    columns = ["language", "treebank", "test_words", "uas", "spread", "published"]
    return pd.DataFrame(rows, columns=columns).sort_values("language", kind="stable", ignore_index=True)


def _paper_rules(table: pd.DataFrame) -> pd.DataFrame:
    return table[table.rule.isin(PAPER_RULES)]


def _count_wins(table: pd.DataFrame) -> dict[str, float]:
    """As in the paper, the higher mean wins, and a tie is no win for UD."""
    return {
        "treebanks": table.treebank.nunique(),
        "configurations": len(table),
        "ud_wins": (table.higher == UD).sum(),
        "transformed_wins": (table.higher == TRANSFORMED).sum(),
        "ties": (table.higher == TIE).sum(),
        "ud_easier": (table.easier == UD).sum(),
        "transformed_easier": (table.easier == TRANSFORMED).sum(),
    }


def _by_treebank(table: pd.DataFrame, hits: pd.Series) -> tuple[Floats, Floats]:
    """Hits and cases. A treebank's rules share its runs on UD, so they are not independent."""
    groups = hits.groupby(table.treebank)
    return np.asarray(groups.sum(), float), np.asarray(groups.size(), float)
