"""What `cpmi_explorer` re-exports. Every name here without an underscore is a promise."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analyses.registry import analysis_named
from engine.analyses.summary import describe, precisions
from engine.api.arguments import Name, names, shared_analyst
from engine.corpus.comparison import Comparison
from engine.corpus.corpus import named_scheme
from engine.corpus.raw_text import treebank_or_text
from engine.corpus.selection import Selection
from engine.corpus.study import Study, Survey
from engine.corpus.waits import announce_wait
from engine.errors import CpmiError
from engine.export.svg import to_svg
from engine.export.tables import TABLE_STYLE, to_html
from engine.models.catalogue import DEFAULT_MODEL
from engine.models.resolve import resolve_model
from engine.progress import progress_bar
from engine.scoring.request import Settings
from engine.scoring.scores import Scores
from engine.sentence.input import choose, demo
from engine.sentence.result import Setup, examine_now
from engine.sentence.trees import diagram_of
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import Sentence
from engine.trees.decoding import Decoding


@dataclass(frozen=True)
class Drawing:
    """An arc diagram. A notebook shows it inline."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


class ScoredSentence:
    """One sentence under one model, as `score` and `Evaluation.sentence` give it. Words count from 0."""

    def __init__(self, sentence: Sentence, scores: Scores, decoding: Decoding) -> None:
        self._sentence, self._scores, self._decoding = sentence, scores, decoding
        self.words: tuple[str, ...] = sentence.words
        self.cpmi: NDArray[np.float64] = scores.matrix.copy()  # [target, hidden]; NaN where skipped
        self.edges: list[tuple[int, int]] = sorted(scores.edges(decoding))
        self.pseudo_log_likelihood: float | None = scores.pseudo_log_likelihood
        self.precision: str = scores.precision

    def __repr__(self) -> str:
        return f"<ScoredSentence {self._sentence.text!r} under {self._scores.spec.name}>"


class Evaluation:
    """Models on one treebank, as `evaluate` gives it. A notebook shows its accuracy table."""

    def __init__(self, survey: Survey, comparison: Comparison) -> None:
        self._comparison, self._description = comparison, describe(survey, comparison)
        self.left_out: dict[str, int] = survey.left_out
        self.precision: dict[str, str] = precisions(survey, comparison)

    def table(self, analysis: str = "accuracy") -> pd.DataFrame:
        """An analysis, by the name of the file that `cpmi eval --out` writes for it."""
        return analysis_named(analysis).table(self._comparison)

    def sentence(self, sent_id: str, model: Name | None = None) -> ScoredSentence:
        """One of the sentences counted, under the first model unless another is named."""
        comparison = self._comparison
        name = comparison.chosen[0] if model is None else os.fspath(model)
        if sent_id not in comparison.ids:
            raise CpmiError(f"No sentence {sent_id!r} was counted; the first is {comparison.ids[0]!r}.")
        if comparison.ids.count(sent_id) > 1:
            raise CpmiError(f"Several sentences have the sent_id {sent_id!r}. Give each its own.")
        if name not in comparison.names:
            raise CpmiError(f"{name!r} was not evaluated; the models are {', '.join(comparison.names)}.")
        index = comparison.indices[comparison.ids.index(sent_id)]
        scores = comparison.ledgers[name].scores[index]
        return ScoredSentence(comparison.corpus.treebank.sentences[index], scores, comparison.decoding)

    def __repr__(self) -> str:
        return f"<Evaluation of {self._description.rstrip('.')}>"

    def _repr_html_(self) -> str:
        table = to_html(self.table(), self._comparison.corpus.noun)
        return f"<style>{TABLE_STYLE}</style><p>{escape(self._description)}</p>{table}"


def score(
    text: str,
    model: Name = DEFAULT_MODEL,
    *,
    decoder: str = "eisner",
    symmetrize: str = "sum",
    absolute: bool = False,
    words: bool = False,
    punctuation: bool = False,
    language: str = "en",
    reference: str | None = None,
    device: str = "auto",
    precision: str = "float32",
) -> ScoredSentence:
    """Score one sentence. The arguments are the options of `cpmi parse`."""
    spec, decoding = resolve_model(os.fspath(model)), Decoding(decoder, symmetrize, absolute)
    setup = Setup(spec, decoding, Settings(0, punctuation, precision))
    choice = choose(text, language, [demo()], already_split=words)
    result = examine_now(shared_analyst(device).service, choice, setup, reference)
    return ScoredSentence(result.sentence, result.scores, decoding)


def evaluate(
    treebank: Name,
    models: Name | Sequence[Name] = DEFAULT_MODEL,
    *,
    decoder: str = "eisner",
    symmetrize: str = "sum",
    absolute: bool = False,
    context: int = 0,
    ids: str | Sequence[str] = (),
    min_words: int | None = None,
    max_words: int | None = None,
    limit: int | None = None,
    sample: int | None = None,
    cached: bool = False,
    scheme: Name | Sequence[Name] = (),
    seed: int = 0,
    device: str = "auto",
    precision: str = "float32",
    encoding: str | None = None,
    normalize: bool = False,
) -> Evaluation:
    """Score a treebank under one model or several. The arguments are the options of `cpmi eval`."""
    decoding = Decoding(decoder, symmetrize, absolute)
    settings = Settings(context, precision=precision, seed=seed)
    selection = Selection(names("ids", ids), min_words, max_words, limit, sample)
    specs, analyst = tuple(map(resolve_model, names("models", models))), shared_analyst(device)
    with progress_bar() as progress:
        source = treebank_or_text(analyst.service, os.fspath(treebank), encoding, progress)
        source = normalize_treebank(source) if normalize else source
        study = Study(
            source, specs, decoding, settings, selection, named_scheme(names("scheme", scheme), progress)
        )
        if not cached:
            announce_wait(analyst.service, analyst.survey(study))
        survey = analyst.survey(study) if cached else analyst.complete(study, progress)
    comparison = analyst.compare(survey)
    survey.log_warnings()
    return Evaluation(survey, comparison)


def draw(sentence: ScoredSentence, *others: ScoredSentence) -> Drawing:
    """The sentence's own tree, if it has one, above its words, and each model's tree below."""
    if any((other.words, other._decoding) != (sentence.words, sentence._decoding) for other in others):
        raise CpmiError("Trees that are drawn together need the same words and the same decoding.")
    scored = [each._scores for each in (sentence, *others)]
    return Drawing(to_svg(diagram_of(sentence._sentence, scored, sentence._decoding)))
