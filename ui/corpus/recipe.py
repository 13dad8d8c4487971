"""The Recipe tab of the Models page: sliders, what they give, and tuning."""

from collections.abc import Iterator

import streamlit as st

from engine.corpus.comparison import Comparison
from engine.glossary import GLOSSARY
from engine.jobs.job import Job, Lane, Priority
from engine.models.catalogue import ENGLISH_RECIPE
from engine.models.recipe_file import recipe_json
from engine.progress import Progress
from engine.report.report import Report
from engine.tasks.evaluate.analyses.common.focus import focus_on
from engine.tasks.evaluate.task import Counted
from engine.tasks.tune import tables, task
from engine.tasks.tune.options import Options
from ui.corpus.display import show_part
from ui.corpus.downloads import download
from ui.corpus.page import analyst
from ui.corpus.sentences import sentence_card
from ui.corpus.sliders import has_sliders, reset_button, show_sliders
from ui.follow import follow
from ui.runtime import admission, library, policy, submit
from ui.server.library import Upload
from ui.server.uploads import RECIPE
from ui.state import change, kept, remembered, setting
from ui.text import plain


def recipe_tab(report: Report[Counted], models_key: str) -> None:
    """Of several recipes, it shows the last."""
    survey = report.basis.survey
    spec = next(filter(has_sliders, reversed(survey.study.models)), None)
    if spec:
        show_sliders(spec)
    else:
        st.markdown(GLOSSARY["Recipe"])
    with st.container(horizontal=True, vertical_alignment="center"):
        verdict = st.container(key="verdict")
        if spec:
            reset_button(spec)
            download("JSON", lambda: recipe_json(spec), Options.product, "application/json")
        elif policy().offers(ENGLISH_RECIPE):
            models = {models_key: [*setting(models_key), ENGLISH_RECIPE]}
            st.button("Add the English recipe", icon=":material/add:", on_click=change, kwargs=models)
        job = _offer_tuning(report)
    if job:
        follow([job])
    if spec:
        comparison = task.beside_rivals(analyst(), survey, spec)
        verdict.markdown(plain(tables.verdict(comparison)), help=f"{GLOSSARY['UUAS']}\n\n{GLOSSARY['UAS']}")
        _show_result(report, comparison)


def _show_result(report: Report[Counted], comparison: Comparison) -> None:
    tree, figure = st.columns([3, 2])
    with tree:
        focus = focus_on(comparison, comparison.chosen[0])
        number = remembered("recipe_sentence", 1, range(1, len(comparison) + 1))
        sentence_card(focus, number - 1, f"**{plain(comparison.ids[number - 1])}**", "_recipe")
        st.pagination(len(comparison), **kept("recipe_sentence"))
    with figure:
        show_part(report.own(tables.SCORES.part(comparison), "recipe_scores"))


def _offer_tuning(report: Report[Counted]) -> Job | None:
    """With the page's models, or those of its recipes, on the sentences that they have all scored."""
    specs = report.basis.survey.study.models
    models = tuple(dict.fromkeys(each for spec in specs if not spec.is_baseline for each in spec.models))
    if not (models and policy().may_run_corpora):
        return None
    options = Options.taken_from(report.options).changed(models=models, cached=True)
    kept_in, shared_analyst = library(), analyst()

    def tune(progress: Progress) -> Iterator[Upload]:
        """The job stores the recipe, so that a reload on the way loses nothing."""
        spec = task.run(options, shared_analyst, progress).basis.spec
        yield kept_in.add(RECIPE, Options.product, recipe_json(spec).encode())

    job = admission().find_run(options, Lane.TRAINING)
    hint = "Tune a new recipe with these models on half of the sentences, and judge it on the rest."
    if st.button("Tune here", "_tune", hint, icon=":material/tune:", disabled=bool(job and job.active)):
        st.session_state["_tuning"] = submit(
            Job(options, tune, Priority.CORPUS, "Recipe", lane=Lane.TRAINING)
        )
        st.rerun()
    if job and job.active:
        st.session_state["_tuning"] = job
    return job if job and job.active else None
