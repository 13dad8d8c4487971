"""What both tabs show: the scoring that is still to do, a chart, notes, and a list of sentences."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from html import escape
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.mutable_popover_container import PopoverContainer

from engine.jobs.job import Job, Priority
from engine.jobs.scoring import corpus_job, job_key
from engine.models.spec import ModelSpec
from engine.report.html_page import chart_config
from engine.report.part import Part
from engine.report.report import Report
from engine.scoring.request import Request
from engine.tasks.marks import stretches
from engine.treebank.sentence import Sentence
from ui.corpus.downloads import download, print_downloads
from ui.corpus.runs import offer_run
from ui.follow import wait_for
from ui.links import View, sentence_link
from ui.model_picker import models_picker
from ui.options import show_command
from ui.runtime import admission, policy, service, submit, tab, worker
from ui.state import change, kept, remembered
from ui.text import plain, show_error

A_PAGE = 8


class Listed(NamedTuple):
    sentence: Sentence
    marked: Sequence[int]
    facts: str
    view: View


def chosen_models(top: DeltaGenerator, language: str) -> list[ModelSpec]:
    with top:
        return models_picker("Models", "experiment_models", [policy().default_model(language)])


def score_pending(
    name: Hashable, requests: Sequence[Request], title: str, runs: Sequence[Job], verb: str
) -> None:
    """Short work is done at once, and the page is then drawn anew. Longer work gets a button."""
    # It takes turns with other visitors' sentences.
    job = corpus_job(service(), frozenset(map(job_key, requests)), requests, "Scoring", Priority.SENTENCE)
    if admission().find_run(name) in runs or not admission().may_start_unasked(job):
        offer_run(name, requests, title, runs, verb)
        return
    worker().keep_only(tab(), {job.key})
    wait_for([job := submit(job)], buttons=lambda job: None)
    worker().forget(job)
    if not job.error:
        st.rerun()
    show_error(job.error)
    st.button("Try again")


def show_chart(report: Report, part: Part, name: str) -> None:
    st.plotly_chart(part.figure(), key=f"_chart {name}", config=chart_config(name), alt=part.title)
    print_downloads(name, report.own(part))


def show_files(report: Report, without: Collection[str] = ()) -> PopoverContainer:
    """Each table as CSV, and a menu with the command."""
    for name, part in report.parts.items():
        if name not in without and (part.is_long or not part.table.empty):
            download(name.capitalize(), part.csv, f"{name}.csv", "text/csv")
    with (more := st.popover("Command", icon=":material/terminal:")):
        show_command(report.options)
        download("Report (HTML)", report.html, "report.html", "text/html")
    return more


def show_notes(notes: Sequence[str]) -> None:
    for note in notes:
        st.info(plain(note), icon=":material/info:")


def sorted_list(
    key: str, table: pd.DataFrame, orders: Mapping[str, str], listed: Callable[[int], Listed]
) -> None:
    """`orders` gives a title to each column that may sort the table. `listed` takes a label of its index."""
    titles = {"": "As in the file"}
    for column, title in orders.items():
        titles |= {f"-{column}": f"{title}, highest first", column: f"{title}, lowest first"}
    order, pages = remembered(f"{key}_order", "", titles), -(-len(table) // A_PAGE)
    page = remembered(f"{key}_page", 1, range(1, pages + 1))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Order",
            list(titles),
            format_func=titles.__getitem__,
            on_change=lambda: change(**{f"{key}_page": None}),
            width=300,
            **kept(f"{key}_order"),
        )
        if pages > 1:
            st.pagination(pages, **kept(f"{key}_page"))
    if order:
        table = table.sort_values(order.lstrip("-"), ascending=order in orders, kind="stable")
    for row in map(listed, table.index[(page - 1) * A_PAGE : page * A_PAGE]):
        words = "".join(
            f"<mark>{escape(text)}</mark>" if is_marked else escape(text)
            for text, is_marked in stretches(row.sentence, row.marked)
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(f"<p class='listed'><bdi>{words}</bdi><small>{escape(row.facts)}</small></p>")
            sentence_link("Open", row.view, hint="Open on the Sentence page")
