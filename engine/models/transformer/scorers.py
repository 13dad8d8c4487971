"""The two kinds of table that most scores are made of: from words' probabilities, and from their vectors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.models.protocol import Passage, ScoreTable, Wanted
from engine.models.transformer.boundaries import Boundaries
from engine.models.transformer.mask_plan import MaskPlan, plan_masked
from engine.models.transformer.pieces import Framed
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.reader import Batch
from engine.models.transformer.runner import PlanRunner, Read

# (the passage, some words, their vectors, their vectors with no other word hidden) → their scores
Measure = Callable[[Passage, NDArray[np.int64], Tensor, Tensor], Tensor]


class _Draft:
    def __init__(self, runner: PlanRunner, framed: Framed, plan: MaskPlan) -> None:
        self.pretrained, self.framed, self.plan = runner.pretrained, framed, plan
        self.batches = len(plan.masks) * len(framed.ids) / runner.token_budget
        self.values = np.zeros((len(framed.bounds) - 1,) * 2)
        self._pieces_read = np.zeros(self.values.shape, int)

    def take(self, reads: slice, results: Tensor) -> None:
        np.add.at(self._pieces_read, (self.plan.target[reads], self.plan.hidden[reads]), 1)

    @property
    def done(self) -> Wanted:
        return self._pieces_read == np.diff(self.framed.bounds)[:, None]

    def table(self) -> ScoreTable:
        return self.pretrained.table(self.framed, self.values, self.done)


class _DraftScorer(PlanRunner):
    def draft(self, passage: Passage, wanted: Wanted) -> _Draft:
        raise NotImplementedError

    def read(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def read_for(self, drafts: Sequence[_Draft]) -> Read:
        return self.read

    def advance(self, drafts: Sequence[_Draft]) -> Iterator[list[int]]:
        frames, plans = [draft.framed for draft in drafts], [draft.plan for draft in drafts]
        for shares in self.run_together(frames, plans, self.read_for(drafts)):
            for at, reads, results in shares:
                drafts[at].take(reads, results)
            yield [at for at, _, _ in shares]

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        draft = self.draft(passage, wanted)
        for _ in self.advance([draft]):
            yield draft.table()


class WordDraft(_Draft):
    def take(self, reads: slice, results: Tensor) -> None:
        super().take(reads, results)
        log_probs = results if results.ndim == 1 else results[:, 0]  # in a batch with an `_EndedDraft`
        np.add.at(self.values, (self.plan.target[reads], self.plan.hidden[reads]), log_probs.numpy())


class _EndedDraft(WordDraft):
    """The end of the text is read as one more word, in the same pass, which gives the boundaries."""

    def __init__(self, scorer: "WordScorer", passage: Passage, wanted: Wanted) -> None:
        framed, size = scorer.pretrained.frame(passage), len(wanted) + 1
        framed = replace(framed, bounds=np.append(framed.bounds, len(framed.ids)))
        super().__init__(
            scorer, framed, scorer.plan(framed, np.pad(wanted, (0, 1)) | np.eye(size, dtype=bool))
        )
        self._boundaries = partial(scorer.boundaries.of, passage, framed.ids[framed.bounds[0]])
        self._masses = np.full((size, 2), np.nan)

    def take(self, reads: slice, results: Tensor) -> None:
        super().take(reads, results)
        target = self.plan.target[reads]
        opens = (target == self.plan.hidden[reads]) & (
            self.plan.position[reads] == self.framed.bounds[target]
        )
        self._masses[target[opens]] = results.numpy()[opens, 1:]

    def table(self) -> ScoreTable:
        table = self.pretrained.table(self.framed, self.values[:-1, :-1], self.done[:-1, :-1])
        is_read = self.done.diagonal().all()
        return replace(table, boundaries=self._boundaries(self._masses)) if is_read else table


class WordScorer(_DraftScorer):
    """log p(word | another word hidden), by the chain rule over its pieces."""

    @cached_property
    def boundaries(self) -> Boundaries:
        return Boundaries(self.pretrained.splitter)

    def draft(self, passage: Passage, wanted: Wanted) -> WordDraft:
        if passage.reads_end:
            return _EndedDraft(self, passage, wanted)
        framed = self.pretrained.frame(passage)
        return WordDraft(self, framed, self.plan(framed, wanted))

    def read(self, batch: Batch) -> Tensor:
        return self.reader.log_probs(batch).cpu()

    def read_for(self, drafts: Sequence[_Draft]) -> Read:
        is_ended = any(isinstance(draft, _EndedDraft) for draft in drafts)
        return partial(self.boundaries.read, self.reader) if is_ended else self.read

    def guesses(
        self, passage: Passage, target: int, hidden: int | None, count: int
    ) -> list[tuple[str, float]]:
        """The likeliest fillers of the target's first piece, with their probabilities."""
        framed = self.pretrained.frame(passage)
        wanted = np.zeros((len(passage.sentence),) * 2, bool)
        wanted[target, target if hidden is None else hidden] = True
        _, logits = next(self.run(framed, self.plan(framed, wanted, first_pieces=True), self.reader.logits))
        return self.best(logits[0].float().softmax(-1), count)

    def best(self, probabilities: Tensor, count: int) -> list[tuple[str, float]]:
        best = probabilities.topk(count)
        names = [
            self.pretrained.splitter.tokenizer.decode([token]).strip() for token in best.indices.tolist()
        ]
        return list(zip(names, best.values.tolist(), strict=True))


