"""A page's dealings with the worker: ask, wait a moment, draw what there is, and look again."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from engine.errors import CpmiError
from engine.models import hub
from engine.scoring.cost import download_seconds, duration
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.scoring.worker import Job, Priority, State, Work
from ui.runtime import policy, service, visitor, worker
from ui.text import plain, show_error

ASK_FIRST_S = 30
FIRST_WAIT_S = 0.9  # within it a short sentence ends, and a longer one gets its near pairs
POLL_S, REDRAW_S = 0.7, 2.0  # each poll and redraw takes processor time from the model
IN_LINE_S = 2.0  # between updates of a place in the queue


@dataclass
class Ticket:
    """One request, as this run of the page sees it."""

    known: Scores
    job: Job | None = None
    refusal: str = ""

    @property
    def scores(self) -> Scores:
        latest = self.job.result if self.job else None
        return Scores(self.known.request, latest.table) if latest else self.known

    @property
    def error(self) -> str:
        return self.refusal or (self.job.error if self.job else "")


class Jobs:
    """Make one for each run of a page, and call `finish` at its end."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._questions: dict[Hashable, str] = {}
        self._new: list[Job] = []
        self._unfinished: list[Job] = []
        self._answers: dict[Hashable, bool] = st.session_state.setdefault("_go_ahead", {})

    def score(self, request: Request) -> Ticket:
        policy().check_words(len(request.sentence))
        [known] = service().lookup([request])
        if known.complete:
            return Ticket(known)
        spec, key = request.spec, (request.key, request.wanted.tobytes())
        seconds = service().stopwatch.seconds([request]) * (1 - known.fraction_done)
        download = hub.needs_download(spec)
        if download and not policy().may_download:
            return Ticket(known, refusal=f"{spec.title} is not on this server. The teacher can download it.")
        is_slow = seconds + (download_seconds(spec) if download else 0) > ASK_FIRST_S
        if not self._answers.get(key, not is_slow):
            size = f"{spec.megabytes:,.0f} MB" if spec.megabytes else "its weights"
            first = f", after a download of {size}" * download
            self._questions[key] = f"Scoring this with {spec.title} will take {duration(seconds)}{first}."
            return Ticket(known)
        self._answers[key] = True  # the estimate may grow, but a started job is not asked about again
        priority = Priority.MOMENT if spec.is_parser else Priority.SENTENCE
        task = f"{'Parsing' if spec.is_parser else 'Scoring'} with {spec.title}"
        try:
            job = self.run(
                key, lambda progress: service().watched_steps(request, progress), task, priority, seconds
            )
        except CpmiError as error:
            return Ticket(known, refusal=str(error))
        return Ticket(known, job)

    def run(
        self, key: Hashable, work: Work, title: str, priority: Priority = Priority.MOMENT, seconds: float = 0
    ) -> Job:
        before = worker().find(key)
        job = self._jobs[key] = worker().submit(key, work, visitor(), priority, seconds, title)
        if job is not before:
            self._new.append(job)
        if job.active:
            self._unfinished.append(job)
        return job

    def wait_briefly(self, cancel_others: bool = True) -> None:
        """For the jobs that were just submitted, before their results are drawn."""
        if self._new and cancel_others:
            worker().keep_only(visitor(), set(self._jobs))  # the old sentence must not hold up the new
        if policy().classroom:
            self._wait_in_line()
        deadline = time.monotonic() + FIRST_WAIT_S
        while self._new:
            job = self._new.pop()
            if job.wait(max(0, deadline - time.monotonic())):
                self._unfinished = [other for other in self._unfinished if other is not job]

    def finish(self) -> None:
        """Cancel what the page no longer shows; draw the questions and the progress of the rest here."""
        worker().keep_only(visitor(), set(self._jobs))
        for number, (key, question) in enumerate(self._questions.items()):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.info(plain(question), icon=":material/schedule:")
                st.button(
                    "Go ahead",
                    f"_go {number}",
                    type="primary",
                    on_click=self._answers.update,
                    args=({key: True},),
                )
        if self._unfinished:
            has_trees = any(map(_has_tree, self._unfinished))
            st.fragment(self._watch, run_every=POLL_S)(
                time.monotonic(), REDRAW_S if has_trees else POLL_S / 2
            )

    def _wait_in_line(self) -> None:
        """In a class every redraw takes processor time from the model, so a page is drawn once, complete.

        Streamlit ends the run at the next update of the bar if the visitor moves on or closes the tab.
        """
        row = st.empty()
        if active := self._keep_alive():
            with row.container(horizontal=True, vertical_alignment="center"):
                bar, refusals = st.empty(), {job.key: False for job in active}
                key = f"_stop {len(self._jobs)}"
                st.button("Stop", key, type="tertiary", on_click=self._answers.update, args=(refusals,))
            while active := self._keep_alive():
                job = min(active, key=lambda job: (job.state is not State.RUNNING, -job.priority))
                bar.progress(job.fraction, plain(_status(job)))
                job.wait(IN_LINE_S)
            row.empty()
        self._unfinished = []

    def _keep_alive(self) -> list[Job]:
        """The jobs that have yet to end."""
        active = [job for job in self._unfinished if job.active]
        for job in active:
            job.watchers[visitor()] = time.monotonic()
        return active

    def _watch(self, drawn_at: float, redraw_after: float) -> None:
        active = self._keep_alive()
        age = time.monotonic() - drawn_at
        has_news = age > redraw_after and any(job.state is State.RUNNING and _has_tree(job) for job in active)
        if len(active) < len(self._unfinished) or has_news:
            st.rerun()
        job = min(active, key=lambda job: job.state is not State.RUNNING)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.fraction, plain(_status(job)))
            if st.button("Stop", "_stop", type="tertiary"):
                self._answers |= {job.key: False for job in active}
                st.rerun()
        # Between two polls, wait here, so that the end shows at once. The page's own run must not wait.
        if age > POLL_S / 2 and job.wait(0.9 * POLL_S):
            st.rerun()


def show_failure(ticket: Ticket, key: str, lead: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show_error(lead + ticket.error)
        st.button(
            "Try again", f"_again {key}", on_click=worker().forget if ticket.job else None, args=(ticket.job,)
        )


def _has_tree(job: Job) -> bool:
    return isinstance(job.result, Scores) and job.result.has_pairs


def _status(job: Job) -> str:
    if job.state is State.RUNNING:
        left = (
            f", {duration(job.seconds_left)} left" if job.result is not None and job.seconds_left > 3 else ""
        )
        return (job.task or job.title) + left
    ahead, seconds = worker().place(job)
    return f"You are number {ahead + 1} in the queue; the wait is {duration(seconds)}" if ahead else job.title
