"""Running a mask plan in batches, and the two kinds of table that most scores are made of."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import CpmiError
from engine.models.device import is_out_of_memory
from engine.models.protocol import Passage, ScoreTable, Wanted
from engine.models.transformer.mask_plan import MaskPlan, plan_left_to_right, plan_masked
from engine.models.transformer.pieces import Framed
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.reader import Batch

# Tokens a batch. On a CPU, more would leave the processor's cache and delay the first tree.
TOKEN_BUDGETS = {"cpu": 1024, "mps": 8192, "cuda": 32768}
# (the passage, some words, their vectors, their vectors with no other word hidden) → their scores
Measure = Callable[[Passage, NDArray[np.int64], Tensor, Tensor], Tensor]


class PlanRunner:
    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained = pretrained
        self.reader = pretrained.reader()
        self.token_budget = TOKEN_BUDGETS.get(pretrained.device.type, TOKEN_BUDGETS["cpu"])

    def plan(self, framed: Framed, wanted: Wanted, first_pieces: bool = False) -> MaskPlan:
        """To predict every piece of each target, or only its first. The diagonal's inputs come first."""
        plan = (plan_left_to_right if self.pretrained.family.left_to_right else plan_masked)(
            framed.bounds, wanted
        )
        return plan.only(plan.position == framed.bounds[plan.target]) if first_pieces else plan

    def run(
        self, framed: Framed, plan: MaskPlan, read: Callable[[Batch], Tensor]
    ) -> Iterator[tuple[slice, Tensor]]:
        """Run the plan batch by batch; yield which reads each batch held, and their results."""
        device = self.pretrained.device
        ids, masks, inputs, positions = (
            torch.as_tensor(array, device=device)
            for array in (framed.ids, plan.masks, plan.input, plan.position)
        )
        places = torch.arange(len(ids), device=device)
        done = 0
        while done < len(masks):
            left = len(masks) - done
            batches_left = -(-left // max(1, self.token_budget // len(ids)))
            size = -(-left // batches_left)  # even batches: a small last one would be slow for its size
            reads = slice(*np.searchsorted(plan.input, [done, done + size]).tolist())
            try:
                with torch.inference_mode():
                    ranges = masks[done : done + size].view(size, 2, 2, 1)
                    hide = ((ranges[:, :, 0] <= places) & (places < ranges[:, :, 1])).any(1)
                    result = read(Batch(ids, hide, inputs[reads] - done, positions[reads]))
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                if size == 1:
                    raise CpmiError(f"{self.pretrained.title} ran out of memory on {device}.") from error
                self.token_budget = size // 2 * len(ids)
                continue
            done += size
            yield reads, result


class WordScorer(PlanRunner):
    """log p(word | another word hidden), by the chain rule over its pieces."""

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        framed = self.pretrained.frame(passage)
        plan = self.plan(framed, wanted)
        sums, pieces_read = np.zeros(wanted.shape), np.zeros(wanted.shape, int)
        for reads, log_probs in self.run(framed, plan, self._log_probs):
            entries = plan.target[reads], plan.hidden[reads]
            np.add.at(sums, entries, log_probs.cpu().numpy())
            np.add.at(pieces_read, entries, 1)
            yield self.pretrained.table(framed, sums, pieces_read == np.diff(framed.bounds)[:, None])

    def guesses(
        self, passage: Passage, target: int, hidden: int | None, count: int
    ) -> list[tuple[str, float]]:
        """The likeliest fillers of the target's first piece, with their probabilities."""
        framed = self.pretrained.frame(passage)
        wanted = np.zeros((len(passage.sentence),) * 2, bool)
        wanted[target, target if hidden is None else hidden] = True
        _, logits = next(self.run(framed, self.plan(framed, wanted, first_pieces=True), self.reader.logits))
        best = logits[0].float().softmax(-1).topk(count)
        names = [
            self.pretrained.splitter.tokenizer.decode([token]).strip() for token in best.indices.tolist()
        ]
        return list(zip(names, best.values.tolist(), strict=True))

    def _log_probs(self, batch: Batch) -> Tensor:
        log_probs = self.reader.logits(batch).float().log_softmax(-1)
        return log_probs.gather(1, batch.ids[batch.positions, None])[:, 0]


class VectorScorer(PlanRunner):
    """A score of the target's last-layer vector, the mean over its pieces, all of them hidden."""

    def __init__(self, pretrained: Pretrained, measure: Measure) -> None:
        super().__init__(pretrained)
        self.measure = measure

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        framed = self.pretrained.frame(passage)
        size, device = len(wanted), self.pretrained.device
        plan = plan_masked(framed.bounds, wanted | np.eye(size, dtype=bool), chain_rule=False)
        values, done = np.zeros(wanted.shape), np.zeros(wanted.shape, bool)
        alone = torch.zeros(size, self.pretrained.hidden_size, device=device)  # with no other word hidden
        for reads, vectors in self.run(framed, plan, self.reader.vectors):
            flat, entry, counts = np.unique(
                plan.target[reads] * size + plan.hidden[reads], return_inverse=True, return_counts=True
            )
            target, hidden = np.divmod(flat, size)
            with torch.inference_mode():
                sums = alone.new_zeros(len(flat), alone.shape[1])
                sums.index_add_(0, torch.as_tensor(entry, device=device), vectors.float())
                means = sums / torch.as_tensor(counts, device=device)[:, None]
                alone[target[target == hidden]] = means[np.flatnonzero(target == hidden)]  # the plan's first
                values[target, hidden] = self.measure(passage, target, means, alone[target]).cpu().numpy()
            done[target, hidden] = True
            yield self.pretrained.table(framed, values, done)
