"""A trigram model with interpolated Kneser-Ney smoothing, over symbols that are numbers from 0."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

DISCOUNT = 0.75
START, END, UNKNOWN = -1, -2, -3

Gram = tuple[int, ...]


class TrigramModel:
    def __init__(self, sentences: Sequence[Sequence[int]]) -> None:
        seen = Counter(symbol for sentence in sentences for symbol in sentence)
        self.known = {symbol for symbol, count in seen.items() if count > 1}
        trigrams = Counter(self._trigrams(sentences))
        # The shorter grams count how many different symbols come before them.
        bigrams = Counter(gram[1:] for gram in trigrams)
        unigrams = Counter(gram[1:] for gram in bigrams)
        self.counts: dict[Gram, int] = {**trigrams, **bigrams, **unigrams}
        self.followers = Counter(gram[:-1] for gram in self.counts)
        self.totals: Counter[Gram] = Counter()
        for gram, count in self.counts.items():
            self.totals[gram[:-1]] += count

    def probability(self, trigram: Gram) -> float:
        probability = 1 / (len(self.known) + len((END, UNKNOWN)))
        for gram in (trigram[2:], trigram[1:], trigram):
            if total := self.totals.get(gram[:-1]):
                kept = max(self.counts.get(gram, 0) - DISCOUNT, 0)
                probability = (kept + DISCOUNT * self.followers[gram[:-1]] * probability) / total
        return probability

    def perplexity(self, sentences: Sequence[Sequence[int]]) -> float:
        logs = [math.log(self.probability(trigram)) for trigram in self._trigrams(sentences)]
        return math.exp(-math.fsum(logs) / len(logs))

    def _trigrams(self, sentences: Sequence[Sequence[int]]) -> Iterator[Gram]:
        for sentence in sentences:
            symbols = [START, START, *(each if each in self.known else UNKNOWN for each in sentence), END]
            yield from zip(symbols, symbols[1:], symbols[2:], strict=False)
