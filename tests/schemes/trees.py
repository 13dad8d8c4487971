"""Small trees, and checks on head lists that are written apart from the code they test."""

from itertools import combinations, product

from engine.tasks.parser_study.parser.encoding import Vocabulary
from engine.treebank.sentence import ROOT
from tests.support import sentence


def is_tree(heads):
    """Every word reaches the root."""
    reached = {ROOT}
    while more := {word for word, head in enumerate(heads) if head in reached} - reached:
        reached |= more
    return len(reached) == len(heads) + 1


def is_projective(heads):
    spans = sorted(sorted(arc) for arc in enumerate(heads))
    return not any(a < c < b < d for (a, b), (c, d) in combinations(spans, 2))


def projective_trees(size):
    """All of them, with one root or several."""
    candidates = product(range(ROOT, size), repeat=size)
    return [heads for heads in candidates if is_tree(heads) and is_projective(heads)]


def tree(heads, labels="", upos=""):
    return sentence(" ".join("w" for _ in heads.split()), heads, labels, upos)


def encoded(*sentences):
    return Vocabulary.of(sentences).encode(sentences)
