"""One sentence's result as a file. The page's downloads and `cpmi parse --format` are the same bytes."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from engine.errors import log
from engine.models.spec import EXACT
from engine.report.diagram import Diagram
from engine.report.heatmap import printed_heatmap
from engine.report.printing.convert import CONVERTERS, MEDIA_TYPES
from engine.report.printing.page import COLUMN_CM
from engine.report.report import Report
from engine.report.svg import printed_diagrams, to_png, to_svg
from engine.report.text import csv_cell, storable
from engine.report.tikz import to_tikz
from engine.scoring.scores import Scores, decoding_for
from engine.tasks.sentence.compare import pair_changes
from engine.tasks.sentence.edit import as_written
from engine.tasks.sentence.live import Part, live_page
from engine.tasks.sentence.shown import caption_of, conditions, context_read, shown_matrix
from engine.tasks.sentence.trees import diagram_of, number, tree_title
from engine.treebank.sentence import ROOT, Edge, Origin, Sentence
from engine.treebank.standard import standardised, without_enhanced_graph
from engine.treebank.writer import to_conllu
from engine.trees.decoding import DEFAULT_DECODING, Decoding, Matrix, hung
from engine.trees.metrics import agreement, right_heads


@dataclass(frozen=True)
class Export:
    """What is on screen: a sentence under one model or several, and perhaps the other half of a pair."""

    sentence: Sentence
    scored: Sequence[Scores]
    decoding: Decoding = DEFAULT_DECODING
    symmetrised: bool = False
    pair: tuple[Sentence, Scores] | None = None
    width_cm: float = COLUMN_CM  # of a figure for print
    surprisal: bool = False  # under the words of one sentence
    reports: Sequence[Report] = ()  # one for each of `results`

    @property
    def sentences(self) -> list[Sentence]:
        return [self.sentence, self.pair[0]] if self.pair else [self.sentence]

    @property
    def results(self) -> list[tuple[Sentence, Scores]]:
        return [(self.sentence, scores) for scores in self.scored] + ([self.pair] if self.pair else [])

    @property
    def reported(self) -> Iterator[tuple[tuple[Sentence, Scores], Report | None]]:
        return zip_longest(self.results, self.reports)

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(report.methods() for report in self.reports))

    @property
    def diagrams(self) -> list[Diagram]:
        if not self.pair:
            return [self._diagram(self.sentence, self.scored, surprisal=self.surprisal)]
        other, its_scores = self.pair
        changes = pair_changes(self.scored[0], its_scores, self.decoding)
        return [
            self._diagram(self.sentence, self.scored, changes.lost),
            self._diagram(other, [its_scores], changes.gained),
        ]

    def _diagram(
        self,
        sentence: Sentence,
        scored: Sequence[Scores],
        highlighted: frozenset[Edge] = frozenset(),
        surprisal: bool = False,
    ) -> Diagram:
        """A file has no controls around it, so its titles name the settings."""
        diagram = diagram_of(sentence, scored, self.decoding, highlighted, surprisal)
        below = (
            replace(tier, title=f"{tier.title} ({said})")
            if (said := conditions(scores, self.decoding))
            else tier
            for tier, scores in zip(diagram.below, scored, strict=True)
        )
        return replace(diagram, below=tuple(below))


def as_text(export: Export) -> str:
    return "\n".join(
        arcs_text(*result, export.decoding) + (f"\nSignature: {report.signature}\n" if report else "\n")
        for result, report in export.reported
    )


def _remarks(*reports: Report) -> list[str]:
    """The notes and the signatures, each on one line."""
    notes = (f"Note: {note}" for report in reports for note in report.notes)
    lines = (*notes, *(f"Signature: {report.signature}" for report in reports))
    return [storable(" ".join(line.split())) for line in dict.fromkeys(lines)]


def arcs_text(sentence: Sentence, scores: Scores, decoding: Decoding) -> str:
    pairs, words = scores.pair_scores(decoding), sentence.words
    edges = scores.edges(decoding)
    arcs, signs = scores.arcs, dict.fromkeys(edges, "–")
    signs |= {(min(arc), max(arc)): "←" if arc[0] < arc[1] else "→" for arc in arcs.items()}
    for word, head in arcs.items() if scores.spec.recipe else ():  # not the larger direction, but the chosen
        pairs[word, head] = pairs[head, word] = scores.matrix[word, head]
    links = {edge: f"{words[edge[0]]} {signs[edge]} {words[edge[1]]}" for edge in sorted(edges)}
    width = max(map(len, links.values()), default=0)
    lines = [" ".join(words), f"{scores.title}, {decoding_for(scores.spec, decoding)}"]
    lines += (f"Context {side}: {text}" for side, text in context_read(scores).items())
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
            + (f", UAS {right_heads(sentence, arcs) / counts.gold_edges:.2f}" if arcs else "")
        )
    if (likelihood := scores.pseudo_log_likelihood) is not None:
        lines.append(f"Pseudo-log-likelihood: {number(likelihood)}")
    return "\n".join(lines)


def as_json(export: Export) -> str:
    result, *others = (
        json_record(*result, export.decoding, export.symmetrised) | (report.about if report else {})
        for result, report in export.reported
    )
    if export.pair:
        result["pair"] = others.pop()
    if others:
        result["compared"] = others
    return json.dumps(result, ensure_ascii=False, allow_nan=False) + "\n"


def json_record(
    sentence: Sentence, scores: Scores, decoding: Decoding, symmetrised: bool = False
) -> dict[str, Any]:
    reference = {"origin": sentence.origin, "edges": sorted(sentence.edges), "rewritten_by": sentence.scheme}
    record = {
        "model": scores.spec.name,
        "title": scores.spec.title,
        "precision": scores.precision,
        "words": sentence.words,
        "cpmi": _with_nulls(scores.matrix),
        "mirrored": scores.spec.left_to_right,
        "context": context_read(scores),
        "decoding": asdict(decoding_for(scores.spec, decoding)),
        "edges": sorted(scores.edges(decoding)),
        "arcs": [[head, word] for word, head in sorted(scores.arcs.items())]
        if scores.spec.is_directed
        else None,
        "pseudo_log_likelihood": scores.pseudo_log_likelihood,
        "unknown_words": scores.unknown_words,
        "reference": reference if sentence.has_tree else None,
    }
    if symmetrised:
        record["symmetrised"] = _with_nulls(scores.pair_scores(decoding))
    return record


def _with_nulls(matrix: Matrix) -> list[list[float | None]]:
    return [[None if np.isnan(value) else value for value in row] for row in matrix.tolist()]


def as_csv(export: Export) -> str:
    """A row a target, a column a hidden word. The byte-order mark tells Excel that it is UTF-8."""
    file = io.StringIO()
    for place, (result, report) in enumerate(export.reported):
        if place:
            csv.writer(file).writerow([])
        csv.writer(file).writerows(_matrix_rows(export, *result, _remarks(report) if report else []))
    return "\ufeff" + file.getvalue()


def _matrix_rows(
    export: Export, sentence: Sentence, scores: Scores, remarks: list[str]
) -> Iterator[list[str]]:
    """The remarks go into the corner, since a further row or column would be read as a word's."""
    matrix = shown_matrix(scores, export.decoding, export.symmetrised)
    axes = "dependent \\ head" if scores.spec.is_directed else "target \\ hidden"
    if export.symmetrised:
        axes = f"symmetrised ({decoding_for(scores.spec, export.decoding).symmetrize})"
    words = [csv_cell(word) for word in sentence.words]
    yield [csv_cell(" – ".join([f"{caption_of(scores, export.decoding)}: {axes}", *remarks])), *words]
    for word, row in zip(words, matrix, strict=True):
        yield [word, *("" if np.isnan(value) else f"{value:.6g}" for value in row)]


