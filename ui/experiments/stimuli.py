"""The tab for a visitor's own sentences. An uploaded or edited table goes to their library."""

from collections.abc import Sequence
from pathlib import PurePath

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.report.report import Report
from engine.report.tables import cell, number, records
from engine.tasks.stimuli import tables, task
from engine.tasks.stimuli.design import Stimuli
from engine.tasks.stimuli.measures import LOG_PROBABILITY, Outcome
from engine.tasks.stimuli.options import Options
from engine.tasks.stimuli.sheets import as_text
from engine.treebank.typed import languages
from ui.corpus.display import show_table
from ui.corpus.page import analyst
from ui.corpus.runs import watch
from ui.experiments.parts import (
    Listed,
    chosen_models,
    score_pending,
    show_chart,
    show_files,
    show_notes,
    sorted_list,
)
from ui.experiments.upload import upload_menu, use
from ui.options import linked, more_options
from ui.precision import chosen_precision
from ui.runtime import admission, library, policy
from ui.server.library import named_file
from ui.server.stimuli import STIMULI, add_edited, open_stimuli, stimuli_file
from ui.state import kept, remembered
from ui.text import errors_shown, plain

EDITOR_HEIGHT = 320
OWN_OPTIONS = ("source", "models", "language", "encoding", "precision", "conditions")
GUIDE = (
    "Sentences with the same **item** are compared across **conditions**. Square brackets mark words: each "
    "gets its surprisal, and two get their CPMI. Write `[]` where a condition lacks a marked word."
)


def stimuli_tab(top: DeltaGenerator) -> None:
    runs = admission().active_runs()
    with st.container(horizontal=True, gap="medium", key="experiment"):
        asking, answer = st.container(key="asking"), st.container(key="answer")
    stimuli = None
    with asking, errors_shown():
        name, language = _file_controls()
        stimuli = open_stimuli(library(), policy(), name, language, remembered("normalize", True))
        _editor(stimuli, name, language)
        more_options(Options, OWN_OPTIONS)
    models = chosen_models(top, stimuli.language if stimuli else "en")
    if stimuli is None:
        return
    report, (content, file_name, encoding) = None, stimuli_file(library(), name)
    with answer, errors_shown():
        with st.container():
            watch(runs)
        given = (stimuli, models, language, encoding, chosen_precision(), ())
        options = linked(Options, **dict(zip(OWN_OPTIONS, given, strict=True)))
        outcome = task.outcome_so_far(options, analyst())
        if outcome.pending:
            score_pending(options, outcome.pending, stimuli.name, runs, "Score them")
            return
        _show_result(report := task.report(options, outcome))
    if report:
        _show_rows(report, content, file_name)


def _file_controls() -> tuple[str, str | None]:
    titles = {"": "Example: agreement"} | {each.name: each.title for each in library().uploads(STIMULI)}
    spoken = {"": "Detect"} | languages()
    name, language = remembered("stimuli", ""), remembered("lang", "", spoken) or None
    titles.setdefault(name, f"{named_file(name) or name} (missing)")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Stimuli", list(titles), format_func=titles.__getitem__, **kept("stimuli"))
        st.selectbox("Language", list(spoken), format_func=spoken.__getitem__, width=130, **kept("lang"))
        upload_menu(language)
    return name, language


def _editor(stimuli: Stimuli, name: str, language: str | None) -> None:
    cells = stimuli.table.astype(object).map(as_text)
    with st.form(f"_edits {name}", border=False):
        edited = st.data_editor(
            cells, height=EDITOR_HEIGHT, num_rows="dynamic", hide_index=True, key=f"_cells {name}"
        )
        is_sent = st.form_submit_button("Save and score", icon=":material/play_arrow:", type="primary")
    if is_sent and not edited.equals(cells):
        stem = PurePath(stimuli.name).stem.removesuffix("-edited")
        with errors_shown():
            use(add_edited(library(), policy(), f"{stem}-edited.csv", edited, language))
            st.rerun()
    st.caption(GUIDE)


def _show_result(report: Report[Outcome]) -> None:
    outcome, titles = report.basis, report.titles
    st.markdown(f"**{plain(report.description)}**")
    with st.container(horizontal=True, gap="medium"):
        for row in records(report.parts["accuracy"].table):
            shown = cell(row, "accuracy")
            hint = plain(
                f"The share of items whose {row['first']} sentence is the more probable. "
                f"Its 95% interval is {shown.interval}."
            )
            st.metric(plain(f"Accuracy of {titles[row['model']]}"), shown.value, help=hint, width="content")
    measure = remembered("measure", LOG_PROBABILITY, outcome.measures)
    if len(outcome.measures) > 1:
        st.segmented_control(
            "Measure",
            outcome.measures,
            required=True,
            format_func=tables.measure_title,
            label_visibility="collapsed",
            **kept("measure"),
        )
    show_chart(report, task.conditions_part(outcome, measure), "conditions")
    contrasts = report.parts["contrasts"].table.query("measure == @measure").drop(columns="measure")
    if not contrasts.empty:
        show_table(report.titled(contrasts.drop(columns="p_value")), "gold")
    st.caption(
        f"Whiskers and brackets are 95% intervals over items. {task.CONTRASTS_AID} "
        "A masked model's log-probability is a pseudo one, so compare within a model."
    )
    show_notes(report.notes)


def _show_rows(report: Report[Outcome], content: bytes, file_name: str) -> None:
    outcome, stimuli, titles = report.basis, report.basis.stimuli, report.titles
    own = {
        titles[str(name)]: rows.reset_index(drop=True)
        for name, rows in outcome.rows.groupby("model", sort=False)
    }
    orders = {measure: tables.measure_title(measure) for measure in outcome.measures}

    def listed(row: int) -> Listed:
        marked, design = stimuli.marked[row], stimuli.table.loc[row]
        facts = [f"item {design['item']}", as_text(design["condition"])]
        facts += (f"{title}: {_numbers(rows.iloc[row], outcome.measures)}" for title, rows in own.items())
        view = {"text": marked.text, "model": outcome.models[0].name, "surprisal": True}
        view["lang"] = stimuli.language
        if [len(mark) for mark in marked.marks] == [1, 1]:
            view["pair"] = "-".join(str(mark.start) for mark in marked.marks)
        words = [word for mark in marked.marks for word in mark]
        return Listed(marked.sentence, words, " · ".join(filter(None, facts)), view)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**The sentences**", width="stretch")
        with show_files(report):
            st.download_button(plain(f"{file_name}, for that command"), content, file_name, on_click="ignore")
    sorted_list("rows", next(iter(own.values())), orders, listed)


def _numbers(row: pd.Series, measures: Sequence[str]) -> str:
    def name(measure: str) -> str:
        mark = row.get(measure.replace("surprisal", "mark")) if measure.startswith("surprisal") else None
        return f"surprisal of “{mark}”" if mark else tables.measure_title(measure)

    return ", ".join(f"{name(each)} {number(row[each])}" for each in measures if pd.notna(row[each]))
