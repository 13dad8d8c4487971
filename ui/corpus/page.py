"""The top of the Corpus and Models pages: from the controls to a comparison."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.corpus.study import Analyst, Survey, left_out_note
from engine.errors import CpmiError
from engine.jobs.job import Job
from engine.report.report import Report
from engine.scoring.cost import duration
from engine.tasks.evaluate import task
from engine.treebank.sentence import Origin
from engine.treebank.writer import to_conllu
from ui.corpus.downloads import download
from ui.corpus.own_data import collect_finished, imported_models, require_imported
from ui.corpus.quicker import offer_runs
from ui.corpus.runs import watch
from ui.corpus.settings import data_controls, language_of_treebank, study_controls
from ui.corpus.sliders import as_adjusted
from ui.model_picker import models_picker
from ui.options import reproduction, show_command
from ui.runtime import admission, service
from ui.text import plain, public
from ui.treebanks import command_name

ORIGIN_NOTES = {
    Origin.MODEL_LABELLED: "A language model wrote these trees, so they are a reference, not gold.",
    Origin.PREDICTED: "A parser predicted these trees, so they are a reference, not gold.",
}


@st.cache_resource(show_spinner=False)
def analyst() -> Analyst:
    return Analyst(service())


def open_comparison(
    models_key: str, default_models: Callable[[str], Sequence[str]], question: Callable[[str], str]
) -> Report[task.Counted] | None:
    """Draw the controls and the state of the scoring. None, with the reason shown, if there is no result.

    Both functions take the code of the treebank's language.
    """
    runs = admission().active_runs()
    collect_finished()
    side, name = data_controls()
    language = language_of_treebank(name)
    title = question(language)
    top = st.container(horizontal=True, vertical_alignment="center")
    top.subheader(title, anchor=False, width="stretch")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        models = [*models_picker("Models", models_key, default_models(language)), *imported_models()]
    models = list(map(as_adjusted, models))
    status = st.container(gap="xsmall")
    with st.container():
        watch(runs)
    if (options := study_controls(side, name, models)) is None:
        return None
    require_imported()
    with status:
        try:
            surveys = task.surveys(options, analyst())
            _show_coverage(list(surveys.values()), runs)
            if any(each.pending and not each.shared for each in surveys.values()):
                st.info("The charts appear as soon as every chosen model has scored a small random sample.")
                return None
            report = task.report(options, analyst(), surveys)
        except CpmiError as error:
            st.info(plain(public(error)), icon=":material/info:")
            return None
        _show_summary(report)
    with top:
        _export_menu(report)
    return report


def _show_coverage(surveys: Sequence[Survey], runs: Sequence[Job]) -> None:
    if not (survey := next((each for each in surveys if each.pending), None)):
        return
    counts = []
    for each in survey.coverage:
        seconds = service().stopwatch.seconds(list(each.pending.values()))
        more = f" ({duration(seconds)} more)" if each.pending else ""
        counts.append(f"{each.ledger.spec.title} {len(each.scored):,} of {len(survey.chosen):,}{more}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Sentences scored:** {plain(' · '.join(counts))}", width="stretch")
        offer_runs(analyst(), surveys, survey.study.treebank.title, runs)


def _show_summary(report: Report[task.Counted]) -> None:
    survey, comparison = report.basis
    selection = survey.selection
    is_sample = survey.pending or len(survey.chosen) == selection.sample or selection.every
    notes = (
        report.description,
        left_out_note(survey.left_out),
        survey.unknown_note,
        ORIGIN_NOTES.get(comparison.corpus.treebank.origin, ""),
    )
    badge = ":orange-badge[Sample] " if is_sample else ""
    st.caption(badge + plain(" ".join(filter(None, notes))))
    for warning in survey.warnings:
        st.warning(plain(warning), icon=":material/warning:")


def _export_menu(report: Report[task.Counted]) -> None:
    command, treebank = reproduction(report.options)[0], report.basis.survey.study.treebank
    with st.popover("Export", icon=":material/ios_share:"):
        st.markdown("This command gives the same numbers. Add `--out DIR` for every table and the matrices.")
        show_command(report.options)
        download("Report of all analyses (HTML)", lambda: report.html(command), "report.html", "text/html")
        if treebank.origin is Origin.PREDICTED:
            name = command_name(treebank)[0]
            download(
                f"{plain(name)}, for that command", lambda: to_conllu(treebank.sentences), name, "text/plain"
            )
