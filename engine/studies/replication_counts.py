"""Counts on the PUD treebanks that ship without their words, so that real results show offline.

`make packs` rebuilds them from the packs; the models that need no pack are run then.
"""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from engine.files import write_whole
from engine.models.catalogue import BASELINES, CATALOGUE
from engine.models.resolve import resolve_model
from engine.paths import ASSETS
from engine.scoring.cache import SHIPPED_PACKS, ScoreCache
from engine.scoring.request import Settings
from engine.scoring.service import ScoreService
from engine.scoring.shipping import ENGLISH_PUD, load_once, pud_treebanks, shipments
from engine.studies.accuracy import uuas_columns
from engine.studies.breakdowns import recall_by_label, recall_by_length
from engine.studies.comparison import Comparison
from engine.studies.selection import Selection, sentence_id
from engine.studies.study import Analyst, Study
from engine.treebank.load import DEMO
from engine.trees.decoding import ALL_DECODINGS, DEFAULT_DECODING

FOLDER = ASSETS / "results"
SHORT_SENTENCE = 10  # the paper's WSJ10
ALL, SHORT = "all", "short"
TABLES = ("scores", "by_length", "by_label")


@cache
def shipped_counts(name: str) -> pd.DataFrame:
    """One of `TABLES`. Its rows start with treebank, context and model."""
    return pd.read_csv(FOLDER / f"{name}.csv", keep_default_na=False, na_values=[""])


def shipped_scores(treebank: str, subset: str = ALL, decoding: str = str(DEFAULT_DECODING)) -> pd.DataFrame:
    """A row for each model and context that has counts there."""
    scores = shipped_counts("scores")
    return scores[(scores[["treebank", "subset", "decoding"]] == [treebank, subset, decoding]).all(axis=1)]


def rebuild(cache: ScoreCache) -> None:
    """With an empty cache, every transformer's row comes from the shipped packs alone."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in TABLES}
    analyst = Analyst(ScoreService(cache))
    for study in _studies(analyst):
        name, where = (
            study.models[0].name,
            {"treebank": study.treebank.name, "context": study.settings.context},
        )
        is_english = study.treebank.name == ENGLISH_PUD
        short = replace(study.selection, max_words=SHORT_SENTENCE)
        subsets = {ALL: study, SHORT: replace(study, selection=short)}
        for subset in (ALL, SHORT) if is_english else (ALL,):
            comparison = analyst.compare(analyst.survey(subsets[subset]))
            parts["scores"].append(_led_by(_scores(comparison, name, subset), where))
            for table, analysis in (("by_length", recall_by_length), ("by_label", recall_by_label)):
                if is_english and subset == ALL:
                    rows = analysis(comparison)
                    parts[table].append(_led_by(rows[rows["model"] == name], where))
    for table, frames in parts.items():
        text = io.StringIO()
        pd.concat(frames).to_csv(text, index=False, float_format="%.8g", lineterminator="\n")
        write_whole(FOLDER / f"{table}.csv", text.getvalue())


def _studies(analyst: Analyst) -> Iterator[Study]:
    for shipment in shipments():
        if shipment.treebank != DEMO and (present := shipment.present(SHIPPED_PACKS)):
            whole, models = load_once(shipment.treebank), (resolve_model(shipment.model),)
            selection = Selection(tuple(sentence_id(whole, index) for index in present))
            yield Study(whole, models, settings=Settings(shipment.context), selection=selection)
    quick = [(ENGLISH_PUD, name) for name, row in CATALOGUE.items() if row.weights]
    quick += [(ENGLISH_PUD, name) for name in BASELINES]
    quick += [(name, "adjacent") for name in pud_treebanks() if name != ENGLISH_PUD]
    for treebank, model in quick:
        yield analyst.complete(Study(load_once(treebank), (resolve_model(model),))).study


def _scores(comparison: Comparison, name: str, subset: str) -> pd.DataFrame:
    """The authors publish every decoding for multilingual BERT; for the rest, the default is enough."""
    decodings = ALL_DECODINGS if name == "mbert" and subset == ALL else (DEFAULT_DECODING,)
    columns = uuas_columns(comparison, [comparison.edges(name, decoding) for decoding in decodings])
    return pd.DataFrame({"model": name, "subset": subset, "decoding": map(str, decodings), **columns})


def _led_by(table: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    return table.assign(**columns)[[*columns, *table.columns]]
