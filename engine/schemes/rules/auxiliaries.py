"""aux: the auxiliaries head the verb group, in a chain down to the main verb.

Ours: the chain goes by falling distance, so auxiliaries may stand on both sides of the verb.
With three or more auxiliaries, arcs may cross.

>>> tree = Tree([2, 2, -1], ["aux", "aux", "root"], ("AUX", "AUX", "VERB"))  # will have left
>>> RULE.apply(tree, Options())
>>> tree.heads  # will → have → left
[-1, 0, 1]
"""

from itertools import pairwise

from engine.schemes.options import Options
from engine.schemes.rule import Rule
from engine.schemes.tree import Tree, farthest_first

VERBAL = ("AUX", "VERB")


def promote_auxiliaries(tree: Tree, options: Options) -> None:
    labels = ("aux", "auxpass", "aux:pass") if options.passive else ("aux",)
    groups = tree.triggers(lambda word: tree.labels[word] in labels and tree.tags[word] in VERBAL)
    for verb, auxiliaries in groups.items():
        if tree.tags[verb] not in VERBAL:
            continue
        chain = [*farthest_first(auxiliaries, verb), verb]
        left, right, nearest = min(chain), max(chain), chain[-2]
        for child in tree.children(verb):
            tree.heads[child] = left if child < left else right if child > right else nearest
        tree.take_place(chain[0], of=verb)
        for upper, lower in pairwise(chain):
            tree.attach(lower, upper, "aux")


RULE = Rule(
    "aux",
    "Auxiliaries head the verb group: “will” over “have” over “left”.",
    "de Lhoneux and Nivre (2016)",
    promote_auxiliaries,
)
