"""The 20 PUD languages: our scores beside the counts that Hoover et al. published."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from engine.corpus.comparison import ADJACENT, Comparison
from engine.paths import ASSETS
from engine.report.tables import Source
from engine.tasks.evaluate.analyses.common.uuas import uuas_columns
from engine.trees.decoding import Decoding

ENGLISH_PUD = "UD_English-PUD"
ENGLISH_SOURCE = Source(ENGLISH_PUD, "test", spelling="as written")  # of the shipped counts
PUBLISHED_CONTEXT = 30
SAMPLE_STEP = 20  # the languages are compared on the translations of every 20th English sentence
PUBLISHED_FILE = ASSETS / "published" / "pud-published.csv"
CREDIT = (
    "Published counts: Hoover, Du, Sordoni and O’Donnell (2021), Linguistic Dependencies and Statistical "
    "Dependence; multilingual BERT, 30 words of context, 1,000 sentences a language of PUD r2.7."
)
BASELINE_COLUMNS = {ADJACENT: "adjacent", "random": "random", "lengthmatched": "length_matched"}


def treebank_name(language: str) -> str:
    """Our Japanese scores are of r2.5, whose words differ from those of the paper's r2.7."""
    return f"UD_{language}-PUD{'@r2.5' if language == 'Japanese' else ''}"


def published(decoding: Decoding) -> pd.DataFrame:
    """The authors' counts as fractions of the gold arcs. NaN for a decoding that they did not run."""
    counts = pd.read_csv(PUBLISHED_FILE, comment="#")
    gold, correct = counts["gold_edges"], counts.get(str(decoding), np.nan)
    return pd.DataFrame(
        {
            "language": counts["language"],
            "published_gold_edges": gold,
            "published_correct": correct,
            "published_uuas": correct / gold,
            "published_margin": (correct - counts["adjacent"]) / gold,
            "published_adjacent": counts["adjacent"] / gold,
            "published_random": counts[f"random_{decoding.decoder}"] / gold,
        }
    )


def by_language(comparisons: Mapping[str, Comparison], decoding: Decoding) -> pd.DataFrame:
    """All 20 languages. Ours, for each comparison's first model, is NaN where there is no comparison."""
    rows = []
    for language, comparison in comparisons.items():
        names = (comparison.chosen[0], *BASELINE_COLUMNS)
        scores = pd.DataFrame(uuas_columns(comparison, [comparison.edges(name) for name in names]))
        baselines = dict(zip(BASELINE_COLUMNS.values(), scores["uuas"][1:], strict=True))
        rows.append(scores[:1].assign(language=language, **baselines))
    table = published(decoding)
    if not rows:
        return table
    ours = pd.concat(rows).astype(dict.fromkeys(("sentences", "gold_edges", "correct"), "Int64"))
    return table[["language"]].merge(ours, how="left").merge(table)
