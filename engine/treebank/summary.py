"""What a treebank holds, for checking that it was read as meant."""

from engine.treebank.sentence import ROOT, Sentence, Treebank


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


def as_written(sentence: Sentence) -> dict[str, object]:
    """A sentence for JSON, with its heads as in a file: from 1, 0 for the root, None for `_`."""
    return {
        "sent_id": sentence.sent_id,
        "words": sentence.words,
        "heads": [None if head is None else head + 1 for head in sentence.heads],
        "labels": sentence.labels,
    }
