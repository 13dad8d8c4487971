"""The bar that follows any job. Several jobs may share one, which shows the foremost."""

import time
from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.jobs.estimates import status
from engine.jobs.job import Job, State
from ui.runtime import tab, worker
from ui.server.turns import stepping_aside
from ui.text import plain

POLL_S = 1.0
FAR_BACK, FAR_BACK_S = 10, 4.0  # from that place in the queue on, a bar is updated less often
Buttons = Callable[[Job], object]


def cancel_button(job: Job) -> None:
    st.button("Cancel", f"_cancel {id(job)}", icon=":material/stop:", on_click=job.cancel)


def follow(
    jobs: Sequence[Job],
    buttons: Buttons = cancel_button,
    has_news: Callable[[Sequence[float]], bool] = lambda polls: False,
) -> None:
    """The page goes on. It is drawn anew when a job ends, or when it `has_news` by the times of the polls."""
    polls: list[float] = []

    @st.fragment(run_every=POLL_S)
    def poll() -> None:
        polls.append(time.monotonic())
        if not all(job.active for job in jobs) or has_news(polls) or not (job := _foremost(jobs)):
            st.rerun()
        _row(job, buttons)
        # Between two polls, wait here, so that a short job's end shows at once. The page's run must not wait.
        if len(polls) > 1 and not job.is_run and job.wait(0.9 * POLL_S):
            st.rerun()

    poll()


def wait_for(jobs: Sequence[Job], buttons: Buttons = cancel_button) -> None:
    """The page stops here until all have ended.

    Streamlit ends its run at the next update of the bar if the visitor moves on or closes the tab.
    """
    place = st.empty()
    if job := _foremost(jobs):
        with place:
            bar = _row(job, buttons)
        with stepping_aside():
            while job := _foremost(jobs):
                _bar(bar, job)
                job.wait(POLL_S if worker(job.lane).place(job)[0] < FAR_BACK else FAR_BACK_S)
        place.empty()


def _foremost(jobs: Sequence[Job]) -> Job | None:
    """Of those that have yet to end. Asking keeps them alive."""
    active = [job for job in jobs if job.active]
    for job in active:
        if not job.is_run:  # or a run would count against the limit of everyone who looks
            job.watchers[tab()] = time.monotonic()
    return min(active, key=lambda job: (job.state is not State.RUNNING, -job.priority), default=None)


def _row(job: Job, buttons: Buttons) -> DeltaGenerator:
    """Returns its bar."""
    with (row := st.container(horizontal=True, vertical_alignment="center")):
        bar = _bar(row, job)
        buttons(job)
    return bar


def _bar(place: DeltaGenerator, job: Job) -> DeltaGenerator:
    return place.progress(job.fraction, plain(status(worker(job.lane), job)))
