"""name: a name becomes a chain.

>>> from engine.schemes.options import Options
>>> from engine.schemes.tree import Tree
>>> tree = Tree([2, 2, -1], ["name", "name", "root"])  # John Q Doe
>>> RULE.apply(tree, Options())
>>> tree.heads  # John → Q → Doe
[-1, 0, 1]
"""

from engine.schemes.chains import chain
from engine.schemes.rule import Rule

RULE = Rule(
    "name",
    "A name such as “John Q Doe” becomes a chain, each word heading the next.",
    "Wisniewski and Lacroix (2017), Table 1",
    lambda tree, _: chain(tree, "name", "flat"),
    in_paper=True,
)
