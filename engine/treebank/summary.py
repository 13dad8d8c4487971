"""What a treebank holds, for checking that it was read as meant."""

from collections import Counter

from engine.treebank.sentence import ROOT, Sentence, Treebank

IDS_NAMED = 5


def summarize(treebank: Treebank) -> dict[str, int]:
    sentences = treebank.sentences
    return {
        "sentences": len(sentences),
        "words": sum(map(len, sentences)),
        "words that are punctuation": sum(sum(each.punctuation) for each in sentences),
        "words in the longest sentence": max(map(len, sentences)),
        f"{treebank.noun} edges": sum(len(each.edges) for each in sentences if each.has_tree),
        "sentences with missing heads": sum(not each.has_tree for each in sentences),
        "sentences with several roots": sum(each.heads.count(ROOT) > 1 for each in sentences),
    }


def repeated_ids(treebank: Treebank) -> list[str]:
    uses = Counter(sentence.sent_id for sentence in treebank.sentences)
    return [sent_id for sent_id, count in uses.items() if sent_id and count > 1]


def repeated_ids_warning(treebank: Treebank) -> str:
    if not (repeated := repeated_ids(treebank)):
        return ""
    more = f" and {len(repeated) - IDS_NAMED:,} more" if len(repeated) > IDS_NAMED else ""
    named = ", ".join(map(repr, repeated[:IDS_NAMED]))
    return f"In {treebank.name}, several sentences have the same sent_id: {named}{more}."


def as_written(sentence: Sentence) -> dict[str, object]:
    """A sentence for JSON, with its heads as in a file: from 1, 0 for the root, None for `_`."""
    return {
        "sent_id": sentence.sent_id,
        "words": sentence.words,
        "heads": [None if head is None else head + 1 for head in sentence.heads],
        "labels": sentence.labels,
    }
