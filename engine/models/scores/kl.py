"""How far the model's whole guess at a word moves when another word is hidden too."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from engine.models.protocol import Passage, ScoreTable, Wanted
from engine.models.spec import ModelSpec, Score

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained


class KlScorer:
    """KL(p ‖ q) in nats at the target's first piece: p has the target hidden, q another word as well."""

    def __init__(self, pretrained: "Pretrained", spec: ModelSpec) -> None:
        from engine.models.transformer.runner import PlanRunner

        self._runner = PlanRunner(pretrained)

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        import torch

        runner = self._runner
        framed = runner.pretrained.frame(passage)
        plan = runner.plan(framed, wanted | np.diag(wanted.any(1)), first_pieces=True)
        values, done = np.zeros(wanted.shape), np.zeros(wanted.shape, bool)
        alone: dict[int, torch.Tensor] = {}  # each target's log p; the plan has these reads first
        for reads, logits in runner.run(framed, plan, runner.reader.logits):
            target, hidden = plan.target[reads], plan.hidden[reads]
            log_q = logits.float().log_softmax(-1)
            alone |= {target[row]: log_q[row].clone() for row in np.flatnonzero(target == hidden)}
            log_p = torch.stack([alone[word] for word in target])
            # Rounding can leave a divergence just under 0.
            values[target, hidden] = (log_p.exp() * (log_p - log_q)).sum(-1).clamp(min=0).cpu().numpy()
            done[target, hidden] = True
            yield runner.pretrained.table(framed, values, done)


KL = Score(
    name="kl",
    title="KL",
    explanation="How far the model's whole distribution of guesses at a word moves when another word is "
    "hidden too: the Kullback-Leibler divergence at the word's first piece, in nats.",
    meaning="how far the model's guesses at it move when “{other}” is hidden too",
    signed=False,
    suits=lambda family: family.transformer is not None,
    scorer=KlScorer,
    work=lambda pieces: (1, 2),
    hiding="zeros",
)
