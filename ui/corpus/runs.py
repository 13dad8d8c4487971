"""Corpus runs in the background: the button that starts one, and its progress."""

import time
from collections.abc import Hashable, Sequence

import streamlit as st

from engine.corpus.waits import LONG_WAIT_S
from engine.jobs.estimates import corpus_seconds, cost_in_words, run_status
from engine.jobs.worker import Job, State
from engine.scoring.request import Request
from ui.runtime import admission, policy, service, visitor, worker
from ui.server.admission import NO_CORPUS_RUNS
from ui.state import current_link
from ui.text import plain, show_error

POLL_S, PAUSE_FACTOR = 0.7, 4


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
    seconds = corpus_seconds(service(), requests)
    label = f"{verb or action} ({cost_in_words(seconds, requests)})"
    if st.button(
        label,
        f"_run {hash(work)} {action}",  # or a click would be lost whenever the cost in the label changes
        icon=":material/play_arrow:",
        type="primary" if seconds < LONG_WAIT_S else "secondary",
    ):
        admission().start_run(work, requests, title, visitor())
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
                st.progress(job.fraction, plain(f"{job.title}: {run_status(worker(), job)}"))
                st.button("Cancel", f"_cancel {id(job)}", icon=":material/stop:", on_click=job.cancel)
        polls.append(time.monotonic())
        # The second poll has to wait for the page to be drawn. A slow page is drawn less often.
        is_due = len(polls) > 2 and polls[-1] - polls[0] > PAUSE_FACTOR * (polls[1] - polls[0])
        is_stale = is_due and done != [job.done for job in runs]
        is_reading = "drill" in current_link()
        if not all(job.active for job in runs) or (is_stale and not is_reading):
            st.rerun()

    bars()
