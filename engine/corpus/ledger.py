"""What one model has scored in one treebank, and the trees decoded from it so far."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from engine.models.families.imported import require_own_ids
from engine.models.spec import ModelSpec
from engine.models.trained.parser_facts import trained_on
from engine.scoring.request import Request, Settings, treebank_requests
from engine.scoring.scores import Scores, decoding_for
from engine.scoring.service import ScoreService
from engine.treebank.sentence import Treebank
from engine.trees.decoding import Decoding

BYTES_AN_EDGE = 4


@dataclass(frozen=True)
class Coverage:
    """Every chosen sentence is scored, skipped for good, or pending."""

    ledger: "Ledger"
    scored: list[int]
    skipped: dict[int, str]  # sentence → why
    pending: dict[int, Request]


class Ledger:
    """It only grows, a whole entry at a time, so threads may share it."""

    def __init__(self, spec: ModelSpec, treebank: Treebank, settings: Settings) -> None:
        self.spec, self._treebank, self.settings = spec, treebank, settings
        self.scores: dict[int, Scores] = {}
        self._requests: dict[int, Request] = {}
        self._edges: dict[Decoding, dict[int, bytes]] = defaultdict(dict)

    def __len__(self) -> int:
        return len(self._requests)

    def update(self, service: ScoreService, indices: Sequence[int]) -> Coverage:
        """Take from the cache what is new there. No model runs."""
        new = [index for index in indices if index not in self._requests]
        for spec in self.spec.models:
            if new and spec.is_imported and spec.weights:  # a file's arrays go by id
                require_own_ids(spec, self._treebank, new)
        requests = treebank_requests(self.spec, self._treebank, new, self.settings)
        self._requests.update(zip(new, requests, strict=True))
        unknown = {index: self._requests[index] for index in indices if index not in self.scores}
        skipped = {index: why for index, request in unknown.items() if (why := service.skip_reason(request))}
        seen = trained_on(self.spec, self._treebank).intersection(unknown)
        skipped |= dict.fromkeys(sorted(seen), f"{self.spec.title} was {self.spec.learning} on them")
        asked = [index for index in unknown if index not in skipped]
        pending = {}
        for index, scores in zip(asked, service.lookup([unknown[index] for index in asked]), strict=True):
            if scores.complete:
                self.scores[index] = scores
            elif lacking := [s for s in scores.parts or (scores,) if s.spec.is_imported and not s.complete]:
                skipped[index] = f"no matrix in {lacking[0].spec.title}"
            else:
                done = tuple(part.spec for part in scores.parts if part.complete)
                pending[index] = replace(scores.request, done=done) if done else scores.request
        return Coverage(self, [index for index in indices if index in self.scores], skipped, pending)

    def edges(self, indices: Sequence[int], decoding: Decoding) -> tuple[NDArray[np.int16], list[int]]:
        """These sentences' edges end to end, as (edges, 2) places in a sentence, and how many each has.

        Where the model `is_directed`, the dependent comes first.
        """
        known = self._edges[decoding_for(self.spec, decoding)]
        for index in indices:
            if index not in known:
                scores = self.scores[index]
                pairs = scores.arcs.items() if self.spec.is_directed else scores.edges(decoding)
                known[index] = array("h", chain.from_iterable(pairs)).tobytes()
        parts = [known[index] for index in indices]
        edges = np.frombuffer(b"".join(parts), np.int16).reshape(-1, 2)
        return edges, [len(part) // BYTES_AN_EDGE for part in parts]
