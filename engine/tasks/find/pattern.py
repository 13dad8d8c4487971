"""Search patterns, in the best-known part of Grew-match's syntax (Guillaume 2021)."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from engine.errors import CpmiError

MAX_CHARACTERS = 2000
MAX_NAMES = 12
COLUMNS = ("form", "lemma", "upos", "xpos")
HEADS, JUST_BEFORE, BEFORE = "->", "<", "<<"

_GRAMMAR = r"""
start: "pattern" block ("without" block)*
block: "{" (node | edge | order | SEMICOLON)* "}"
node: NAME "[" (test ("," test)*)? "]"
test: FEATURE (IS | IS_NOT) (VALUE | QUOTED) ("|" (VALUE | QUOTED))*
edge: NAME ("->" | "-[" LABEL ("|" LABEL)* "]->") NAME
order: NAME (JUST_BEFORE | BEFORE) NAME

NAME: /[^\W\d]\w*/
FEATURE: /\w+/
VALUE: /\w[\w$-]*/
QUOTED: /"([^"\\\n]|\\["\\])*"/
LABEL: /\w[\w:@]*/
SEMICOLON: ";"
IS: "="
IS_NOT: "<>"
JUST_BEFORE: "<"
BEFORE: "<<"
%ignore /\s+/
%ignore /%[^\n]*/
"""
_EXPECTED = {
    "NAME": "a word's name",
    "FEATURE": "a feature's name",
    "VALUE": "a value",
    "QUOTED": 'a "quoted value"',
    "LABEL": "a label",
    "$END": "the end",
    "<END-OF-FILE>": "the end",
}


@dataclass(frozen=True)
class Condition:
    """The word has this feature, with one of these values or, if negated, with another."""

    name: str
    feature: str
    values: frozenset[str]
    negated: bool = False


@dataclass(frozen=True)
class Relation:
    first: str
    kind: str  # HEADS, JUST_BEFORE or BEFORE
    second: str
    labels: frozenset[str] = frozenset()  # none stands for any


@dataclass(frozen=True)
class Block:
    names: tuple[str, ...]
    conditions: tuple[Condition, ...]
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Pattern:
    text: str
    required: Block
    forbidden: tuple[Block, ...]

    def pair(self, given: Sequence[str] = ()) -> tuple[str, str]:
        """The names of the two words to score: those given, or else the first edge's between two words."""
        edges = [edge for edge in self.required.relations if edge.kind == HEADS]
        anchors = {edge.first for edge in edges if set(map(str.lower, edge.labels)) == {"root"}}
        names = [name for name in self.required.names if name not in anchors]
        if len(names) < 2:
            raise CpmiError("The pattern needs two words to score, and the head of a root edge is no word.")
        if not given:
            for edge in edges:
                if edge.first not in (edge.second, *anchors) and edge.second not in anchors:
                    return edge.first, edge.second
            raise CpmiError(
                f"The pattern has no edge between two words, so name its pair, such as {names[0]},{names[1]}."
            )
        if len(given) != 2 or given[0] == given[1] or not set(given) <= set(names):
            raise CpmiError(
                f"The pair must be two different names from pattern {{ … }} ({', '.join(names)}), "
                f"not {','.join(given)[:60]!r}."
            )
        return given[0], given[1]


def pair_names(text: str) -> tuple[str, ...]:
    """`S,V` as its names."""
    return tuple(text.replace(",", " ").split())


def quoted(value: str) -> str:
    """A value as a pattern must spell it."""
    return value if re.fullmatch(r"\w+", value) else '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'


def parse_pattern(text: str) -> Pattern:
    """
    >>> parse_pattern("pattern { V -[obj]-> O; O [upos=PRON] } without { V << O }").pair()
    ('V', 'O')
    """
    if len(text) > MAX_CHARACTERS:
        raise CpmiError(f"The pattern has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text.replace("\ufeff", "")))
    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        raise _unexpected(text, error.pos_in_stream or 0, error.allowed) from error
    except UnexpectedToken as error:
        place = len(text.rstrip()) if error.token.type == "$END" else error.pos_in_stream or 0
        raise _unexpected(text, place, error.accepts) from error
    blocks = list(tree.find_data("block"))
    required, *forbidden = (_block(text, block) for block in blocks)
    if len(required.names) < 2:
        raise _mistake(text, blocks[0].meta.start_pos, "it needs two words, as in pattern { V -[nsubj]-> S }")
    if any(len({*required.names, *block.names}) > MAX_NAMES for block in (required, *forbidden)):
        raise CpmiError(f"The pattern names more words than the limit of {MAX_NAMES}.")
    return Pattern(text, required, tuple(forbidden))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True)


def _block(text: str, block: Tree) -> Block:
    names, conditions, relations, open_line = list[str](), list[Condition](), list[Relation](), 0
    for clause in block.children:
        if isinstance(clause, Token):
            open_line = 0
            continue
        if clause.meta.line == open_line:
            raise _mistake(text, clause.meta.start_pos, "put ; or a new line between two clauses")
        open_line = clause.meta.end_line
        if clause.data == "node":
            names.append(str(clause.children[0]))
            conditions += (_condition(text, names[-1], test) for test in clause.find_data("test"))
            continue
        first, *between, second = map(str, clause.children)
        names += (first, second)
        if clause.data == "edge":
            relations.append(Relation(first, HEADS, second, frozenset(between)))
        else:
            relations.append(Relation(first, between[0], second))
    if not names:
        raise _mistake(text, block.meta.start_pos, "there is nothing between { and }")
    return Block(tuple(dict.fromkeys(names)), tuple(conditions), tuple(relations))


def _condition(text: str, name: str, test: Tree) -> Condition:
    feature, sign, *values = map(str, test.children)
    if feature not in COLUMNS and (not feature[0].isupper() or feature.lower() in COLUMNS):
        cause = f"“{feature}” is none of {', '.join(COLUMNS)}, and no feature such as Number"
        raise _mistake(text, test.meta.start_pos, cause)
    plain = (re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] == '"' else value for value in values)
    return Condition(name, re.sub(r"__(\w+)$", r"[\1]", feature), frozenset(plain), sign == "<>")


def _unexpected(text: str, place: int, terminals: set[str]) -> CpmiError:
    found = re.match(r"\w{1,30}|\S", text[place:])
    words = sorted(
        {_EXPECTED.get(name) or f"“{_parser().get_terminal(name).pattern.value}”" for name in terminals}
    )
    expected = " or ".join(filter(None, chain([", ".join(words[:-1])], words[-1:])))
    return _mistake(
        text, place, f"expected {expected}, but " + (f"found “{found[0]}”" if found else "it ends")
    )


def _mistake(text: str, place: int, cause: str) -> CpmiError:
    line, column = text.count("\n", 0, place) + 1, place - text.rfind("\n", 0, place)
    return CpmiError(f"In the pattern at line {line}, column {column}: {cause}.")
