"""What a treebank's labels say about its annotation scheme."""

from collections import Counter
from collections.abc import Iterable

from engine.schemes.tree import base
from engine.treebank.sentence import BLANK, Sentence

V1_SIGNS = frozenset({"dobj", "mwe", "name", "auxpass"})
V2_SIGNS = frozenset({"obj", "obl", "fixed", "flat"})
UD_LABELS = (
    V1_SIGNS
    | V2_SIGNS
    | {"acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj"}
    | {"cop", "csubj", "csubjpass", "dep", "det", "discourse", "dislocated", "expl", "foreign", "goeswith"}
    | {"iobj", "list", "mark", "neg", "nmod", "nsubj", "nsubjpass", "nummod", "orphan", "parataxis"}
    | {"punct", "remnant", "reparandum", "root", "vocative", "xcomp"}
)
LABELS_NAMED = 5


def count_labels(sentences: Iterable[Sentence]) -> Counter[str]:
    """How many arcs have each label, subtypes aside."""
    return Counter(
        base(label)
        for sentence in sentences
        for label, head in zip(sentence.labels, sentence.heads, strict=True)
        if head is not None
    )


def ud_version(labels: Counter[str]) -> int:
    """1 or 2, by the labels that only one of them has. With no sign of either it is the current one."""
    return 1 if sum(labels[sign] for sign in V1_SIGNS) > sum(labels[sign] for sign in V2_SIGNS) else 2


def not_ud_warning(labels: Counter[str], name: str) -> str | None:
    foreign = Counter({label: count for label, count in labels.items() if label not in UD_LABELS})
    if not foreign:
        return None
    arcs = f"{foreign.total():,} of the {labels.total():,} arcs in {name}"
    if set(foreign) == {BLANK}:
        return f"{arcs} have no label. The rules go by UD labels, so they pass over those arcs."
    commonest = ", ".join(label for label, _ in foreign.most_common(LABELS_NAMED))
    return (
        f"{arcs} have labels that are not UD ({commonest}). The rules are written for UD trees: "
        "on Stanford dependencies or SUD they miss arcs or move the wrong ones."
    )
