"""mark: the subordinating word becomes the head.

>>> from engine.schemes.options import Options
>>> from engine.schemes.tree import Tree
>>> tree = Tree([-1, 3, 3, 0], ["root", "mark", "nsubj", "ccomp"])  # said that she left
>>> RULE.apply(tree, Options())
>>> tree.heads  # said → that → left → she
[-1, 0, 3, 1]
"""

from engine.schemes.rule import Rule

RULE = Rule(
    "mark",
    "A subordinating word heads its clause: “that” over “left”.",
    "Wisniewski and Lacroix (2017), section 3.1",
    lambda tree, _: tree.promote("mark"),
    in_paper=True,
)
