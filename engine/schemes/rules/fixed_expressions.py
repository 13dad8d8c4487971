"""mwe: a fixed expression becomes a chain.

>>> from engine.schemes.options import Options
>>> from engine.schemes.tree import Tree
>>> tree = Tree([-1, 0, 0], ["root", "fixed", "fixed"])  # as well as
>>> RULE.apply(tree, Options())
>>> tree.heads  # as → well → as
[-1, 0, 1]
"""

from engine.schemes.chains import chain
from engine.schemes.rule import Rule

RULE = Rule(
    "mwe",
    "A fixed expression such as “as well as” becomes a chain, each word heading the next.",
    "Wisniewski and Lacroix (2017), Table 1",
    lambda tree, _: chain(tree, "mwe", "fixed", "goeswith"),
    in_paper=True,
)
