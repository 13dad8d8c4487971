"""cop: the copula or passive auxiliary takes the predicate's place (Wisniewski & Lacroix 2017, section 3).

The predicate's dependents follow it, unless their relation belongs to nouns.
Ours: the list of those relations, and that a word also stays if moving it would cross one that stays.
"""

from engine.schemes.options import Options
from engine.schemes.tree import Tree, base, between, farthest_first


def promote_copulas(tree: Tree, options: Options) -> None:
    for predicate, copulas in tree.labelled("cop", "auxpass", "aux:pass").items():
        waiting = farthest_first(copulas, predicate)
        while waiting:
            copula = waiting.pop(0)
            tree.invert(predicate, copula)
            children = tree.children(predicate)
            stayers = [
                child
                for child in children
                if child in waiting or base(tree.labels[child]) in options.noun_labels
            ]
            for child in children:
                if child not in stayers and not any(between(child, predicate, other) for other in stayers):
                    tree.heads[child] = copula
