"""The tab for a visitor's own sentences. An uploaded or edited table goes to their library."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.report.report import Report
from engine.report.tables import number
from engine.tasks.stimuli import tables, task
from engine.tasks.stimuli.factors import evident_factors, possible_factors
from engine.tasks.stimuli.materials import Stimuli
from engine.tasks.stimuli.measures import Outcome
from engine.tasks.stimuli.options import Options
from engine.tasks.stimuli.sheets import as_text
from engine.treebank.typed import languages
from ui.corpus.page import analyst
from ui.corpus.runs import watch
from ui.experiments.parts import Listed, chosen_models, score_pending, show_files, sorted_list
from ui.experiments.stimuli_result import show_result
from ui.experiments.upload import forget_design, upload_menu
from ui.options import linked, more_options
from ui.precision import chosen_precision
from ui.runtime import admission, library, policy
from ui.server.library import named_file
from ui.server.stimuli import EXAMPLES, STIMULI, add_edited, open_stimuli, stimuli_file
from ui.state import change, kept, remembered
from ui.text import errors_shown, plain

EDITOR_HEIGHT = 320
LAYOUT = {"conditions": (), "regions": (), "separator": "", "region_names": ()}  # settled by the upload
OWN_OPTIONS = ("source", "models", "language", "encoding", "precision", "factors", "between", "prediction")
GUIDE = (
    "Sentences with the same **item** are compared across **conditions**, or the levels of **factors**. "
    "Square brackets mark regions, as in `[are]` or `[verb=are]`. Write `[]` where a condition lacks one."
)


def stimuli_tab(top: DeltaGenerator) -> None:
    runs = admission().active_runs()
    with st.container(horizontal=True, gap="medium", key="experiment"):
        asking, answer = st.container(key="asking"), st.container(key="answer")
    written = None
    with asking, errors_shown():
        name, language = _file_controls()
        form: dict[str, Any] = {"normalize": remembered("normalize", True)}
        written = open_stimuli(library(), policy(), name, language, **form)
        if written.is_one_suite and not written.has_predictions:
            _editor(written, name, language)
        elif written.is_one_suite:  # a table would lose the predictions
            st.code("\n".join(each.text for each in written.suites[0].predictions), None, wrap_lines=True)
        design = _design_controls(written)
    models = chosen_models(top, written.language if written else "en")
    if written is None:
        return
    report, (content, file_name, encoding) = None, stimuli_file(library(), name)
    with answer, errors_shown():
        with st.container():
            watch(runs)
        form |= design | {"as_published": remembered("as_published", False)}
        stimuli = open_stimuli(library(), policy(), name, language, **form)
        given = {"source": stimuli, "models": models, "language": language, "encoding": encoding}
        options = linked(Options, precision=chosen_precision(), **given, **design, **LAYOUT)
        outcome = task.outcome_so_far(options, analyst())
        if outcome.pending:
            score_pending(options, outcome.pending, stimuli.name, runs, "Score them")
            return
        show_result(report := task.report(options, outcome))
    if report:
        _show_rows(report, content, file_name)


def _file_controls() -> tuple[str, str | None]:
    titles = {name: f"Example: {path.stem}" for name, path in EXAMPLES.items()}
    titles |= {each.name: each.title for each in library().uploads(STIMULI)}
    spoken = {"": "Detect"} | languages()
    name, language = remembered("stimuli", ""), remembered("lang", "", spoken) or None
    titles.setdefault(name, f"{named_file(name) or name} (missing)")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Stimuli",
            list(titles),
            format_func=titles.__getitem__,
            on_change=forget_design,
            **kept("stimuli"),
        )
        st.selectbox("Language", list(spoken), format_func=spoken.__getitem__, width=130, **kept("lang"))
        upload_menu(language)
    return name, language


def _design_controls(stimuli: Stimuli) -> dict[str, Any]:
    """Columns that plainly cross within the items are taken as factors at once."""
    columns = possible_factors(stimuli.table) if stimuli.is_one_suite else []
    regions = stimuli.regions if stimuli.is_one_suite and len(stimuli.regions) > 2 else ()
    factors = remembered("factors", evident_factors(stimuli.table) if columns else [], columns)
    between, prediction = remembered("between", list[str](), regions), remembered("prediction", "")
    with st.container(horizontal=True):
        if columns:
            hint = "Their levels make the conditions."
            st.multiselect("Factors", columns, select_all=False, help=hint, **kept("factors"))
        if regions:
            st.multiselect(
                "CPMI between", regions, select_all=False, placeholder="Two regions", **kept("between")
            )

    def prediction_box() -> None:
        hint = "What should hold in each item. Name a region and a condition, and compare their surprisals."
        example = "(2;%bad%) > (2;%good%)"
        st.text_input("Prediction", placeholder=example, help=hint, width=600, **kept("prediction"))

    more_options(Options, (*OWN_OPTIONS, *LAYOUT), prediction_box)
    pair = tuple(between) if len(between) > 1 else ()
    return {"factors": tuple(factors), "between": pair, "prediction": prediction}


def _editor(stimuli: Stimuli, name: str, language: str | None) -> None:
    cells = stimuli.table.astype(object).map(as_text)
    if possible_factors(stimuli.table) and cells["condition"].eq("").all():
        cells = cells[[*cells.columns.drop(["condition", "sentence"]), "sentence"]]
    with st.form(f"_edits {name}", border=False):
        edited = st.data_editor(
            cells, height=EDITOR_HEIGHT, num_rows="dynamic", hide_index=True, key=f"_cells {name}"
        )
        is_sent = st.form_submit_button("Save and score", icon=":material/play_arrow:", type="primary")
    if is_sent and not edited.equals(cells):
        stem = PurePath(stimuli.name).stem.removesuffix("-edited")
        with errors_shown():
            upload = add_edited(library(), policy(), f"{stem}-edited.csv", edited, language)
            change(stimuli=upload.name, rows_page=None)
            st.rerun()
    st.caption(GUIDE)


def _show_rows(report: Report[Outcome], content: bytes, file_name: str) -> None:
    outcome, stimuli, titles = report.basis, report.basis.stimuli, report.titles
    own = {
        titles[str(name)]: rows.reset_index(drop=True)
        for name, rows in outcome.rows.groupby("model", sort=False)
    }
    orders = {measure: tables.measure_title(measure) for measure in outcome.measures}

    def listed(row: int) -> Listed:
        marked, design = stimuli.marked[row], stimuli.table.loc[row]
        facts = [
            "" if stimuli.is_one_suite else as_text(design["suite"]),
            f"item {design['item']}",
            as_text(design["condition"]),
        ]
        facts += (f"{title}: {_numbers(rows.iloc[row], outcome.measures)}" for title, rows in own.items())
        view = {"text": marked.text, "model": outcome.models[0].name, "surprisal": True}
        view["lang"] = stimuli.suite_of_row[row].language
        view["pieces"] = report.options.written()["surprisal"] == "pieces" or None
        if [len(mark) for mark in marked.marks] == [1, 1]:
            view["pair"] = "-".join(str(mark.start) for mark in marked.marks)
        words = [word for mark in marked.marks for word in mark]
        return Listed(marked.sentence, words, " · ".join(filter(None, facts)), view)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**The sentences**", width="stretch")
        with show_files(report, ["verdicts"] if report.parts["accuracy"].table.empty else []):
            st.download_button(plain(f"{file_name}, for that command"), content, file_name, on_click="ignore")
    sorted_list("rows", next(iter(own.values())), orders, listed)


def _numbers(row: pd.Series, measures: Sequence[str]) -> str:
    def name(measure: str) -> str:
        mark = row.get(measure.replace("surprisal", "mark", 1)) if measure.startswith("surprisal") else None
        return f"surprisal of “{mark}”" if mark else tables.measure_title(measure)

    return ", ".join(f"{name(each)} {number(row[each])}" for each in measures if pd.notna(row[each]))
