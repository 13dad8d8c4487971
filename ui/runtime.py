"""What all visitors of one server share."""

import gc
import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import streamlit as st

from engine.errors import CpmiError
from engine.models import hub
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.progress import Progress
from engine.scoring.request import Request, Settings
from engine.scoring.service import ScoreService
from engine.scoring.worker import Priority, Worker
from engine.server.policy import Policy, policy_for
from engine.treebank.typed import from_text

WARM_UP_DELAY_S = 1.5  # lets the browser finish drawing the first page


@cache
def policy() -> Policy:
    return policy_for(st.get_option("server.address"))


@st.cache_resource(show_spinner=False)
def service() -> ScoreService:
    """Pages may call `lookup`, `unfinished` and `skip_reason`. All that computes goes through `worker()`."""
    return ScoreService(pool=ModelPool(policy().device))


@st.cache_resource(show_spinner=False)
def worker() -> Worker:
    return Worker(policy().max_jobs)


def visitor() -> str:
    return st.session_state.setdefault("_visitor", uuid.uuid4().hex)


def open_model(name: str) -> ModelSpec:
    """The one way from a visitor's model name to a model."""
    policy().check_model(name)
    return resolve_model(name)


@st.cache_resource(show_spinner=False)
def warm_up() -> None:
    """Once the first page is out, load what a typed sentence will need, if it is on disk."""
    scoring, jobs = service(), worker()

    def load(progress: Progress) -> Iterator[None]:
        sentence = from_text("Warm up.")
        for name in (policy().models[0], "reference"):
            yield
            with suppress(CpmiError):  # whoever asks for this model will be told
                spec = resolve_model(name)
                if not hub.needs_download(spec) and spec.runs_model:
                    request = Request(spec, sentence, Settings(precision=policy().precision))
                    next(scoring.pool.scorer(spec, policy().precision).fill(request.passage, request.wanted))
        gc.freeze()  # or every full collection would walk torch and spaCy, with all pages stalled

    timer = threading.Timer(WARM_UP_DELAY_S, lambda: jobs.submit("warm-up", load, "server", Priority.CORPUS))
    timer.daemon = True
    timer.start()
