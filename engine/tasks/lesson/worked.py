"""What the lesson works out. It reads shipped scores only, so it needs no model and no network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from engine.errors import CpmiError
from engine.models.catalogue import CATALOGUE
from engine.models.resolve import resolve_model
from engine.report.diagram import Arc, Diagram, Kind, Tier
from engine.schemes.options import Options
from engine.schemes.transform import transform_sentence
from engine.scoring.cache import SHIPPED_PACKS, ShippedPacks
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.stats.jackknife import ratio
from engine.stats.significance import holm
from engine.tasks.lesson.text import phrases
from engine.tasks.sentence.input import Choice, demo, language_for
from engine.tasks.sentence.trees import number
from engine.treebank.detect import treebank_language
from engine.treebank.sentence import Edge, Sentence, Treebank
from engine.trees.baselines import adjacent
from engine.trees.decoding import Decoding, decode_steps

LESSON_MODEL = "distilbert"
BASELINE = CATALOGUE["adjacent"].title
MOST_EXAMPLES = 200  # of a teacher's
# Short, with no word twice, and with a crossing in the best free tree.
WORKED_SENTENCES = ("demo-055", "demo-112", "demo-048", "demo-089")
DRAWING_SENTENCES = ("demo-046", "demo-102", "demo-090", "demo-020", "demo-106")
SCHEME_SENTENCE = "demo-004"
SCHEMES = ((), ("case",), ("case", "mark", "det", "cop", "aux"))
PRIM = Decoding("prim")


@cache
def demo_scores() -> dict[str, Scores]:
    """By sentence id."""
    packs, spec = ShippedPacks(SHIPPED_PACKS), resolve_model(LESSON_MODEL)
    requests = (Request(spec, sentence) for sentence in demo().sentences)
    scored = {request.sentence.sent_id: Scores(request, packs.get(request)) for request in requests}
    if not all(scores.complete for scores in scored.values()):
        raise CpmiError("The lesson's scores are missing from this installation. Install it again.")
    return scored


def example_choice(sentence: Sentence, file: Treebank) -> Choice:
    """A teacher's file that does not name its language may hold examples from several."""
    language = file.language or language_for(sentence.text, likely=treebank_language(file))
    return Choice(sentence, language, file, file.sentences.index(sentence)).normalized()


def strongest_pair(scores: Scores) -> tuple[int, int]:
    """(target, hidden)"""
    target, hidden = np.unravel_index(np.nanargmax(scores.matrix), scores.matrix.shape)
    return int(target), int(hidden)


@dataclass(frozen=True)
class Growth:
    """Prim's tree part of the way."""

    edges: tuple[Edge, ...]  # in the order in which they joined
    inside: frozenset[int]
    candidates: frozenset[Edge]  # the next edge is the best of these


def growth(scores: Scores, count: int) -> Growth:
    words = scores.sentence.scored
    edges = tuple(decode_steps(scores.matrix, words, PRIM)[:count])
    inside = frozenset((words[0], *(word for edge in edges for word in edge)))
    candidates = (pair for pair in combinations(words, 2) if len(inside.intersection(pair)) == 1)
    return Growth(edges, inside, frozenset(candidates))


def crossings(edges: frozenset[Edge]) -> list[tuple[Edge, Edge]]:
    return [(a, b) for a, b in combinations(sorted(edges), 2) if a[0] < b[0] < a[1] < b[1]]


def total_score(scores: Scores, edges: frozenset[Edge]) -> float:
    pairs = scores.pair_scores()
    return float(sum(pairs[edge] for edge in edges))


def under_scheme(sentence: Sentence, rules: tuple[str, ...]) -> Sentence:
    return transform_sentence(sentence, rules, Options(ud_version=2))


@cache
def demo_margins() -> pd.DataFrame:
    """A row for each of `SCHEMES`: the model against the adjacent baseline, over all demo sentences."""
    counts = [
        [
            (len(tree.edges & scores.edges()), len(tree.edges & adjacent(tree)), len(tree.edges))
            for tree in (under_scheme(scores.sentence, rules) for rules in SCHEMES)
        ]
        for scores in demo_scores().values()
    ]
    model, near, arcs = np.moveaxis(np.array(counts), 2, 0)
    shares = {"uuas": ratio(model, arcs).value, "adjacent": ratio(near, arcs).value}
    table = pd.DataFrame(shares | ratio(model - near, arcs).contrast("margin"))
    return table.assign(p_holm=holm(table["p_value"]))


def with_link(sentence: Sentence, links: Sequence[Edge], first: int, second: int) -> list[Edge]:
    """A student's drawing with one more link, or without it if it was there. It never holds a loop."""
    link = min(first, second), max(first, second)
    if link in links:
        return [other for other in links if other != link]
    if first == second or not {first, second} <= set(sentence.scored):
        raise CpmiError("A link joins two different words, and never punctuation.")
    reached = {first}
    for _ in links:
        reached |= {word for other in links if reached.intersection(other) for word in other}
    if second in reached:
        raise CpmiError(phrases()["loop"].format(first=sentence.words[first], second=sentence.words[second]))
    return [*links, link]


def link_name(sentence: Sentence, edge: Edge) -> str:
    return "–".join(sentence.words[word] for word in edge)


def weighted_tier(
    scores: Scores, title: str, edges: frozenset[Edge], highlighted: frozenset[Edge] = frozenset()
) -> Tier:
    """Arcs with their scores, before there is any reference to judge them by."""
    pairs = scores.pair_scores()
    strength = np.sqrt(pairs.clip(0) / np.nanmax(pairs))
    arcs = (
        Arc(*edge, number(pairs[edge], 1), weight=float(strength[edge]), highlighted=edge in highlighted)
        for edge in sorted(edges)
    )
    return Tier(title, tuple(arcs))


def judged_tier(sentence: Sentence, title: str, edges: frozenset[Edge]) -> Tier:
    arcs = (Arc(*e, kind=Kind.MATCH if e in sentence.edges else Kind.MISS, weight=0.5) for e in sorted(edges))
    key = ((Kind.MATCH, f"in the {sentence.noun} tree"), (Kind.MISS, "not in it"))
    return Tier(f"{title}: {len(edges & sentence.edges)} of {len(sentence.edges)}", tuple(arcs), key=key)


def one_tree(sentence: Sentence, tier: Tier) -> Diagram:
    return Diagram(sentence.words, sentence.punctuation, tier)
