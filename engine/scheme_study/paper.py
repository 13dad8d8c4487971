"""Our parser study beside Wisniewski & Lacroix's. Credit them with `published()["source"]`.

A rule that the paper does not run, such as `aux`, is in no total here and has no published value.
"""

from collections.abc import Sequence

import pandas as pd

from engine.scheme_study.results import UD, ParserStudy
from engine.scheme_study.shipped import published
from engine.scheme_study.tables import TIE, TRANSFORMED, differences, measure_picks
from engine.schemes.rules import PAPER_RULES, RULES


def summary(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """Two rows, `ours` and `published`. The paper does not say whether its mean difference has a sign."""
    table = _paper_rules(differences(studies))
    ours = {
        "languages": table.treebank.nunique(),
        **_count_wins(table),
        "mean_absolute_difference": table.difference.abs().mean(),
        "largest_difference": table.difference.abs().max(),
    }
    theirs = published()["summary"]
    rate = theirs["ud_wins"] / theirs["configurations"]
    return pd.DataFrame([{"study": "ours", **ours}, {"study": "published", **theirs, "ud_win_rate": rate}])


def win_rates(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """For each rule, how often the parser does better on UD (the paper's Table 2)."""
    table, theirs = differences(studies), published()["ud_win_rates"]
    rows = [
        {"rule": rule, **_count_wins(table[table.rule == rule]), "published": theirs.get(rule, float("nan"))}
        for rule in RULES
    ]
    return pd.DataFrame(rows).query("configurations > 0").reset_index(drop=True)


def coherence(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """For each measure, how often it picks the scheme with the better UAS (the paper's Table 4).

    A tie in the measure or in UAS is counted apart, and is not in the rate.
    """
    rows = []
    for measure, picks in _paper_rules(measure_picks(studies)).groupby("measure", sort=False):
        decided = picks[(picks.pick != TIE) & (picks.winner != TIE)]
        right = decided.pick == decided.winner
        theirs = published()["coherence"].get(measure, float("nan"))
        rows.append((measure, right.sum(), (~right).sum(), len(picks) - len(decided), right.mean(), theirs))
    return pd.DataFrame(rows, columns=["measure", "coherent", "incoherent", "ties", "rate", "published"])


def published_extremes(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """The paper's Table 3 in `published_*` columns, and our figures where we have the same corpus."""
    theirs = pd.DataFrame(published()["extremes"])
    theirs["difference"] = theirs.uas_ud - theirs.uas_transformed
    figures = ["uas_ud", "uas_transformed", "difference"]
    theirs = theirs.rename(columns={figure: f"published_{figure}" for figure in figures})
    return theirs.merge(differences(studies)[["treebank", "rule", *figures]], "left", on=["treebank", "rule"])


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
    """As in the paper, the rate is over all configurations: a tie is no win for UD."""
    ud_wins = table.winner == UD
    return {
        "configurations": len(table),
        "ud_wins": ud_wins.sum(),
        "transformed_wins": (table.winner == TRANSFORMED).sum(),
        "ties": (table.winner == TIE).sum(),
        "clear": table.clear.sum(),
        "ud_win_rate": ud_wins.mean(),
        "mean_difference": table.difference.mean(),
    }
