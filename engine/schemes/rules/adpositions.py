"""case: the adposition becomes the head.

>>> from engine.schemes.options import Options
>>> from engine.schemes.tree import Tree
>>> tree = Tree([-1, 2, 0], ["root", "case", "obl"])  # sat on mats
>>> RULE.apply(tree, Options())
>>> tree.heads  # sat → on → mats
[-1, 0, 1]
"""

from engine.schemes.rule import Rule

RULE = Rule(
    "case",
    "A preposition or postposition heads its noun: “on” over “mat”.",
    "Wisniewski and Lacroix (2017), section 3.1",
    lambda tree, _: tree.promote("case"),
    in_paper=True,
)
