"""cop: the copula or passive auxiliary takes the predicate's place.

The predicate's dependents follow it, unless their relation belongs to nouns.
Ours: the list of those relations, and that a word also stays if moving it would cross one that stays.

>>> tree = Tree([3, 3, 3, -1], ["nsubj", "cop", "det", "root"])  # she is a doctor
>>> RULE.apply(tree, Options())
>>> tree.heads  # is → she, is → doctor → a
[1, -1, 3, 1]
"""

from engine.schemes.options import Options
from engine.schemes.rule import Rule
from engine.schemes.tree import Tree, base, between, farthest_first

NOUN_LABELS = frozenset(
    {"det", "amod", "nmod", "obl", "nummod", "appos", "acl", "case", "clf"}
    | {"compound", "name", "flat", "mwe", "fixed", "goeswith"}
)


def promote_copulas(tree: Tree, options: Options) -> None:
    for predicate, copulas in tree.labelled("cop", "auxpass", "aux:pass").items():
        waiting = farthest_first(copulas, predicate)
        while waiting:
            copula = waiting.pop(0)
            tree.invert(predicate, copula)
            children = tree.children(predicate)
            stayers = [word for word in children if word in waiting or base(tree.labels[word]) in NOUN_LABELS]
            for child in children:
                if child not in stayers and not any(between(child, predicate, other) for other in stayers):
                    tree.heads[child] = copula


RULE = Rule(
    "cop",
    "A copula or passive auxiliary heads its clause: “is” over “good”.",
    "Wisniewski and Lacroix (2017), section 3",
    promote_copulas,
    in_paper=True,
)
