"""The tables of `docs/schemes.md`, in the words and percentages that it prints."""

import pandas as pd

from engine.schemes.rules import PAPER_RULES, RULES
from engine.tasks.parser_study import paper
from engine.tasks.parser_study.shipped import shipped_studies
from engine.tasks.parser_study.tables import TIE, UNDECIDED, differences


def scheme_tables() -> dict[str, pd.DataFrame]:
    studies = shipped_studies()
    scores: dict[str, dict[str, str]] = {}
    for row in differences(studies).to_dict("records"):
        ud = f"{100 * row['uas_ud']:.2f} ± {100 * row['spread_ud']:.2f}"
        shown = "0" if row["higher"] == TIE else f"{100 * row['difference']:+.2f}"
        line = scores.setdefault(row["treebank"], {"Treebank": row["treebank"].removeprefix("UD_"), "UD": ud})
        line[row["rule"]] = shown if row["easier"] == UNDECIDED else f"{shown}\\*"
    results = pd.DataFrame(scores.values()).filter(["Treebank", "UD", *RULES]).fillna("")
    total = paper.summary(studies)
    all_rules = total.head(1).assign(rule="All", published=total.ud_win_rate[1])
    wins = pd.concat([paper.win_rates(studies).query(f"rule in {PAPER_RULES}"), all_rules])
    extremes = paper.published_extremes(studies).dropna().set_index(["language", "rule"])
    rules = [(f"`{rule.name}`", rule.explanation, rule.citation) for rule in RULES.values()]
    return {
        "rules": pd.DataFrame(rules, columns=["Rule", "What it does", "Source"]),
        "scheme_results": results,
        "scheme_wins": _printed(
            wins.assign(points=100 * wins.mean_difference),
            {"Rule": "{rule}", "UD wins": "{ud_wins} of {configurations}", "Ties": "{ties:.0f}"}
            | {"Our rate": "{ud_win_rate:.0%} [{ud_win_rate_low:.0%}, {ud_win_rate_high:.0%}]"}
            | {"The paper's rate": "{published:.0%}", "Mean difference": "{points:+.2f}"}
            | {"p": "{p_value:.3f}", "p (Holm)": "{p_holm:.3f}"},
        ).replace("nan", ""),
        "scheme_extremes": _printed(
            (100 * extremes.select_dtypes(float)).reset_index(),
            {"Case": "{language}, `{rule}`", "The paper's UAS on UD": "{published_uas_ud:.2f}"}
            | {"The paper's difference": "{published_difference:+.2f}", "Ours": "{difference:+.2f}"},
        ),
        "scheme_measures": _printed(
            paper.coherence(studies),
            {"Measure": "{measure}", "Right": "{coherent}", "Wrong": "{incoherent}", "Ties": "{ties}"}
            | {"Our rate": "{rate:.1%} [{rate_low:.0%}, {rate_high:.0%}]", "p": "{p_value:.3f}"}
            | {"p (Holm)": "{p_holm:.3f}", "The paper's rate": "{published:.1%}"},
        ).replace("nan%", ""),
    }


def _printed(table: pd.DataFrame, formats: dict[str, str]) -> pd.DataFrame:
    rows = table.to_dict("records")
    return pd.DataFrame(
        {heading: [form.format_map(row) for row in rows] for heading, form in formats.items()}
    )
