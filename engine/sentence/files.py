"""One sentence's result as a file. The page's downloads and `cpmi parse --format` are the same bytes."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.export.svg import to_png, to_svg
from engine.export.text import csv_cell
from engine.export.tikz import to_tikz
from engine.scoring.scores import Scores, decoding_for
from engine.sentence.trees import diagram_of, number, tree_title
from engine.treebank.sentence import ROOT, Origin, Sentence
from engine.treebank.writer import to_conllu
from engine.trees.decoding import Decoding
from engine.trees.metrics import agreement


def as_text(sentence: Sentence, scores: Scores, decoding: Decoding) -> str:
    pairs, words = scores.pair_scores(decoding), sentence.words
    edges = scores.edges(decoding)
    links = {edge: f"{words[edge[0]]} – {words[edge[1]]}" for edge in sorted(edges)}
    width = max(map(len, links.values()), default=0)
    lines = [" ".join(words), f"{scores.spec.title}, {decoding_for(scores.spec, decoding)}"]
    for edge, link in links.items():
        mark = ("✓ " if edge in sentence.edges else "✗ ") if sentence.has_tree else ""
        lines.append(f"  {mark}{link:<{width}}  {number(pairs[edge]):>7}")
    if not edges:
        lines.append("No arcs: a tree needs two words that are not punctuation.")
    counts = agreement(sentence, edges)
    if sentence.has_tree and counts.gold_edges:
        lines.append(
            f"{tree_title(sentence)}: {counts.correct} of {counts.gold_edges} found, "
            f"UUAS {counts.uuas:.2f} (adjacent baseline {counts.adjacent_uuas:.2f})"
        )
    if (likelihood := scores.pseudo_log_likelihood) is not None:
        lines.append(f"Pseudo-log-likelihood: {number(likelihood)}")
    return "\n".join(lines) + "\n"


def as_json(sentence: Sentence, scores: Scores, decoding: Decoding) -> str:
    result = {
        "model": scores.spec.name,
        "words": sentence.words,
        "cpmi": np.where(np.isnan(scores.matrix), None, scores.matrix).tolist(),  # type: ignore[call-overload]
        "edges": sorted(scores.edges(decoding)),
        "pseudo_log_likelihood": scores.pseudo_log_likelihood,
        "unknown_words": scores.unknown_words,
        "reference": {"origin": sentence.origin, "edges": sorted(sentence.edges)}
        if sentence.has_tree
        else None,
    }
    return json.dumps(result, ensure_ascii=False, allow_nan=False) + "\n"


def as_csv(sentence: Sentence, scores: Scores, decoding: Decoding) -> str:
    """A row a target, a column a hidden word. The byte-order mark tells Excel that it is UTF-8."""
    file = io.StringIO()
    words = [csv_cell(word) for word in sentence.words]
    rows = (["" if np.isnan(value) else f"{value:.6g}" for value in row] for row in scores.matrix)
    table = [["target \\ hidden", *words], *([word, *row] for word, row in zip(words, rows, strict=True))]
    csv.writer(file).writerows(table)
    return "\ufeff" + file.getvalue()


def as_conllu(sentence: Sentence, scores: Scores, decoding: Decoding) -> str:
    """The model's tree. It has no direction, so it hangs from the reference's root, or the first word."""
    neighbours = defaultdict(list)
    for low, high in scores.edges(decoding):
        neighbours[low].append(high)
        neighbours[high].append(low)
    roots = [word for word in sentence.scored if sentence.heads[word] == ROOT]
    root = (*roots, *sentence.scored, 0)[0]
    heads, reached = {root: ROOT}, [root]
    for word in reached:
        reached += (new := [other for other in neighbours[word] if other not in heads])
        heads |= dict.fromkeys(new, word)
    words = range(len(sentence))
    note = f"# cpmi = {' '.join(scores.spec.name.split())} {decoding_for(scores.spec, decoding)}"
    tree = replace(
        sentence,
        heads=tuple(heads.get(word, root) for word in words),
        labels=tuple("root" if w == root else "punct" if sentence.punctuation[w] else "dep" for w in words),
        upos=tuple("PUNCT" if sentence.punctuation[word] else sentence.upos[word] for word in words),
        origin=Origin.PREDICTED,
        comments=(note,),
        rows=(),
        columns=(),
    )
    return to_conllu([tree])


def as_reference(sentence: Sentence, scores: Scores, decoding: Decoding) -> str:
    return to_conllu([sentence])


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    media_type: str
    write: Callable[[Sentence, Scores, Decoding], str | bytes]


FORMATS = {
    "svg": Format("SVG", "arcs.svg", "image/svg+xml", lambda s, m, d: to_svg(diagram_of(s, [m], d))),
    "png": Format("PNG", "arcs.png", "image/png", lambda s, m, d: to_png(diagram_of(s, [m], d))),
    "tikz": Format("TikZ", "arcs.tex", "application/x-tex", lambda s, m, d: to_tikz(diagram_of(s, [m], d))),
    "conllu": Format("CoNLL-U of the model's tree", "model.conllu", "text/plain", as_conllu),
    "reference": Format("CoNLL-U of the reference tree", "reference.conllu", "text/plain", as_reference),
    "csv": Format("Matrix as CSV", "matrix.csv", "text/csv", as_csv),
    "json": Format("JSON", "result.json", "application/json", as_json),
    "text": Format("Plain text", "arcs.txt", "text/plain", as_text),
}
