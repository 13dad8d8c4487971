"""Words' log-probabilities with an exact diagonal and 8-bit pairs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
import torch

from engine.models.protocol import Passage, Scorer, ScoreTable, Wanted
from engine.models.transformer.bert import BertReader
from engine.models.transformer.int8.bert_pass import Int8Pass, Survey
from engine.models.transformer.int8.cores import on_every_core
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.runner import PlanRunner
from engine.models.transformer.scorers import WordDraft, WordScorer

# With fewer inputs than this for each exact one that the bases need, float32 is as fast.
WORTHWHILE = 2


class Int8WordScorer:
    def __init__(self, exact: WordScorer) -> None:
        self._exact, self._reader = exact, cast(BertReader, exact.reader)
        self._pass, self._runner = Int8Pass(self._reader), PlanRunner(exact.pretrained)
        self._runner.token_budget *= torch.get_num_threads()

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        exact, diagonal = self._exact, np.eye(len(wanted), dtype=bool)
        alone = exact.draft(passage, diagonal)
        framed = alone.framed
        pairs = WordDraft(exact, framed, exact.plan(framed, wanted & ~diagonal))
        if len(pairs.plan.masks) <= WORTHWHILE * len(alone.plan.masks):
            yield from exact.fill(passage, wanted)
            return
        survey = Survey(self._reader, framed)
        for reads, log_probs in exact.run(framed, alone.plan, survey.log_probs):
            alone.take(reads, log_probs)
            yield alone.table()
        read = partial(on_every_core, partial(self._pass.log_probs, self._pass.anchor(survey)))
        for reads, log_probs in self._runner.run(framed, pairs.plan, read):
            pairs.take(reads, log_probs)
            table = pairs.table()
            values = np.where(diagonal, alone.table().values, table.values)
            yield replace(table, values=values, rounded=~np.isnan(table.values))


def int8_scorer(pretrained: Pretrained) -> Scorer | None:
    """None for a model that the pass does not fit."""
    exact = WordScorer(pretrained)
    return Int8WordScorer(exact) if Int8Pass.fits(exact.reader) else None
