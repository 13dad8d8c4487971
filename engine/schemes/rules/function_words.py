"""case, mark and det: the function word becomes the head (Wisniewski & Lacroix 2017, section 3.1).

Ours: several function words on one head form a chain from the outermost one down to that head.
"""

from engine.schemes.options import Options
from engine.schemes.tree import Tree, farthest_first


def promote(label: str, tree: Tree, options: Options) -> None:
    for head, function_words in tree.labelled(label).items():
        for word in farthest_first(function_words, head):
            tree.invert(head, word)
