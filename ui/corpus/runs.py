"""Corpus runs in the background: the button that starts one, and its progress."""

from collections.abc import Hashable, Sequence
from functools import partial

import streamlit as st

from engine.corpus.waits import LONG_WAIT_S
from engine.jobs.estimates import cost_in_words
from engine.jobs.job import Job, State
from engine.jobs.scoring import corpus_job
from engine.scoring.request import Request
from ui.follow import follow
from ui.runtime import admission, policy, service, submit
from ui.server.admission import NO_CORPUS_RUNS
from ui.state import current_link
from ui.text import show_error

PAUSE_FACTOR = 4


def offer_run(
    work: Hashable,
    requests: Sequence[Request],
    title: str,
    runs: Sequence[Job],
    action: str = "Score the rest",
) -> None:
    """A button that scores `requests`, with what that will cost."""
    earlier = admission().find_run(work)
    if not requests or earlier in runs:
        return
    if not policy().may_run_corpora:
        st.caption(NO_CORPUS_RUNS)
        return
    if earlier and earlier.error:
        show_error(earlier.error)
    verbs = {State.CANCELLED: "Resume", State.FAILED: "Try again"}
    verb = verbs.get(earlier.state, "") if earlier else ""
    job = corpus_job(service(), work, requests, title)
    seconds = job.expected_seconds
    label = f"{verb or action} ({cost_in_words(seconds, requests)})"
    if st.button(
        label,
        f"_run {hash(work)} {action}",  # or a click would be lost whenever the cost in the label changes
        icon=":material/play_arrow:",
        type="primary" if seconds < LONG_WAIT_S else "secondary",
    ):
        submit(job)
        st.rerun()


def watch(runs: Sequence[Job]) -> None:
    """A bar and a Cancel button for each run. The page is redrawn as sentences finish."""
    for job in runs:
        follow([job], has_news=partial(_has_news, job, job.done))


def _has_news(job: Job, drawn: float, polls: Sequence[float]) -> bool:
    # The second poll has to wait for the page to be drawn. A slow page is drawn less often.
    is_due = len(polls) > 2 and polls[-1] - polls[0] > PAUSE_FACTOR * (polls[1] - polls[0])
    is_reading = "drill" in current_link()
    return is_due and job.done != drawn and not is_reading
