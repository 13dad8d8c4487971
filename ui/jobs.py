"""The jobs for a page's sentences: ask, wait a moment, draw what there is, and look again."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st

from engine.jobs.estimates import int8_instead
from engine.jobs.job import Job, Priority, State, Work
from engine.jobs.scoring import job_key
from engine.models import hub
from engine.models.spec import INT8
from engine.scoring.cost import duration
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.tasks.sentence.input import Choice
from engine.tasks.sentence.options import Options
from engine.tasks.sentence.result import Result, examine
from engine.tasks.sentence.ticket import Ticket
from ui.follow import follow, wait_for
from ui.precision import INT8_HELP
from ui.runtime import admission, policy, service, submit, tab, worker
from ui.state import change
from ui.text import plain, show_error

FIRST_WAIT_S = 0.9  # within it a short sentence ends, and a longer one gets its near pairs
NEARLY_DONE_S = 4.0  # a job that will end within it is waited for, since a provisional tree would delay it
REDRAW_S = 6.0  # drawing the page takes about a third of a second from the model


class Jobs:
    """Make one for each run of a page, and call `finish` at its end."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._jobs: dict[Hashable, Job] = {}
        self._questions: dict[Hashable, str] = {}
        self._requests: dict[Hashable, Request] = {}
        self._asked: set[Hashable] = set()
        self._downloads: dict[str, Hashable] = {}
        self._new: list[Job] = []
        self._unfinished: list[Job] = []
        self._answers: dict[Hashable, bool] = st.session_state.setdefault("_go_ahead", {})

    def examine(self, choice: Choice, options: Options, asks_to_download: bool = False) -> Result:
        """Read the result after `wait_briefly`."""
        for text in (options.before, options.after):
            policy().check_words(len(choice.context(text)))
        return examine(choice, options, partial(self._score, asks_to_download))

    def run(self, key: Hashable, work: Work, title: str) -> Job:
        """For work of a moment."""
        return self._follow(submit(Job(key, work, Priority.MOMENT, title)))

    def _score(self, asks_to_download: bool, request: Request) -> Ticket:
        if asks_to_download and hub.needs_download(request.spec):
            self._answers.setdefault(job_key(request), False)
        ticket = admission().score(request, tab(), self._answers)
        self._requests[job_key(request)] = request
        if ticket.question and hub.needs_download(request.spec):
            first = self._downloads.setdefault(request.spec.source, job_key(request))
            if first != job_key(request):
                return ticket  # the question before this one is about the same download
        if ticket.question and job_key(request) not in self._asked:
            self._questions[job_key(request)] = ticket.question
        if isinstance(ticket.job, Job):
            self._follow(ticket.job)
        return ticket

    def _follow(self, job: Job) -> Job:
        if job.made_at >= self._began and job.key not in self._jobs:
            self._new.append(job)
        self._jobs[job.key] = job
        if job.active:
            self._unfinished.append(job)
        return job

    def wait_briefly(self, cancel_others: bool = True) -> None:
        """For the jobs that were just submitted, before their results are drawn."""
        if self._new and cancel_others:
            worker().keep_only(tab(), set(self._jobs))  # the old sentence must not hold up the new
        if not policy().draws_provisional_trees:
            # In a class every redraw takes processor time from the model, so a page is drawn once, complete.
            wait_for(self._unfinished, lambda job: self._stop_button(f"_stop {len(self._jobs)}"))
            self._unfinished = []
        deadline = time.monotonic() + FIRST_WAIT_S
        while self._new:
            job = self._new.pop()
            if job.wait(max(0, deadline - time.monotonic())) or (
                _is_nearly_done(job) and job.wait(NEARLY_DONE_S)
            ):
                self._unfinished = [other for other in self._unfinished if other is not job]

    def ask(self) -> None:
        """Draw here the questions that wait for an answer."""
        for key, question in self._questions.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.info(plain(question), icon=":material/schedule:")
                st.button(
                    "Go ahead",
                    f"_go {hash(key)}",
                    type="primary",
                    on_click=self._answers.update,
                    args=({key: True},),
                )
                self._offer_int8(key, "secondary")
        self._asked |= self._questions.keys()
        self._questions.clear()

    def finish(self) -> None:
        """Cancel what the page no longer shows; draw the questions and the progress of the rest here."""
        worker().keep_only(tab(), set(self._jobs))
        self.ask()
        if self._unfinished:
            redraw_after = REDRAW_S if any(map(_has_tree, self._unfinished)) else 0
            follow(self._unfinished, self._buttons, partial(self._has_new_tree, redraw_after))

    def _has_new_tree(self, after: float, polls: Sequence[float]) -> bool:
        return polls[-1] - polls[0] > after and any(
            job.state is State.RUNNING and _has_tree(job) and not _is_nearly_done(job)
            for job in self._unfinished
        )

    def _buttons(self, job: Job) -> None:
        self._offer_int8(job.key, "tertiary", 1 - job.fraction)
        if self._stop_button("_stop"):
            st.rerun()

    def _stop_button(self, key: str) -> bool:
        """It takes back this visitor's go-ahead, so a job that someone else awaits goes on."""
        refusals = {job.key: False for job in self._unfinished if job.active}
        return st.button("Stop", key, type="tertiary", on_click=self._answers.update, args=(refusals,))

    def _offer_int8(self, key: Hashable, kind: Literal["secondary", "tertiary"], left: float = 1) -> None:
        request = self._requests.get(key)
        if request is None or not (seconds := int8_instead(service(), request, left)):
            return
        label = f"In int8 ({duration(seconds)})"
        if st.button(label, f"_int8 {hash(key)}", INT8_HELP, type=kind, icon=":material/bolt:"):
            rounded = replace(request, settings=replace(request.settings, precision=INT8))
            self._answers[job_key(rounded)] = True
            change(precision=INT8)
            st.rerun()


def show_failure(ticket: Ticket, key: str, lead: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show_error(lead + ticket.error)
        st.button(
            "Try again", f"_again {key}", on_click=worker().forget if ticket.job else None, args=(ticket.job,)
        )


def _has_tree(job: Job) -> bool:
    return isinstance(job.result, Scores) and job.result.has_pairs


def _is_nearly_done(job: Job) -> bool:
    if job.state is not State.RUNNING:
        return False
    if not job.fraction:  # it is on its first batch, unless it has said that it is loading a model
        return not job.task and 0 < job.seconds_left < NEARLY_DONE_S
    at_this_pace = job.seconds_run * (1 - job.fraction) / job.fraction
    return min(at_this_pace, job.seconds_left or at_this_pace) < NEARLY_DONE_S
