"""cc: the first conjunction heads the coordination.

Ours: a wider repair of crossing arcs, and the step that makes UD v2 coordination look like v1.

>>> tree = Tree([-1, 2, 0], ["root", "cc", "conj"])  # cats and dogs
>>> RULE.apply(tree, Options(ud_version=2))
>>> tree.heads  # and → cats, and → dogs
[1, -1, 1]
"""

from engine.schemes.options import Options
from engine.schemes.rule import Rule
from engine.schemes.tree import Tree, base, between


def promote_conjunctions(tree: Tree, options: Options) -> None:
    if options.ud_version == 2:
        _hang_on_first_conjunct(tree)
    coordinated = tree.labelled("cc", "conj")
    for head, (conjunction, *_) in tree.labelled("cc").items():
        members = coordinated[head]
        for child in tree.children(head):
            if child in members or any(between(member, child, head) for member in members):
                tree.heads[child] = conjunction
        tree.take_place(conjunction, of=head)
        tree.attach(head, conjunction, "conj")


def _hang_on_first_conjunct(tree: Tree) -> None:
    """UD v2 attaches a conjunction, and the commas before it, to the conjunct that follows."""
    moves = {
        word: first
        for first, conjuncts in tree.labelled("conj").items()
        for conjunct in conjuncts
        for word in _opening(tree, first, conjunct)
    }
    for word, first in moves.items():
        tree.heads[word] = first


def _opening(tree: Tree, first: int, conjunct: int) -> list[int]:
    """The conjunct's leading punctuation and its conjunction; nothing if it has no conjunction."""
    passed = []
    for child in tree.children(conjunct):
        label = base(tree.labels[child])
        if not first < child < conjunct or label not in ("punct", "cc"):
            break
        passed.append(child)
        if label == "cc":
            return passed
    return []


RULE = Rule(
    "cc",
    "The first conjunction heads what it joins: “and” over “A” and “B”.",
    "Wisniewski and Lacroix (2017), section 3 and Figure 3",
    promote_conjunctions,
    in_paper=True,
)