def as_conllu(export: Export) -> str:
    trees = [_model_tree(sentence, scores, export.decoding) for sentence, scores in export.results]
    return to_conllu(map(standardised, trees, _distinct_ids(trees)))


def _model_tree(sentence: Sentence, scores: Scores, decoding: Decoding) -> Sentence:
    """One without directions hangs from the reference's root, or the first word."""
    arcs = scores.arcs or hung(scores.edges(decoding), sentence.root)
    root = next((word for word in sentence.scored if word not in arcs), 0)
    heads = arcs | {root: ROOT}
    words = range(len(sentence))
    tree = replace(
        without_enhanced_graph(as_written(sentence)).with_scheme(()),
        heads=tuple(heads.get(word, root) for word in words),
        labels=tuple("root" if w == root else "punct" if sentence.punctuation[w] else "dep" for w in words),
        origin=Origin.PREDICTED,
    )
    for side in ("before", "after"):  # an empty one removes that of an earlier export
        tree = tree.with_comment(f"cpmi_context_{side}", context_read(scores).get(side, ""))
    precision = "" if scores.precision == EXACT else f" {scores.precision}"
    return tree.with_comment("cpmi", f"{scores.spec.name} {decoding_for(scores.spec, decoding)}{precision}")


def as_reference(export: Export) -> str:
    """A treebank's own tree is written as its file has it; all others are brought up to UD's standard."""
    trees = [as_written(sentence) for sentence in export.sentences if sentence.has_tree]
    if not trees:
        log.warning("No parser read this sentence, so it has no heads, and UD's validator will refuse it.")
        return to_conllu(export.sentences)
    if len(trees) == 1 and trees[0].rows and trees[0].origin not in (Origin.EDITED, Origin.PREDICTED):
        return to_conllu(trees)
    if len(trees) > 1:  # a file has enhanced graphs for all of its sentences or for none
        trees = [without_enhanced_graph(tree) for tree in trees]
    return to_conllu(map(standardised, trees, _distinct_ids(trees)))


