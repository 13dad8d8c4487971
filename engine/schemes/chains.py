"""A flat group becomes a left-to-right chain (Wisniewski & Lacroix 2017, Table 1, Figure 2).

Ours: head-final groups are turned round, and the group's dependents move so that no arcs cross.
"""

from bisect import bisect
from itertools import pairwise

from engine.schemes.tree import Tree


def chain(tree: Tree, *labels: str) -> None:
    parts = tree.labelled(*labels)
    inner = {word for words in parts.values() for word in words}
    for top in parts:
        if top not in inner:
            members = [top]
            for member in members:
                members.extend(parts.get(member, ()))
            _chain_group(tree, top, sorted(members))


def _chain_group(tree: Tree, top: int, members: list[int]) -> None:
    first, last = members[0], members[-1]
    for word, head in enumerate(tree.heads):
        if head not in members or word in members:
            continue
        if word < first or (word > last and head == top):
            tree.heads[word] = first
        elif word < last:
            after = bisect(members, word)
            if head != members[after]:
                tree.heads[word] = members[after - 1]
    label = tree.labels[first]
    tree.take_place(first, of=top)
    tree.labels[top] = label
    for before, member in pairwise(members):
        tree.heads[member] = before
