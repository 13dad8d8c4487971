"""A pattern's matches in a corpus, and the controls that they are held against. No model is involved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.corpus.corpus import Corpus, Indices
from engine.tasks.find.matcher import find_pairs
from engine.tasks.find.pattern import Pattern
from engine.tasks.find.words import LABEL, Words, words_of

CONTROLS_A_MATCH = 5  # in the sample, which needs about a tenth of the entries that all of them would


@dataclass(frozen=True, eq=False)
class Search:
    """`low` and `high` are the corpus's word numbers. Pairs of one `kind` agree in distance and both tags."""

    corpus: Corpus
    sentences: Sequence[int]
    matches: pd.DataFrame  # low, high, kind
    controls: pd.DataFrame  # low, high, kind
    kinds: int
    notes: tuple[str, ...]

    def places(self, pairs: pd.DataFrame) -> list[list[int]]:
        """Each pair's sentence, and its two words' places there."""
        corpus, low, high = self.corpus, pairs["low"], pairs["high"]
        return np.column_stack([corpus.sentence[low], corpus.word[low], corpus.word[high]]).tolist()

    def sampled_controls(self, seed: int) -> pd.DataFrame:
        """A pair's lot depends on the seed alone, so that related searches ask for the same entries."""
        lots = np.zeros(len(self.controls))
        low = self.controls["low"].to_numpy()
        for distance, rows in self.controls.groupby(self.controls["high"] - low).indices.items():
            drawn = np.random.default_rng([seed % 2**64, int(str(distance))]).random(len(self.corpus.word))
            lots[rows] = drawn[low[rows]]
        shuffled = self.controls.iloc[np.argsort(lots)]
        quota = CONTROLS_A_MATCH * np.bincount(self.matches["kind"], minlength=self.kinds)
        return shuffled[shuffled.groupby("kind").cumcount() < quota[shuffled["kind"]]].sort_index()


def search(corpus: Corpus, sentences: Sequence[int], pattern: Pattern, pair: tuple[str, str]) -> Search:
    words = words_of(corpus.treebank)
    found = find_pairs(pattern, pair, words, sentences)
    scored = found[~words.is_punctuation[found].any(axis=1)]
    owner = words.sentence[scored[:, 0]]
    low, high = (corpus.numbers(owner, end - words.starts[owner]) for end in scored.T)
    kind, keys = pd.factorize(_kind_keys(corpus, low, high))
    notes = list(_absent(pattern, words, corpus.treebank.name))
    if skipped := len(found) - len(scored):
        notes.append(f"Pairs left out because punctuation is not scored: {skipped:,}.")
    matches = pd.DataFrame({"low": low, "high": high, "kind": kind})
    controls = _controls(corpus, sentences, matches, pd.Index(keys))
    return Search(corpus, sentences, matches, controls, len(keys), tuple(notes))


def _kind_keys(corpus: Corpus, low: Indices, high: Indices) -> Indices:
    tags, count = corpus.tags.codes, len(corpus.tags.categories)
    return ((high - low) * count + tags[low]) * count + tags[high]


def _controls(
    corpus: Corpus, sentences: Sequence[int], matches: pd.DataFrame, keys: pd.Index
) -> pd.DataFrame:
    parts = [matches.iloc[:0]]
    low = np.flatnonzero(np.isin(corpus.sentence, sentences))
    room = np.searchsorted(corpus.sentence, corpus.sentence[low], "right") - low
    distances = matches["high"] - matches["low"]
    for distance in np.unique(distances):
        low, room = low[room > distance], room[room > distance]
        kind = keys.get_indexer(pd.Index(_kind_keys(corpus, low, low + distance)))
        alike, kind = low[kind >= 0], kind[kind >= 0]
        kept = ~corpus.is_gold(alike, alike + distance) & ~np.isin(
            alike, matches["low"][distances == distance]
        )
        parts.append(pd.DataFrame({"low": alike[kept], "high": alike[kept] + distance, "kind": kind[kept]}))
    return pd.concat(parts, ignore_index=True)


def _absent(pattern: Pattern, words: Words, treebank: str) -> Iterator[str]:
    """A misspelt value finds nothing, or excludes nothing, and would otherwise do so in silence."""
    asked: dict[str, set[str]] = {}
    for block in (pattern.required, *pattern.forbidden):
        for test in block.conditions:
            asked.setdefault(test.feature, set()).update(test.values)
        for edge in block.relations:
            asked.setdefault(LABEL, set()).update(edge.labels)
    for feature, values in asked.items():
        if absent := sorted(each for each in values if not words.having(feature, frozenset([each])).any()):
            yield f"No word of {treebank} has the {feature} {' or '.join(f'“{value}”' for value in absent)}."
