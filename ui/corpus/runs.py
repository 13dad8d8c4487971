"""Corpus runs in the background. They belong to the server, so they outlast a page and its tab."""

import time
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import streamlit as st

from engine.errors import CpmiError
from engine.models import hub
from engine.scoring.cost import duration
from engine.scoring.request import Request
from engine.scoring.worker import Job, Priority, State
from ui.corpus.sentences import CLICKED
from ui.runtime import policy, service, visitor, worker
from ui.text import plain, show_error

POLL_S, PAUSE_FACTOR = 0.7, 4
LONG_RUN_S = 3600
TIMED_REQUESTS = 300
CLASSROOM_REFUSAL = "This classroom scores no treebanks: it shows the sentences that are scored already."


class RunKey(NamedTuple):
    work: Hashable


def start_run(work: Hashable, requests: Sequence[Request], title: str) -> Job:
    if not policy().may_run_corpora:
        raise CpmiError(CLASSROOM_REFUSAL)
    scoring = service()
    if ended := worker().find(RunKey(work)):
        worker().forget(ended)
    return worker().submit(
        RunKey(work),
        lambda progress: scoring.corpus_steps(requests, progress),
        visitor(),
        Priority.CORPUS,
        seconds_for(requests),
        title,
    )


def seconds_for(requests: Sequence[Request]) -> float:
    timed = requests[:: len(requests) // TIMED_REQUESTS + 1]
    return service().stopwatch.seconds(timed) * len(requests) / max(len(timed), 1)


def active_runs() -> list[Job]:
    """Ask before looking scores up: a run that ends in between would otherwise leave the page stale."""
    return [job for job in worker().queue() if isinstance(job.key, RunKey)]


def offer_run(work: Hashable, requests: Sequence[Request], title: str, runs: Sequence[Job]) -> None:
    """A button that scores `requests`, with what that will cost."""
    if not requests or any(job.key == RunKey(work) for job in runs):
        return
    if not policy().may_run_corpora:
        st.caption(CLASSROOM_REFUSAL)
        return
    earlier = worker().find(RunKey(work))
    if earlier and earlier.error:
        show_error(earlier.error)
    verbs = {State.CANCELLED: "Resume", State.FAILED: "Try again"}
    verb = verbs.get(earlier.state, "") if earlier else ""
    seconds = seconds_for(requests)
    cost = duration(seconds)
    specs = {request.spec.source: request.spec for request in requests}.values()
    if megabytes := sum(spec.megabytes for spec in specs if hub.needs_download(spec)):
        cost += f", after a download of {megabytes:,.0f} MB"
    hint = "A sample, or short sentences, would be quicker." if seconds > LONG_RUN_S else None
    label = f"{verb or 'Score the rest'} ({cost})"
    if st.button(
        label,
        icon=":material/play_arrow:",
        help=hint,
        type="primary" if seconds < LONG_RUN_S else "secondary",
    ):
        start_run(work, requests, title)
        st.rerun()


def watch(runs: Sequence[Job]) -> None:
    """A bar and a Cancel button for each run. The page is redrawn as sentences finish."""
    if not runs:
        return
    done, polls = [job.done for job in runs], list[float]()

    @st.fragment(run_every=POLL_S)
    def bars() -> None:
        for job in runs:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.progress(job.fraction, plain(f"{job.title}: {_status(job)}"))
                st.button("Cancel", f"_cancel {id(job)}", icon=":material/stop:", on_click=job.cancel)
        polls.append(time.monotonic())
        # The second poll has to wait for the page to be drawn. A slow page is drawn less often.
        is_due = len(polls) > 2 and polls[-1] - polls[0] > PAUSE_FACTOR * (polls[1] - polls[0])
        is_stale = is_due and done != [job.done for job in runs]
        is_reading = CLICKED in st.session_state
        if not all(job.active for job in runs) or (is_stale and not is_reading):
            st.rerun()

    bars()


def _status(job: Job) -> str:
    if not job.task:
        return "waiting for its turn" if worker().place(job)[0] else "loading the model"
    left = job.seconds_left
    if job.task.startswith("Scoring") and job.fraction > 0.1:
        left = job.seconds_run * (1 - job.fraction) / job.fraction
    return f"{job.task}, {job.fraction:.0%}, {duration(left)} left. It goes on if you leave this page."
