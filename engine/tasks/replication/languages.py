"""The 20 PUD languages: our scores beside the counts that Hoover et al. published."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.corpus.comparison import ADJACENT, Comparison
from engine.paths import ASSETS
from engine.report.tables import Source
from engine.tasks.evaluate.analyses.common.uuas import uuas_columns
from engine.tasks.evaluate.analyses.separation import separation_columns
from engine.tasks.replication.counts import shipped_counts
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
BASELINE_COLUMNS = {
    ADJACENT: "adjacent",
    "random": "random",
    "lengthmatched": "length_matched",
    "frequency": "frequency",
}
FEWEST_CORRELATED = 4  # languages; fewer give a correlation no interval


def other_release(language: str) -> str:
    """Our Japanese scores are of r2.5, whose words differ from those of the paper's r2.7."""
    return "r2.5" if language == "Japanese" else ""


def our_label(language: str) -> str:
    release = other_release(language)
    return f"{language} (ours: {release})" if release else language


def treebank_name(language: str) -> str:
    release = other_release(language)
    return f"UD_{language}-PUD@{release}" if release else f"UD_{language}-PUD"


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


def our_figures(language: str, comparison: Comparison) -> pd.DataFrame:
    """One row, for the comparison's first model."""
    names = (comparison.chosen[0], *BASELINE_COLUMNS)
    scores = pd.DataFrame(uuas_columns(comparison, [comparison.edges(name) for name in names]))
    baselines = dict(zip(BASELINE_COLUMNS.values(), scores["uuas"][1:], strict=True))
    own = replace(comparison, ledgers={names[0]: comparison.ledgers[names[0]]})
    margin = baselines["frequency"] - baselines["adjacent"]
    return scores[:1].assign(
        **separation_columns(own), **baselines, frequency_margin=margin, language=language
    )


def by_language(
    comparisons: Mapping[str, Comparison], decoding: Decoding, with_shipped: bool
) -> pd.DataFrame:
    """All 20 languages. Ours is NaN where there is neither a comparison nor a shipped count."""
    rows = [our_figures(*each) for each in comparisons.items()]
    table = published(decoding)
    if with_shipped:
        rows.append(shipped_counts("languages"))
    if not rows:
        return table
    ours = pd.concat(rows).drop_duplicates("language")
    ours = ours.astype(dict.fromkeys(("sentences", "gold_edges", "correct"), "Int64"))
    return table[["language"]].merge(ours, how="left").merge(table)


def agreement(table: pd.DataFrame) -> str:
    """How well a table of `by_language` bears out the published one, leaving out Japanese for its words."""
    from scipy.stats import pearsonr

    scored = table.dropna(subset=["uuas", "published_uuas"]) if "uuas" in table else table[:0]
    both = scored[scored["language"].map(other_release) == ""]
    if len(both) < 2:
        return ""
    held = both["published_uuas"].between(both["uuas_low"], both["uuas_high"]).sum()
    aside = "".join(f", leaving out {name}" for name in scored["language"] if other_release(name))
    said = f"Our interval holds the published UUAS in {held} of {len(both)} languages{aside}."
    if len(both) < FEWEST_CORRELATED:
        return said
    found = (pearsonr(both[name], both[f"published_{name}"]) for name in ("uuas", "margin"))
    uuas, margin = ("{:.2f} [{:.2f}, {:.2f}]".format(r.statistic, *r.confidence_interval()) for r in found)
    return f"{said} Across them, ours and theirs correlate at {uuas} in UUAS, and {margin} in the margin."
