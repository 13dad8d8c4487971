"""What each rule, by itself, changes in a treebank."""

from collections.abc import Sequence

import pandas as pd

from engine.schemes.options import DEFAULTS, Options
from engine.schemes.rules import RULES
from engine.schemes.transform import moved_words, transform_treebank
from engine.treebank.sentence import Treebank


def rule_changes(
    treebank: Treebank, rules: Sequence[str] = tuple(RULES), options: Options = DEFAULTS
) -> pd.DataFrame:
    """A row for each rule. Heads include punctuation; edges are the undirected ones that UUAS counts.

    Turning an arc round changes two heads but only one edge. `example` is the index of the shortest sentence
    that changes.
    """
    words = sum(len(sentence) for sentence in treebank.sentences if sentence.has_tree)
    before = _edge_lengths(treebank)
    rows = []
    for rule in rules:
        result = transform_treebank(treebank, [rule], options, warn=False)
        pairs = enumerate(zip(treebank.sentences, result.treebank.sentences, strict=True))
        changed = {index: (old, new) for index, (old, new) in pairs if moved_words(old, new)}
        after = _edge_lengths(result.treebank)
        rows.append(
            {
                "rule": rule,
                "explanation": RULES[rule].explanation,
                "changed_heads": result.changed_heads,
                "share_of_heads": result.changed_heads / max(words, 1),
                "changed_sentences": result.changed_sentences,
                "changed_edges": sum(len(old.edges - new.edges) for old, new in changed.values()),
                "mean_length_before": before.mean(),
                "mean_length_after": after.mean(),
                "example": min(changed, key=lambda index: len(treebank.sentences[index]), default=None),
            }
        )
    return pd.DataFrame(rows).astype({"example": "Int64"} if rows else {})


def _edge_lengths(treebank: Treebank) -> pd.Series:
    """In words, counting any punctuation between the two ends."""
    trees = (sentence for sentence in treebank.sentences if sentence.has_tree)
    return pd.Series([high - low for sentence in trees for low, high in sentence.edges], dtype=float)
