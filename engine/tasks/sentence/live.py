"""A sentence's figures as one small HTML file, which runs the dashboard's own components without a server."""

import math
from collections.abc import Sequence
from html import escape
from itertools import combinations
from typing import Any, NamedTuple

from engine.report.diagram import Diagram
from engine.report.heatmap import heatmap_data
from engine.report.standalone import standalone_page
from engine.report.svg import to_svg
from engine.report.text import visible, xml_text
from engine.scoring.scores import Scores
from engine.tasks.sentence.shown import caption_of, context_read, shown_matrix, writing_direction
from engine.tasks.sentence.trees import number
from engine.tasks.sentence.why import Direction, explain, pair_formula
from engine.treebank.sentence import Edge, Sentence
from engine.trees.decoding import Decoding

LARGEST_BYTES = 195_000
MOST_PAIRS = 4000  # more would not fit, and take seconds to find that out
FRAME_HEIGHT = 760  # until the page has measured itself
COMPONENTS, FILES = ("diagram", "heatmap"), ("figure.css", "figure.js")


class Part(NamedTuple):
    sentence: Sentence
    scored: Sequence[Scores]
    diagram: Diagram


def live_page(
    parts: Sequence[Part], decoding: Decoding, symmetrised: bool = False, about: Sequence[str] = ()
) -> str:
    """To stay small, a very long sentence explains only its arcs, and the longest lose their heatmaps too."""
    pairs = sum(len(part.scored) * math.comb(len(part.sentence), 2) for part in parts)
    choices = [(True, True), (False, True), (False, False)]
    title, footer = parts[0].sentence.text, "".join(f"<p>{xml_text(line)}</p>" for line in about)
    for all_pairs, heatmaps in choices[pairs > MOST_PAIRS :]:
        data = [
            figure_data(part, decoding, symmetrised, heatmaps)
            | {"explained": explained(part.sentence, part.scored, [decoding], all_pairs)}
            for part in parts
        ]
        page = standalone_page("cpmi-figure", title, {"parts": data}, COMPONENTS, (*FILES, "live.js"), footer)
        if len(page.encode()) <= LARGEST_BYTES:
            break
    return page


def framed(page: str) -> str:
    """For a notebook, whose styles and scripts must stay apart from the page's."""
    style = f"width:100%;height:{FRAME_HEIGHT}px;border:0"
    return f'<iframe title="Arcs and heatmap" style="{style}" srcdoc="{escape(page)}"></iframe>'


def figure_data(
    part: Part, decoding: Decoding, symmetrised: bool = False, heatmaps: bool = True
) -> dict[str, Any]:
    """What `assets/web/figure.js` draws."""
    sentence, models = part.sentence, []
    for scores in part.scored:
        spec, edges, totals = scores.spec, scores.edges(decoding), scores.pair_scores(decoding)
        matrix, caption = shown_matrix(scores, decoding, symmetrised), caption_of(scores, decoding)
        heatmap = heatmap_data(
            sentence, matrix, spec.score_name, edges, None, symmetrised, caption, spec.is_directed
        )
        models.append(
            {
                "title": spec.title,
                "score": spec.score_name,
                "predicts": "the tag of " if spec.predicts_tags else "",
                "context": context_read(scores),
                "leftToRight": spec.left_to_right,
                "strongest": max(sorted(edges), key=totals.__getitem__, default=None),
                "edges": [_key(edge) for edge in sorted(edges)],
                "heatmap": heatmap if heatmaps else None,
            }
        )
    return {
        "svg": to_svg(part.diagram),
        "words": [visible(word) for word in sentence.words],
        "tree": [_key(edge) for edge in sorted(sentence.edges)] if sentence.has_tree else None,
        "noun": sentence.noun,
        "direction": writing_direction(sentence.words),
        "models": models,
    }


def explained(
    sentence: Sentence, scored: Sequence[Scores], decodings: Sequence[Decoding], all_pairs: bool
) -> dict[str, Any]:
    """What a click shows, for each model. The `decodings` differ in their decoder alone."""
    arcs = sentence.edges.union(*(scores.edges(each) for scores in scored for each in decodings))
    pairs = list(combinations(range(len(sentence)), 2)) if all_pairs else sorted(arcs)
    models = []
    for scores in scored:
        totals = scores.pair_scores(decodings[0])
        known = (pair for pair in pairs if not math.isnan(totals[pair]))
        models.append({_key(pair): _pair(scores, pair, decodings[0], totals[pair]) for pair in known})
    return {"allPairs": all_pairs, "pairs": models}


def _pair(scores: Scores, pair: Edge, decoding: Decoding, total: float) -> list[Any]:
    how, formula = pair_formula(scores, pair, decoding)
    directions = [each for each in explain(scores, pair) if not math.isnan(each.score)]
    return [f"{how}: {formula}", number(total), [_direction(scores, each) for each in directions]]


def _direction(scores: Scores, direction: Direction) -> list[Any]:
    chances = [f"{math.exp(reading.log_probability):.3g}" for reading in direction.readings]
    terms = dict(zip(("seen", "unseen"), chances, strict=False))
    meaning = scores.spec.score.meaning.format(**terms, other=visible(scores.sentence.words[direction.other]))
    return [direction.target, direction.other, meaning, number(direction.score), chances]


def _key(pair: Edge) -> str:
    return f"{pair[0]},{pair[1]}"
