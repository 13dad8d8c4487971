"""A second gold file over the same words, such as SUD, standing in as a scheme."""

from dataclasses import replace
from itertools import zip_longest

from engine.errors import CpmiError
from engine.treebank.sentence import Sentence, Treebank


def with_trees_from(treebank: Treebank, other: Treebank) -> Treebank:
    """`treebank` with the heads and labels of `other`. All that scores depend on is kept.

    Sentences pair up by `sent_id` where `other` has each of them once, and otherwise by position.
    """
    sentences = []
    pairs = zip(treebank.sentences, _partners(treebank, other), strict=False)
    for number, (ours, theirs) in enumerate(pairs, 1):
        if ours.words != theirs.words:
            named = f" ({ours.sent_id})" if ours.sent_id else ""
            raise CpmiError(
                f"{other.name} has other words than {treebank.name}: "
                f"sentence {number}{named}, {_first_difference(ours, theirs)}."
            )
        paired = replace(ours, heads=theirs.heads, labels=theirs.labels, origin=theirs.origin)
        sentences.append(paired.with_scheme(theirs.scheme))
    if len(treebank) != len(other) and not _pairs_by_id(treebank, other):
        raise CpmiError(
            f"{other.name} has {len(other):,} sentences and {treebank.name} has {len(treebank):,}: "
            f"sentence {len(sentences) + 1} is in only one of them."
        )
    return replace(treebank, sentences=tuple(sentences), origin=other.origin)


def _pairs_by_id(treebank: Treebank, other: Treebank) -> bool:
    ids = {sentence.sent_id for sentence in other.sentences} - {""}
    return len(ids) == len(other) and all(sentence.sent_id in ids for sentence in treebank.sentences)


def _partners(treebank: Treebank, other: Treebank) -> tuple[Sentence, ...]:
    if not _pairs_by_id(treebank, other):
        return other.sentences
    by_id = {sentence.sent_id: sentence for sentence in other.sentences}
    return tuple(by_id[sentence.sent_id] for sentence in treebank.sentences)


def _first_difference(ours: Sentence, theirs: Sentence) -> str:
    pairs = enumerate(zip_longest(theirs.words, ours.words), 1)
    number, pair = next((number, pair) for number, pair in pairs if pair[0] != pair[1])
    found, expected = ("the end of the sentence" if word is None else repr(word) for word in pair)
    return f"word {number}: {found} instead of {expected}"
