"""The tab for a visitor's own sentences. An uploaded or edited table goes to their library."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

import pandas as pd
import streamlit as st

from engine.corpus.comparison import titles_of
from engine.errors import CpmiError
from engine.experiments.commands import stimuli_line
from engine.experiments.stimuli import tables
from engine.experiments.stimuli.chart import conditions_chart
from engine.experiments.stimuli.design import Stimuli
from engine.experiments.stimuli.measures import LOG_PROBABILITY, Outcome, look
from engine.experiments.stimuli.sheets import as_text
from engine.export.tables import cell, number, records, to_csv
from engine.models.spec import ModelSpec
from engine.server.experiments import STIMULI, add_edited, add_stimuli, limits_of, open_stimuli, stimuli_file
from engine.server.library import Upload, named_file
from engine.treebank.typed import languages
from ui.corpus.display import show_table
from ui.corpus.downloads import download
from ui.corpus.runs import watch
from ui.experiments.parts import Listed, score_pending, show_chart, show_notes, sorted_list
from ui.library import upload_list
from ui.runtime import admission, library, policy, service
from ui.state import change, kept, remembered
from ui.text import errors_shown, plain, show_error

EDITOR_HEIGHT = 320
GUIDE = (
    "Sentences with the same **item** are compared across **conditions**. Square brackets mark words: each "
    "gets its surprisal, and two get their CPMI."
)


def stimuli_tab(models: Sequence[ModelSpec]) -> None:
    runs = admission().active_runs()
    with st.container(horizontal=True, gap="medium", key="experiment"):
        asking, answer = st.container(key="asking"), st.container(key="answer")
    stimuli = None
    with asking, errors_shown():
        name, language = _file_controls()
        stimuli = open_stimuli(library(), policy(), name, language)
        _editor(stimuli, name)
    if stimuli is None:
        return
    with answer:
        with st.container():
            watch(runs)
        outcome = look(service(), stimuli, models)
        if outcome.pending:
            score_pending((name, language, outcome.models), outcome.pending, stimuli.name, runs, "Score them")
            return
        _show_result(outcome)
    _show_rows(outcome, *stimuli_file(library(), name))


def _file_controls() -> tuple[str, str]:
    titles = {"": "Example: agreement"} | {each.name: each.title for each in library().uploads(STIMULI)}
    name, language = remembered("stimuli", ""), remembered("lang", "en", languages())
    titles.setdefault(name, f"{named_file(name) or name} (missing)")

    def take_file() -> None:
        if file := st.session_state["_stimuli_file"]:
            _keep("upload", lambda: add_stimuli(library(), policy(), file.name, file.getvalue(), language))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Stimuli", list(titles), format_func=titles.__getitem__, **kept("stimuli"))
        st.selectbox(
            "Language", list(languages()), format_func=languages().__getitem__, width=130, **kept("lang")
        )
        with st.popover("Upload", icon=":material/upload:"), st.container(width=380):
            limits = limits_of(policy())
            st.file_uploader(
                "CSV, TSV, xlsx or JSON Lines with a column headed *sentence*, or one sentence a line. "
                f"Up to {limits.sentences:,} sentences.",
                key="_stimuli_file",
                on_change=take_file,
                max_upload_size=limits.bytes // 10**6,
            )
            _show_refusal("upload")
            upload_list({STIMULI: _use})
    return name, language


def _editor(stimuli: Stimuli, name: str) -> None:
    cells = stimuli.table.astype(object).map(as_text)
    with st.form(f"_edits {name}", border=False):
        edited = st.data_editor(
            cells, height=EDITOR_HEIGHT, num_rows="dynamic", hide_index=True, key=f"_cells {name}"
        )
        is_sent = st.form_submit_button("Save and score", icon=":material/play_arrow:", type="primary")
    _show_refusal("edit")
    st.caption(GUIDE)
    if is_sent and not edited.equals(cells):
        stem = PurePath(stimuli.name).stem.removesuffix("-edited")
        _keep("edit", lambda: add_edited(library(), policy(), f"{stem}-edited.csv", edited, stimuli.language))
        st.rerun()


def _keep(way: str, add: Callable[[], Upload]) -> None:
    try:
        _use(add())
    except CpmiError as error:
        st.session_state[f"_refused {way}"] = str(error)


def _show_refusal(way: str) -> None:
    if refusal := st.session_state.pop(f"_refused {way}", ""):
        show_error(f"{refusal} The earlier stimuli stay.")


def _use(upload: Upload) -> None:
    change(stimuli=upload.name, rows_page=None)


def _show_result(outcome: Outcome) -> None:
    titles = titles_of(outcome.models)
    st.markdown(f"**{plain(tables.describe(outcome))}**")
    with st.container(horizontal=True, gap="medium"):
        for row in records(tables.accuracy(outcome)):
            shown = cell(row, "accuracy")
            hint = plain(
                f"The share of items whose {row['first']} sentence is the more probable. "
                f"Its 95% interval is {shown.interval or 'no wider than the value'}."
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
    show_chart(conditions_chart(outcome, measure), "conditions", "The mean of each condition, by model")
    contrasts = tables.contrasts(outcome).query("measure == @measure").drop(columns="measure")
    if not contrasts.empty:
        show_table(contrasts.assign(model=contrasts["model"].map(titles)), "gold")
    st.caption(
        "Whiskers and brackets are 95% intervals over items. A difference is the first condition minus the "
        "second, item by item. A masked model's log-probability is a pseudo one, so compare within a model."
    )
    show_notes(tables.notes(outcome))


def _show_rows(outcome: Outcome, content: bytes, file_name: str) -> None:
    stimuli, titles = outcome.stimuli, titles_of(outcome.models)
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
        view |= {"lang": stimuli.language} if stimuli.language != "en" else {}
        if [len(mark) for mark in marked.marks] == [1, 1]:
            view["pair"] = "-".join(str(mark.start) for mark in marked.marks)
        words = [word for mark in marked.marks for word in mark]
        return Listed(marked.sentence, words, " · ".join(filter(None, facts)), view)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**The sentences**", width="stretch")
        download("Rows", lambda: to_csv(outcome.rows), "rows.csv", "text/csv")
        download("Contrasts", lambda: to_csv(tables.contrasts(outcome)), "contrasts.csv", "text/csv")
        with st.popover("Command", icon=":material/terminal:"):
            st.code(stimuli_line(outcome, file_name), "bash", wrap_lines=True)
            st.download_button(plain(f"{file_name}, for that command"), content, file_name, on_click="ignore")
    sorted_list("rows", next(iter(own.values())), orders, listed)


def _numbers(row: pd.Series, measures: Sequence[str]) -> str:
    def name(measure: str) -> str:
        mark = row.get(measure.replace("surprisal", "mark")) if measure.startswith("surprisal") else None
        return f"surprisal of “{mark}”" if mark else tables.measure_title(measure)

    return ", ".join(f"{name(each)} {number(row[each])}" for each in measures if pd.notna(row[each]))
