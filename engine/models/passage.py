"""From a treebank's sentences to what a model reads."""

from collections.abc import Sequence

from engine.models.protocol import Span
from engine.treebank.sentence import Sentence

PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def span_of(*sentences: Sentence, limit: int | None = None) -> Span:
    """The sentences in a row, each cut to its first `limit` words."""
    words: list[str] = []
    space_before: list[bool] = []
    for sentence in sentences:
        kept = sentence.words[:limit]
        space_before += (bool(words), *sentence.space_after)[: len(kept)]
        words += map(PENN_BRACKETS.get, kept, kept)
    return Span(tuple(words), tuple(space_before))


def context_of(sentences: Sequence[Sentence], index: int, size: int) -> tuple[Span, Span]:
    """The left and right context of Hoover et al.: neighbours in turn, until there are `size` words."""
    first, last, count = index, index, len(sentences[index])
    while count < size and (first > 0 or last + 1 < len(sentences)):
        if first > 0:
            first -= 1
            count += len(sentences[first])
        if count < size and last + 1 < len(sentences):
            last += 1
            count += len(sentences[last])
    return span_of(*sentences[first:index], limit=size), span_of(*sentences[index + 1 : last + 1], limit=size)
