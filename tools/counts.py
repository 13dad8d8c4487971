"""Rebuilding `assets/results` from the packs. The models that need no pack are run."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from engine.analyses.common.uuas import uuas_columns
from engine.analyses.recall_by_label import recall_by_label
from engine.analyses.recall_by_length import recall_by_length
from engine.corpus.comparison import Comparison
from engine.corpus.selection import Selection, sentence_id
from engine.corpus.study import Analyst, Study
from engine.files import write_whole
from engine.models.catalogue import BASELINES, CATALOGUE
from engine.models.resolve import resolve_model
from engine.replication.counts import ALL, FOLDER, SHORT, TABLES
from engine.replication.languages import ENGLISH_PUD
from engine.scoring.cache import SHIPPED_PACKS, ScoreCache
from engine.scoring.request import Settings
from engine.scoring.service import ScoreService
from engine.treebank.load import DEMO
from engine.trees.decoding import ALL_DECODINGS, DEFAULT_DECODING
from tools.shipping import load_once, pud_treebanks, shipments

SHORT_SENTENCE = 10  # the paper's WSJ10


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
        text = pd.concat(frames).to_csv(index=False, float_format="%.8g", lineterminator="\n")
        write_whole(FOLDER / f"{table}.csv", text)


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
