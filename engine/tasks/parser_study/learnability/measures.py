"""The measures of one scheme, punctuation included. For all of them, lower is meant to be easier to learn.

The paper gives each in a sentence, so the formulas are ours. Derivation complexity counts the distinct runs
of unlabelled moves that build the trees. Derivation perplexity is a trigram model's on the development
sentences, with the words in the order in which they get their heads.
"""

import math
from collections import Counter

import numpy as np

from engine.tasks.parser_study.learnability.derivation import derivations
from engine.tasks.parser_study.learnability.substrings import distinct_substrings
from engine.tasks.parser_study.learnability.trigrams import TrigramModel
from engine.tasks.parser_study.parser.encoding import NO_HEAD, ROOT_SYMBOL, EncodedTrees


def learnability(train: EncodedTrees, dev: EncodedTrees) -> dict[str, float]:
    """The paper's four measures, then the other reading of two of them."""
    moves, train_orders = zip(*derivations(train), strict=True)
    dev_orders = [order for _, order in derivations(dev)]

    def perplexity(train_symbols: np.ndarray, dev_symbols: np.ndarray) -> float:
        model = TrigramModel([train_symbols[order].tolist() for order in train_orders])
        return model.perplexity([dev_symbols[order].tolist() for order in dev_orders])

    return {
        "distance": distance(train),
        "predictability": predictability(train),
        "derivation complexity": distinct_substrings(moves),
        "derivation perplexity": perplexity(train.forms, dev.forms),
        "derivation complexity, summed": sum(distinct_substrings([each]) for each in moves),
        "derivation perplexity, tags": perplexity(train.tags, dev.tags),
    }


def distance(corpus: EncodedTrees) -> float:
    """The mean length of an arc in words, leaving out arcs from the root."""
    lengths = np.abs(_head_places(corpus) - np.arange(len(corpus.heads)))[corpus.heads > 0]
    return float(lengths.mean()) if len(lengths) else 0.0


def predictability(corpus: EncodedTrees) -> float:
    """The entropy, in bits, of a dependent's tag given its head's."""
    attached = corpus.heads != NO_HEAD
    head_tags = np.where(corpus.heads > 0, corpus.tags[_head_places(corpus)], ROOT_SYMBOL)[attached].tolist()
    heads, pairs = Counter(head_tags), Counter(zip(head_tags, corpus.tags[attached].tolist(), strict=True))
    bits = math.fsum(count * math.log2(heads[head] / count) for (head, _), count in pairs.items())
    return bits / len(head_tags)


def _head_places(corpus: EncodedTrees) -> np.ndarray:
    """Where in the corpus each word's head is. Meaningless for a word whose head is no word."""
    return np.repeat(corpus.starts[:-1], np.diff(corpus.starts)) + np.maximum(corpus.heads - 1, 0)
