"""CPMI for a left-to-right model, with the other word unknown: what zeroing and deleting both imitate.

With word j unknown, the probability of the text up to word i is a sum over the fillers v of j's place:

    P(i) = Σ p(v | the words before j) × p(words j+1 to i | the words before j, v)

So p(word i | its prefix, with j unknown) = P(i) ÷ P(i−1), in which each filler weighs as much as its
posterior given the words between. The true word is always a filler: without its term, a score could pass
its own bound, which for neighbours is the surprisal of word j.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.models.protocol import Passage, ScoreTable, Wanted
from engine.models.scores.cpmi import CPMI
from engine.models.spec import ModelSpec
from engine.models.transformer.mask_plan import Indices, plan_left_to_right
from engine.models.transformer.pieces import Framed

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained

FILLERS = 32  # another number needs another `version` of the score
Floats = NDArray[np.float64]


class MarginalScorer:
    """A guessed filler is one piece, and no special token. The true word keeps all its pieces."""

    def __init__(self, pretrained: "Pretrained", spec: ModelSpec, fillers: int = FILLERS) -> None:
        from engine.models.transformer.scorers import WordScorer

        self._runner, tokenizer = WordScorer(pretrained), pretrained.splitter.tokenizer
        known = min(len(tokenizer), len(pretrained.model.get_input_embeddings().weight))
        self._pieces = np.setdiff1d(np.arange(known), tokenizer.all_special_ids)
        self._count = min(fillers, len(self._pieces))

    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        pretrained = self._runner.pretrained
        framed, size = pretrained.frame(passage), len(wanted)
        values, done = np.diag(self._word_log_probs([framed], 0)[0]), np.eye(size, dtype=bool)
        if passage.boundaries:
            yield from self._runner.fill(passage, done)
        yield pretrained.table(framed, values, done)
        columns = np.tril(wanted, -1).sum(0) > 0
        for hidden, fillers, priors in self._likeliest(framed, columns):
            end = np.flatnonzero(wanted[:, hidden])[-1] + 1
            texts = [_filled(framed, hidden, filler, end) for filler in fillers.tolist()]
            joint = np.column_stack([priors, self._word_log_probs(texts, hidden + 1)]).cumsum(axis=1)
            joint = np.vstack([joint, values.diagonal()[hidden:end].cumsum()])
            values[hidden + 1 : end, hidden] = np.diff(np.logaddexp.reduce(joint, axis=0))
            done[hidden + 1 : end, hidden] = True
            yield pretrained.table(framed, values, done)

    def guesses(
        self, passage: Passage, target: int, hidden: int | None, count: int
    ) -> list[tuple[str, float]]:
        """The likeliest first pieces of the target, with their probabilities."""
        import torch

        runner = self._runner
        if hidden is None:
            return runner.guesses(passage, target, None, count)
        framed = runner.pretrained.frame(passage)
        [(_, fillers, priors)] = self._likeliest(framed, np.arange(len(passage.sentence)) == hidden)
        texts = [_filled(framed, hidden, filler, target + 1) for filler in fillers.tolist()]
        joint = priors + self._word_log_probs(texts, hidden + 1)[:, :-1].sum(axis=1)
        joint = np.append(joint, self._word_log_probs([framed], hidden)[0, : target - hidden].sum())
        texts.append(framed)
        weights = np.exp(joint - np.logaddexp.reduce(joint))
        wanted = np.diag(np.arange(target + 1) == target)
        plans = [runner.plan(replace(t, bounds=t.bounds[: target + 2]), wanted, True) for t in texts]
        batches = runner.run_together(texts, plans, runner.reader.logits)
        parts = [weights[at] * logits[0].float().softmax(-1) for each in batches for at, _, logits in each]
        return runner.best(torch.stack(parts).sum(0), count)

    def _likeliest(self, framed: Framed, words: Wanted) -> Iterator[tuple[int, Indices, Floats]]:
        """Each of these words, with the other fillers of its place and their log-probabilities."""
        plan = self._runner.plan(framed, np.diag(words), first_pieces=True)
        for reads, logits in self._runner.run(framed, plan, self._runner.reader.logits):
            best = logits.float().log_softmax(-1).cpu()[:, self._pieces].topk(self._count)
            fillers = self._pieces[best.indices.numpy()]
            for word, own, priors in zip(plan.target[reads], fillers, best.values.double(), strict=True):
                true = framed.ids[framed.bounds[word] : framed.bounds[word + 1]]
                others = (own != true[0]) | (len(true) > 1)
                yield int(word), own[others], priors.numpy()[others]

    def _word_log_probs(self, texts: list[Framed], first: int) -> Floats:
        """(texts, words from `first` on), for texts whose words have the same bounds."""
        bounds = texts[0].bounds
        plan = plan_left_to_right(bounds, np.diag(np.arange(len(bounds) - 1) >= first))
        pieces = np.zeros((len(texts), len(plan.position)))
        for shares in self._runner.run_together(texts, [plan] * len(texts), self._runner.reader.log_probs):
            for at, reads, results in shares:
                pieces[at, reads] = results.cpu().numpy()
        return np.add.reduceat(pieces, bounds[first:-1] - bounds[first], axis=1)


def _filled(framed: Framed, word: int, filler: int, end: int) -> Framed:
    """The text before word `end`, with one piece in the place of `word`."""
    start, stop = framed.bounds[word : word + 2]
    bounds = framed.bounds[: end + 1].copy()
    bounds[word + 1 :] -= stop - start - 1
    ids = [*framed.ids[:start], filler, *framed.ids[stop : framed.bounds[end]]]
    return replace(framed, ids=ids, bounds=bounds)


MARGINAL = replace(
    CPMI,
    name="marginal",
    title="Marginal CPMI",
    explanation=f"CPMI for a left-to-right transformer, with the other word unknown: the model tries that "
    f"word and its {FILLERS} likeliest guesses in its place, and weighs each by how well it fits the text.",
    citation="",
    suits=lambda family: family.is_decoder,
    scorer=MarginalScorer,
    int8_scorer=None,
    hiding="marginal",
    version=2,
    fillers=FILLERS,
)
