"""The record that each file in `rules/` holds."""

from collections.abc import Callable
from typing import NamedTuple

from engine.schemes.options import Options
from engine.schemes.tree import Tree


class Rule(NamedTuple):
    name: str  # as in `--rule NAME`
    explanation: str
    citation: str
    apply: Callable[[Tree, Options], None]  # changes the tree in place
    in_paper: bool = False  # one of Wisniewski and Lacroix's seven: studied by default, and counted in totals
