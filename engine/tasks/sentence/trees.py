"""One sentence's trees side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.report.diagram import Arc, Diagram, Kind, Tier, tree_tier
from engine.report.palette import model_colour
from engine.scoring.scores import Scores
from engine.treebank.sentence import ROOT, Edge, Origin, Sentence
from engine.trees.decoding import DEFAULT_DECODING, Decoding
from engine.trees.metrics import agreement, right_heads


def tree_title(sentence: Sentence) -> str:
    if sentence.scheme:
        source = "" if sentence.origin is Origin.REWRITTEN else f"{sentence.origin}, "
        return f"Reference tree ({source}rewritten by {' + '.join(sentence.scheme)})"
    return "Gold tree" if sentence.origin is Origin.GOLD else f"Reference tree ({sentence.origin})"


def scorable(sentence: Sentence) -> Sentence:
    """A user's tree has one root, that with the most words under it. Any other has yet to get its head."""
    roots = [word for word in sentence.scored if sentence.heads[word] == ROOT]
    if sentence.origin is not Origin.EDITED or len(roots) < 2:
        return sentence

    def words_under(head: int) -> int:
        return sum(1 + words_under(word) for word, its in sentence.arcs.items() if its == head)

    roots.remove(max(roots, key=words_under))
    return replace(
        sentence, heads=tuple(None if w in roots else head for w, head in enumerate(sentence.heads))
    )


def diagram_of(
    sentence: Sentence,
    scored: Sequence[Scores],
    decoding: Decoding = DEFAULT_DECODING,
    highlighted: frozenset[Edge] = frozenset(),
    surprisal: bool = False,
) -> Diagram:
    """The sentence's own tree, if it has one, above the words, and each model's below."""
    below = tuple(model_tier(sentence, scores, decoding, highlighted) for scores in scored)
    if surprisal:
        below = tuple(map(_with_surprisal, below, scored))
    above = None
    if any(head is not None for head in sentence.heads):
        found = (
            frozenset(arc.edge for arc in below[0].arcs) if len(below) == 1 and sentence.has_tree else None
        )
        headless = tuple(word for word in sentence.scored if sentence.heads[word] is None)
        title = tree_title(sentence)
        if len(headless) == 1:
            title += f": “{sentence.words[headless[0]]}” needs a head"
        elif headless:
            title += f": {len(headless)} words need a head"
        above = replace(tree_tier(sentence, title, found, highlighted), headless=headless)
    return Diagram(sentence.words, sentence.punctuation, above, below)


def _with_surprisal(tier: Tier, scores: Scores) -> Tier:
    if scores.table is None or not scores.spec.predicts_words:
        return tier
    notes = tuple("" if np.isnan(value) else number(value, 1) for value in scores.surprisal)
    return replace(tier, title=f"{tier.title}, with surprisal in nats", notes=notes)


def model_tier(
    sentence: Sentence, scores: Scores, decoding: Decoding, highlighted: frozenset[Edge] = frozenset()
) -> Tier:
    edges = sorted(scores.edges(decoding))
    heads, pairs = scores.arcs, scores.pair_scores(decoding)
    weights = np.array([pairs[edge] for edge in edges])
    strongest = np.nanmax(weights, initial=1e-9)
    has_weights = not (scores.spec.is_baseline or scores.spec.is_directed)
    arcs = tuple(
        Arc(
            *(edge[::-1] if heads.get(edge[0]) == edge[1] else edge),
            label=number(weight, 1 if strongest >= 2 else 2) if has_weights and np.isfinite(weight) else "",
            kind=Kind.PLAIN if not sentence.has_tree else Kind.MATCH if edge in sentence.edges else Kind.MISS,
            weight=float(np.sqrt(weight / strongest))
            if has_weights and weight > 0
            else 0.3 * (not has_weights),
            highlighted=edge in highlighted,
        )
        for edge, weight in zip(edges, weights, strict=True)
    )
    title = scores.title if scores.complete else f"{scores.title} (provisional)"
    tier = Tier(title, arcs, directed=bool(heads), colour=model_colour(scores.spec.name))
    if not (sentence.has_tree and sentence.edges):
        return tier
    counts = agreement(sentence, frozenset(edges))
    key = ((Kind.MATCH, f"in the {sentence.noun} tree"), (Kind.MISS, "not in it"))
    pointing = f", {right_heads(sentence, heads)} with the right head" if heads else ""
    return replace(tier, title=f"{title}: {counts.correct} of {counts.gold_edges}{pointing}", key=key)


def number(value: float, decimals: int = 2) -> str:
    """With a real minus sign, and never −0.0."""
    return f"{value:z.{decimals}f}".replace("-", "−")
