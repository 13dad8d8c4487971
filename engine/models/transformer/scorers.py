"""Score tables from a transformer: words' log-probabilities, tags' log-probabilities, Dist and attention."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import CpmiError
from engine.models.device import is_out_of_memory
from engine.models.protocol import Passage, ScoreTable
from engine.models.spec import Family
from engine.models.transformer.mask_plan import MaskPlan, plan_left_to_right, plan_masked
from engine.models.transformer.pieces import Framed
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.readers import reader_for
from engine.models.transformer.readers.masked import Batch

if TYPE_CHECKING:
    from engine.models.trained.probe import Probe

# Tokens a batch. On a CPU, more would leave the processor's cache and delay the first tree.
TOKEN_BUDGETS = {"cpu": 1024, "mps": 8192, "cuda": 32768}
Wanted = NDArray[np.bool_]


class _PlanRunner:
    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained = pretrained
        self.reader = reader_for(pretrained)
        self.token_budget = TOKEN_BUDGETS.get(pretrained.device.type, TOKEN_BUDGETS["cpu"])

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

    def table(self, framed: Framed, values: NDArray[np.floating], done: Wanted) -> ScoreTable:
        if not np.isfinite(values[done]).all():
            raise CpmiError(f"{self.pretrained.title} gave a score that is not a number; try float32.")
        return ScoreTable(np.where(done, values, np.nan).astype(np.float32), framed.pieces, framed.unknown)


class WordScorer(_PlanRunner):
    """log p(word | another word hidden), by the chain rule over its pieces."""

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        framed = self.pretrained.frame(passage)
        plan = self._plan(framed, wanted)
        sums, pieces_read = np.zeros(wanted.shape), np.zeros(wanted.shape, int)
        for reads, log_probs in self.run(framed, plan, self._log_probs):
            entries = plan.target[reads], plan.hidden[reads]
            np.add.at(sums, entries, log_probs.cpu().numpy())
            np.add.at(pieces_read, entries, 1)
            yield self.table(framed, sums, pieces_read == np.diff(framed.bounds)[:, None])

    def guesses(
        self, passage: Passage, target: int, hidden: int | None, count: int
    ) -> list[tuple[str, float]]:
        """The likeliest fillers of the target's first piece, with their probabilities."""
        framed = self.pretrained.frame(passage)
        wanted = np.zeros((len(passage.sentence),) * 2, bool)
        wanted[target, target if hidden is None else hidden] = True
        _, logits = next(self.run(framed, self._plan(framed, wanted), self.reader.logits))
        best = logits[0].float().softmax(-1).topk(count)
        names = [
            self.pretrained.splitter.tokenizer.decode([token]).strip() for token in best.indices.tolist()
        ]
        return list(zip(names, best.values.tolist(), strict=True))

    def _plan(self, framed: Framed, wanted: Wanted) -> MaskPlan:
        plan = plan_left_to_right if self.pretrained.family is Family.CAUSAL else plan_masked
        return plan(framed.bounds, wanted)

    def _log_probs(self, batch: Batch) -> Tensor:
        log_probs = self.reader.logits(batch).float().log_softmax(-1)
        return log_probs.gather(1, batch.ids[batch.positions, None])[:, 0]


class _VectorScorer(_PlanRunner):
    """A score of the target's last-layer vector, the mean over its pieces, all of them hidden."""

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        framed = self.pretrained.frame(passage)
        size, device = len(wanted), self.pretrained.device
        measure = self.measure(passage)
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
                values[target, hidden] = measure(means, alone[target], target).cpu().numpy()
            done[target, hidden] = True
            yield self.table(framed, values, done)

    def measure(self, passage: Passage) -> Callable[[Tensor, Tensor, NDArray[np.int64]], Tensor]:
        """(vectors, the same words' vectors with no other word hidden, those words) → scores."""
        raise NotImplementedError


class DistScorer(_VectorScorer):
    """Wu et al. (2020): how far a word's vector moves when another word is hidden too."""

    def measure(self, passage: Passage) -> Callable[[Tensor, Tensor, NDArray[np.int64]], Tensor]:
        return lambda vectors, alone, words: (vectors - alone).norm(dim=1)


class TagScorer(_VectorScorer):
    """log p(the word's tag | another word hidden), from a probe."""

    def __init__(self, pretrained: Pretrained, probe: "Probe") -> None:
        super().__init__(pretrained)
        self.probe = probe

    def measure(self, passage: Passage) -> Callable[[Tensor, Tensor, NDArray[np.int64]], Tensor]:
        if strange := [tag for tag in passage.tags if tag not in self.probe.tags]:
            raise CpmiError(f"The POS probe was not trained on the tag {strange[0]!r}.")
        tags = torch.tensor(
            [self.probe.tags.index(tag) for tag in passage.tags], device=self.pretrained.device
        )
        return lambda vectors, alone, words: self.probe.log_probs(vectors).gather(1, tags[words][:, None])[
            :, 0
        ]


class AttentionScorer(_PlanRunner):
    """One layer's attention, averaged over heads: the mean over a word's pieces, summed over the other's."""

    def __init__(self, pretrained: Pretrained, layer: int) -> None:
        super().__init__(pretrained)
        self.layer = layer

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        framed = self.pretrained.frame(passage)
        inside = slice(framed.bounds[0], framed.bounds[-1])
        attention = self._attention(framed.ids)[inside, inside]
        starts = framed.bounds[:-1] - framed.bounds[0]
        merged = np.add.reduceat(np.add.reduceat(attention, starts, axis=0), starts, axis=1)
        merged /= np.diff(framed.bounds)[:, None]
        np.fill_diagonal(merged, 0)
        yield self.table(framed, merged, np.ones_like(wanted))

    def _attention(self, ids: list[int]) -> NDArray[np.float32]:
        model = self.pretrained.model
        usual = model.config._attn_implementation
        model.set_attn_implementation("eager")  # the fused kernels never form the weights
        try:
            with torch.inference_mode():
                batch = torch.tensor([ids], device=self.pretrained.device)
                output = model.base_model(input_ids=batch, output_attentions=True)
        finally:
            model.set_attn_implementation(usual)
        layers = output.get("attentions") or output.get("encoder_attentions")
        if not layers:
            raise CpmiError(f"{self.pretrained.title} does not report its attention.")
        return layers[self.layer - 1][0].float().mean(0).cpu().numpy()