def _distinct_ids(sentences: Sequence[Sentence]) -> list[str]:
    ids = [sentence.sent_id or "1" for sentence in sentences]
    return ids if len(set(ids)) == len(ids) else [f"{each}-{place}" for place, each in enumerate(ids, 1)]


def as_html(export: Export) -> str:
    groups = [
        (export.sentence, export.scored),
        *([(export.pair[0], [export.pair[1]])] if export.pair else []),
    ]
    parts = [Part(*group, diagram) for group, diagram in zip(groups, export.diagrams, strict=True)]
    about = [*_remarks(*export.reports), *export.methods]
    return live_page(parts, export.decoding, export.symmetrised, about)


def as_tikz(export: Export) -> str:
    return to_tikz(*export.diagrams) + "".join(f"% {line}\n" for line in _remarks(*export.reports))


def print_arcs(export: Export, kind: str) -> str | bytes:
    return CONVERTERS[kind](printed_diagrams(*export.diagrams, width_cm=export.width_cm))


def print_heatmap(export: Export, kind: str) -> str | bytes:
    """Of the first model."""
    scores, decoding, symmetrised = export.scored[0], export.decoding, export.symmetrised
    matrix, name = shown_matrix(scores, decoding, symmetrised), scores.spec.score_name
    edges, caption = scores.edges(decoding), caption_of(scores, decoding)
    svg = printed_heatmap(
        export.sentence, matrix, name, edges, symmetrised, caption, export.width_cm, scores.spec.is_directed
    )
    return CONVERTERS[kind](svg)


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    media_type: str
    of: Callable[[Export], str | bytes]

    def write(self, sentence: Sentence, scores: Scores, decoding: Decoding) -> str | bytes:
        """One sentence under one model."""
        return self.of(Export(sentence, [scores], decoding))


FORMATS = {
    **{
        kind: Format(kind.upper(), f"arcs.{kind}", media_type, partial(print_arcs, kind=kind))
        for kind, media_type in MEDIA_TYPES.items()
    },
    "screen-svg": Format(
        "SVG as on screen", "arcs-screen.svg", MEDIA_TYPES["svg"], lambda export: to_svg(*export.diagrams)
    ),
    "screen-png": Format(
        "PNG as on screen", "arcs-screen.png", MEDIA_TYPES["png"], lambda export: to_png(*export.diagrams)
    ),
    **{
        f"heatmap-{kind}": Format(
            f"Heatmap as {kind.upper()}", f"heatmap.{kind}", media_type, partial(print_heatmap, kind=kind)
        )
        for kind, media_type in MEDIA_TYPES.items()
    },
    "html": Format("Live page", "arcs.html", "text/html", as_html),
    "tikz": Format("TikZ", "arcs.tex", "application/x-tex", as_tikz),
    "conllu": Format("CoNLL-U of the model's tree", "model.conllu", "text/plain", as_conllu),
    "reference": Format("CoNLL-U of the reference tree", "reference.conllu", "text/plain", as_reference),
    "csv": Format("Matrix as CSV", "matrix.csv", "text/csv", as_csv),
    "json": Format("JSON", "result.json", "application/json", as_json),
    "text": Format("Plain text", "arcs.txt", "text/plain", as_text),
    "methods": Format(
        "Methods paragraph", "methods.txt", "text/plain", lambda export: "\n\n".join(export.methods) + "\n"
    ),
}
