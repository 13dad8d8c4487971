"""Running mask plans in batches, which may span sentences."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from engine.errors import CpmiError
from engine.models.device import free_after_batch, is_out_of_memory
from engine.models.protocol import Wanted
from engine.models.transformer.mask_plan import MaskPlan, joined, plan_left_to_right, plan_masked
from engine.models.transformer.pieces import Framed
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.reader import Batch

# Tokens a batch. On a CPU, more would leave the processor's cache and delay the first tree.
TOKEN_BUDGETS = {"cpu": 1024, "mps": 8192, "cuda": 32768}
Read = Callable[[Batch], Tensor]
Share = tuple[int, slice, Tensor]  # of a batch: which plan, which of its reads, and their results


class PlanRunner:
    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained = pretrained
        self.reader = pretrained.reader()
        self.token_budget = TOKEN_BUDGETS.get(pretrained.device.type, TOKEN_BUDGETS["cpu"])

    def plan(self, framed: Framed, wanted: Wanted, first_pieces: bool = False) -> MaskPlan:
        """To predict every piece of each target, or only its first. The diagonal's inputs come first."""
        plan = (plan_left_to_right if self.pretrained.left_to_right else plan_masked)(framed.bounds, wanted)
        return plan.only(plan.position == framed.bounds[plan.target]) if first_pieces else plan

    def run(self, framed: Framed, plan: MaskPlan, read: Read) -> Iterator[tuple[slice, Tensor]]:
        """Run the plan batch by batch; yield which reads each batch held, and their results."""
        return self._batches([framed], [plan], read)

    def run_together(
        self, frames: Sequence[Framed], plans: Sequence[MaskPlan], read: Read
    ) -> Iterator[list[Share]]:
        """Texts of one length share their batches, so that no architecture needs to understand padding."""
        by_length = defaultdict(list)
        for at, framed in enumerate(frames):
            by_length[len(framed.ids)].append(at)
        for group in by_length.values():
            counts = [len(plans[at].input) for at in group]
            owners, firsts = np.repeat(np.arange(len(group)), counts), np.cumsum([0, *counts]).tolist()
            for reads, results in self._batches(
                [frames[at] for at in group], [plans[at] for at in group], read
            ):
                shares = []
                for owner in np.unique(owners[reads]).tolist():
                    first = firsts[owner]
                    start, stop = max(first, reads.start), min(firsts[owner + 1], reads.stop)
                    own = results[start - reads.start : stop - reads.start]
                    shares.append((group[owner], slice(start - first, stop - first), own))
                yield shares

    def _batches(
        self, frames: Sequence[Framed], plans: Sequence[MaskPlan], read: Read
    ) -> Iterator[tuple[slice, Tensor]]:
        device, length, plan = self.pretrained.device, len(frames[0].ids), joined(plans)
        owners = np.repeat(np.arange(len(plans)), [len(each.masks) for each in plans])
        texts, text, masks, inputs, positions = (
            torch.as_tensor(array, device=device)
            for array in ([framed.ids for framed in frames], owners, plan.masks, plan.input, plan.position)
        )
        places = torch.arange(length, device=device)
        done = 0
        while done < len(masks):
            left = len(masks) - done
            batches_left = -(-left // max(1, self.token_budget // length))
            size = -(-left // batches_left)  # even batches: a small last one would be slow for its size
            reads = slice(*np.searchsorted(plan.input, [done, done + size]).tolist())
            first, last = owners[[done, done + size - 1]].tolist()
            try:
                with torch.inference_mode():
                    ranges = masks[done : done + size].view(size, 2, 2, 1)
                    hide = ((ranges[:, :, 0] <= places) & (places < ranges[:, :, 1])).any(1)
                    own_texts = texts[first : last + 1], text[done : done + size] - first
                    result = read(Batch(*own_texts, hide, inputs[reads] - done, positions[reads]))
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                if size == 1:
                    raise CpmiError(f"{self.pretrained.title} ran out of memory on {device}.") from error
                self.token_budget = size // 2 * length
                continue
            finally:
                free_after_batch(device)
            done += size
            yield reads, result
