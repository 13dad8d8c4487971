"""From a treebank's sentences to what a model reads."""

from collections.abc import Sequence

from engine.models.protocol import Side, Span
from engine.treebank.sentence import Sentence

PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
ENOUGH_WORDS = 30  # the context that Hoover et al. give
_PADDING = (
    "The following lines were taken from a longer collection of texts , which were written at different "
    "times and for different readers . Each of them is printed here just as it was found ."
)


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


def padded(left: Span, right: Span, side: Side) -> tuple[Span, Span]:
    """The context with a neutral text on its outside, for models that guess badly when they read little."""
    words = tuple(_PADDING.split())
    text = Span(words, (False, *(word.isalpha() for word in words[1:])))
    return (_joined(text, left), right) if side == "before" else (left, _joined(right, text))


def _joined(first: Span, second: Span) -> Span:
    spaces = (bool(first), *second.space_before[1:]) if second else ()
    return Span(first.words + second.words, first.space_before + spaces)
