"""Getting models ready before a visitor needs them."""

import gc
import sys
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from engine.errors import CpmiError
from engine.machine import give_way
from engine.models import hub
from engine.models.catalogue import parser_for
from engine.models.resolve import resolve_model
from engine.progress import Progress
from engine.scoring.request import Request, Settings
from engine.scoring.service import ScoreService
from engine.tasks.lesson.rarity import demo_arcs
from engine.treebank.typed import from_text
from engine.trees.decoding import DECODERS, Decoding, decode
from ui.server.policy import Policy


def load_models(policy: Policy, service: ScoreService, progress: Progress) -> Iterator[None]:
    """A job that loads what a typed sentence will need, if it is on disk."""
    if policy.prepares_at_start:
        give_way()  # to the pages of a class
        sys.setswitchinterval(0.001)  # the thread that answers browsers waits this long after each send
        gc.set_threshold(10_000, 10, 100)  # a collection stalls all pages, so most must be small
        for decoder in DECODERS:  # in a new installation they take seconds to compile
            decode(np.zeros((2, 2)), (0, 1), Decoding(decoder))
    sentence = from_text("Warm up.")
    for name in (policy.models[0], parser_for("en")):
        yield
        with suppress(CpmiError):  # whoever asks for this model will be told
            spec = next(iter(resolve_model(name).models), None)
            if spec and not hub.needs_download(spec) and spec.runs_model:
                request = Request(spec, sentence, Settings(precision=policy.precision))
                next(service.pool.scorer(spec, policy.precision).fill(request.passage, request.wanted))
    demo_arcs()  # the lesson's one step that takes seconds to work out
    gc.freeze()  # or every full collection would walk torch and spaCy, with all pages stalled
