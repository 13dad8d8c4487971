"""Rebuilding `assets/results` from the packs. The models that need no pack are run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from engine.corpus.comparison import Comparison
from engine.corpus.selection import Selection, sentence_id
from engine.corpus.study import Analyst, Study
from engine.files import write_whole
from engine.models.catalogue import BASELINES, CATALOGUE
from engine.models.defaults import MULTILINGUAL_MODEL
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Settings
from engine.scoring.service import ScoreService
from engine.tasks.evaluate.analyses.common.uuas import uuas_columns
from engine.tasks.evaluate.analyses.recall_by_label import recall_by_label
from engine.tasks.evaluate.analyses.recall_by_length import recall_by_length
from engine.tasks.evaluate.analyses.separation import separation_columns
from engine.tasks.replication.counts import ALL, FOLDER, SHORT, TABLES, shipped_counts
from engine.tasks.replication.languages import ENGLISH_PUD, PUBLISHED_CONTEXT, our_figures
from engine.tasks.tune import task as tuning
from engine.trees.decoding import ALL_DECODINGS, DEFAULT_DECODING
from tools.shipping import fair_parallel, load_once, matches, pud_treebanks, shipments

SHORT_SENTENCE = 10  # the paper's WSJ10


class _Run(NamedTuple):
    treebank: str
    model: str
    context: int = 0
    packed: Sequence[int] = ()  # its sentences; without any, the model is run on the whole treebank


def rebuild(cache: ScoreCache, patterns: Sequence[str] = ()) -> None:
    """With an empty cache, every transformer's row comes from the shipped packs alone.

    Runs that match no pattern keep the rows they have.
    """
    tables = (*TABLES, "gains")
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in tables}
    analyst = Analyst(ScoreService(cache))
    for run in _runs():
        where = {"treebank": run.treebank, "context": run.context, "model": run.model}
        if matches(patterns, run.treebank, run.model):
            for table, rows in _counts(analyst, run):
                parts[table].append(_led_by(rows, where))
        else:
            for table, old in ((name, shipped_counts(name)) for name in tables):
                parts[table].append(old[(old[list(where)] == list(where.values())).all(axis=1)])
    parts["languages"] = [_language(analyst, *each) for each in pud_treebanks().items()]
    for table, frames in parts.items():
        text = pd.concat(frames).to_csv(index=False, float_format="%.8g", lineterminator="\n")
        write_whole(FOLDER / f"{table}.csv", text)
    shipped_counts.cache_clear()


def _runs() -> Iterator[_Run]:
    for shipment in shipments():
        if shipment.is_counted:
            packed = shipment.choose(load_once(shipment.treebank))
            yield _Run(shipment.treebank, shipment.model, shipment.context, packed)
    yield from (
        _Run(ENGLISH_PUD, name)
        for name, row in CATALOGUE.items()
        if row.weights and row.language == "en" and row.runs_model
    )
    yield from (_Run(ENGLISH_PUD, name) for name in BASELINES)
    yield from (_Run(name, "adjacent") for name in pud_treebanks() if name != ENGLISH_PUD)


def _counts(analyst: Analyst, run: _Run) -> Iterator[tuple[str, pd.DataFrame]]:
    """The run's rows, each lot with the name of its table."""
    whole = load_once(run.treebank)
    study = Study(whole, (resolve_model(run.model),), settings=Settings(run.context))
    if run.packed:
        study = replace(study, selection=Selection(tuple(sentence_id(whole, index) for index in run.packed)))
    comparison = analyst.compare(analyst.survey(study) if run.packed else analyst.complete(study))
    scores, [spec] = _scores(comparison, run.model, ALL), study.models
    if not (spec.is_baseline or spec.is_parser or spec.predicts_tags):
        options = tuning.Options(treebank=whole, models=study.models, normalize=False, cached=True)
        options = options.changed(ids=study.selection.ids, context=run.context)
        gain = tuning.run(options, analyst).parts["gain"].table
        yield "gains", _led_by(gain, {"language": pud_treebanks()[run.treebank]})
    if run.treebank != ENGLISH_PUD:
        yield "scores", scores
        return
    if run.packed:
        own = comparison.names.index(run.model)
        scores = scores.assign(**{name: each[own] for name, each in separation_columns(comparison).items()})
    yield "scores", scores
    for table, analysis in (("by_length", recall_by_length), ("by_label", recall_by_label)):
        rows = analysis(comparison)
        yield table, rows[rows["model"] == run.model]
    short = replace(study, selection=replace(study.selection, max_words=SHORT_SENTENCE))
    yield "scores", _scores(analyst.compare(analyst.survey(short)), run.model, SHORT)


def _language(analyst: Analyst, name: str, language: str) -> pd.DataFrame:
    """Its row on the Languages page."""
    treebank, model = load_once(name), resolve_model(MULTILINGUAL_MODEL)
    ids = tuple(sentence_id(treebank, index) for index in fair_parallel(treebank))
    study = Study(treebank, (model,), settings=Settings(PUBLISHED_CONTEXT), selection=Selection(ids))
    return our_figures(language, analyst.compare(analyst.survey(study)))


def _scores(comparison: Comparison, name: str, subset: str) -> pd.DataFrame:
    """The authors publish every decoding for multilingual BERT; for the rest, the default is enough."""
    decodings = ALL_DECODINGS if name == "mbert" and subset == ALL else (DEFAULT_DECODING,)
    columns = uuas_columns(comparison, [comparison.edges(name, decoding) for decoding in decodings])
    return pd.DataFrame({"model": name, "subset": subset, "decoding": map(str, decodings), **columns})


def _led_by(table: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    return table.assign(**columns)[list(dict.fromkeys((*columns, *table.columns)))]
