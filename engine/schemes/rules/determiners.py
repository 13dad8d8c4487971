"""det: the determiner becomes the head.

>>> from engine.schemes.options import Options
>>> from engine.schemes.tree import Tree
>>> tree = Tree([2, 2, -1], ["case", "det", "root"])  # on the mat
>>> RULE.apply(tree, Options())
>>> tree.heads  # the → on, the → mat
[1, -1, 1]
"""

from engine.schemes.rule import Rule

RULE = Rule(
    "det",
    "A determiner heads its noun: “the” over “mat”.",
    "Wisniewski and Lacroix (2017), section 3.1",
    lambda tree, _: tree.promote("det"),
    in_paper=True,
)
