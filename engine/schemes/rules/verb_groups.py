"""aux: the auxiliaries head the verb group, in a chain down to the main verb (de Lhoneux & Nivre 2016).

Ours: the chain goes by falling distance, so auxiliaries may stand on both sides of the verb.
With three or more auxiliaries, arcs may cross.
"""

from itertools import pairwise

from engine.schemes.options import Options
from engine.schemes.tree import Tree, farthest_first

VERBAL = ("AUX", "VERB")


def promote_auxiliaries(tree: Tree, options: Options) -> None:
    labels = ("aux", "auxpass", "aux:pass") if options.passive else ("aux",)
    for verb, auxiliaries in _verb_groups(tree, labels).items():
        chain = [*farthest_first(auxiliaries, verb), verb]
        left, right, nearest = min(chain), max(chain), chain[-2]
        for child in tree.children(verb):
            tree.heads[child] = left if child < left else right if child > right else nearest
        tree.take_place(chain[0], of=verb)
        for upper, lower in pairwise(chain):
            tree.attach(lower, upper, "aux")


def demote_auxiliaries(tree: Tree) -> None:
    """The way back. An auxiliary's own dependents, and the label of a passive one, are not recovered."""
    below = _verb_groups(tree, ("aux",))
    chained: set[int] = set()
    for top in below:
        if top in chained:
            continue
        chain = [top]
        while chain[-1] in below:
            chain.append(below[chain[-1]][0])
        chained.update(chain)
        *auxiliaries, verb = chain
        dependents = [word for word, head in enumerate(tree.heads) if head in auxiliaries]
        for word in dependents:
            tree.heads[word] = verb
        tree.take_place(verb, of=top)
        tree.attach(top, verb, "aux")


def _verb_groups(tree: Tree, labels: tuple[str, ...]) -> dict[int, list[int]]:
    found = tree.triggers(lambda word: tree.labels[word] in labels and tree.tags[word] in VERBAL)
    return {verb: auxiliaries for verb, auxiliaries in found.items() if tree.tags[verb] in VERBAL}
