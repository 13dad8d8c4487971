"""Beside a corpus run's wait, the quicker ways: int8, and for a wait of hours a sample."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from engine.corpus.study import Analyst, Study, Survey
from engine.corpus.waits import quick_sample
from engine.jobs.estimates import WORTH_SAVING_S, cost_in_words
from engine.jobs.job import Job
from engine.jobs.scoring import corpus_job, run_name
from engine.models.spec import INT8
from ui.corpus.runs import offer_run
from ui.precision import INT8_HELP
from ui.runtime import admission, policy, submit
from ui.state import change


def offer_runs(analyst: Analyst, surveys: Sequence[Survey], title: str, runs: Sequence[Job]) -> None:
    pending, name = [request for survey in surveys for request in survey.pending], run_name(surveys)
    offer_run(name, pending, title, runs)
    if not policy().may_run_corpora or admission().find_run(name) in runs:
        return
    studies, seconds = [survey.study for survey in surveys], analyst.service.stopwatch.seconds(pending)

    def start(changed: list[Study], **settings: object) -> None:
        change(**settings)
        new = [analyst.survey(study) for study in changed]
        if requests := [request for survey in new for request in survey.pending]:
            submit(corpus_job(analyst.service, run_name(new), requests, title))

    if (faster := analyst.service.int8_seconds(pending)) and seconds - faster > WORTH_SAVING_S:
        rounded = [replace(each, settings=replace(each.settings, precision=INT8)) for each in studies]
        st.button(
            f"In int8 ({cost_in_words(faster, pending)})",
            "_in int8",
            icon=":material/bolt:",
            help=INT8_HELP,
            on_click=lambda: start(rounded, precision=INT8),
        )
    if sample := quick_sample(analyst.service, surveys, seconds):
        drawn = [replace(each, selection=replace(each.selection, sample=sample.size)) for each in studies]
        scope = " from each" if len(surveys) > 1 else ""
        st.button(
            f"A sample of {sample.size:,}{scope} ({cost_in_words(sample.seconds, pending)})",
            "_a sample",
            icon=":material/casino:",
            type="primary",
            on_click=lambda: start(drawn, sample=sample.size),
        )