class _VectorDraft(_Draft):
    def __init__(self, scorer: "VectorScorer", passage: Passage, wanted: Wanted, *layers: int) -> None:
        framed, size = scorer.pretrained.frame(passage), len(wanted)
        plan = plan_masked(framed.bounds, wanted | np.diag(wanted.any(1)), chain_rule=False)
        super().__init__(scorer, framed, plan)
        self._passage, self._measure = passage, scorer.measure
        # Each word's vector with no other word hidden. The plan has those reads first.
        self._alone = torch.zeros(size, *layers, self.pretrained.hidden_size, device=self.pretrained.device)
        self.values = np.zeros((size, size, *layers))

    @torch.inference_mode()
    def take(self, reads: slice, results: Tensor) -> None:
        super().take(reads, results)
        size, alone = len(self.values), self._alone
        flat, entry, counts = np.unique(
            self.plan.target[reads] * size + self.plan.hidden[reads], return_inverse=True, return_counts=True
        )
        target, hidden = np.divmod(flat, size)
        sums = alone.new_zeros(len(flat), *alone.shape[1:])
        sums.index_add_(0, torch.as_tensor(entry, device=alone.device), results.float())
        means = sums / torch.as_tensor(counts, device=alone.device).view(-1, *[1] * (sums.ndim - 1))
        alone[target[target == hidden]] = means[np.flatnonzero(target == hidden)]
        self.values[target, hidden] = self._measure(self._passage, target, means, alone[target]).cpu().numpy()


class VectorScorer(_DraftScorer):
    """A score of the target's last-layer vector, the mean over its pieces, all of them hidden."""

    def __init__(self, pretrained: Pretrained, measure: Measure) -> None:
        super().__init__(pretrained)
        self.measure = measure

    def draft(self, passage: Passage, wanted: Wanted) -> _Draft:
        return _VectorDraft(self, passage, wanted)

    def read(self, batch: Batch) -> Tensor:
        return self.reader.vectors(batch)


class _LayersDraft(_VectorDraft):
    def __init__(self, scorer: "LayerScorer", passage: Passage, wanted: Wanted) -> None:
        config = scorer.pretrained.model.config
        super().__init__(scorer, passage, wanted, getattr(config, "decoder_layers", config.num_hidden_layers))
        self._layer = scorer.layer

    def table(self) -> ScoreTable:
        return self.pretrained.layer_table(
            self.framed, self.values.transpose(2, 0, 1), self.done, self._layer
        )


class LayerScorer(VectorScorer):
    """The same in one layer. The other layers come from the same passes, so they are scored too."""

    def __init__(self, pretrained: Pretrained, measure: Measure, layer: int) -> None:
        super().__init__(pretrained, measure)
        self.layer = layer

    def draft(self, passage: Passage, wanted: Wanted) -> _Draft:
        return _LayersDraft(self, passage, wanted)

    def read(self, batch: Batch) -> Tensor:
        return self.reader.layer_vectors(batch)
