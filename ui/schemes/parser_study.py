"""Which scheme a parser learns better: the shipped study, and the same on a treebank of one's own."""

from collections.abc import Iterator

import streamlit as st

from engine.jobs.job import Job, Lane, Priority
from engine.progress import Progress
from engine.report.part import Part
from engine.report.report import Report
from engine.schemes.rules import RULES
from engine.tasks.parser_study import charts, paper, tables, task
from engine.tasks.parser_study.options import Options
from engine.tasks.parser_study.results import ParserStudy
from engine.tasks.parser_study.shipped import published, shipped_studies
from engine.treebank.sentence import Treebank
from ui.corpus.display import show_part
from ui.follow import follow
from ui.options import linked, more_options
from ui.runtime import admission, policy, submit
from ui.text import plain, show_error
from ui.treebanks import listings


def shipped_tab() -> None:
    studies = shipped_studies()
    ours, theirs = paper.summary(studies).to_dict("records")
    st.markdown(
        "A parser was trained on UD and on each rule's trees, three times each, and scored against its own "
        f"kind of tree (UAS: the share of words with the right head). **UD scored higher in "
        f"{ours['ud_wins']} of our {ours['configurations']} comparisons ({ours['ud_win_rate']:.0%})** "
        f"on {ours['languages']} treebanks; "
        f"the paper has {theirs['ud_win_rate']:.0%} on {theirs['languages']} languages. "
        f"After Holm's correction, UD is easier in {ours['ud_easier']:.0f} of ours, "
        f"and the rule's trees in {ours['transformed_easier']:.0f}."
    )
    show_part(charts.difference_part(studies))
    left, right = st.columns(2, gap="large")
    with left:
        show_part(charts.win_rate_part(studies))
    with right:
        show_part(charts.coherence_part(studies))
    source = charts.shipped_source(studies)
    largest = tables.extremes(studies).drop(columns=[*task.UNSHOWN, "changed_heads"])
    show_part(Part.of("parser_extremes", "Our largest differences", largest, source, task.AID))
    extremes = paper.published_extremes(studies).drop(columns="treebank")
    title = "The paper's largest, with ours where we have the same corpus"
    show_part(Part.of("published_extremes", title, extremes, source))
    st.caption(
        f"Published figures: {plain(published()['source'])}. Ours: Universal Dependencies 1.3, gold tags."
    )


def own_tab(treebank: Treebank) -> None:
    st.markdown(
        f"Train the parser on **{plain(treebank.name)}** as it is and under each rule, three times each. "
        "That takes seconds for a few thousand words, and minutes for a large treebank."
    )
    if not policy().may_run_corpora:
        st.info("This classroom trains no parsers. Run CPMI Explorer on your own machine for that.")
        return
    source = treebank.name if treebank.name in listings() else treebank  # a name brings its training split
    given = {"treebank": source, "rules": tuple(RULES), "encoding": None}
    options = linked(Options, **given)
    more_options(Options, given)
    job = admission().find_run(options, Lane.TRAINING)
    if job and job.active:
        follow([job])
    elif job and job.result:
        _show_study(job.result)
    else:
        if job and job.error:
            show_error(job.error)
        st.button("Resume" if job else "Run the study", type="primary", on_click=_start, args=(options,))


def _start(options: Options) -> None:
    def train(progress: Progress) -> Iterator[Report[ParserStudy]]:
        yield task.run(options, progress=progress)

    submit(Job(options, train, Priority.CORPUS, "Parser study", lane=Lane.TRAINING))


def _show_study(report: Report[ParserStudy]) -> None:
    for note in report.notes:
        st.caption(plain(note))
    if report.basis.ud is None:
        st.info("No rule changes this treebank, so there is nothing to compare.")
        return
    for name, part in report.parts.items():
        table = part.table.drop(columns=["treebank", *task.UNSHOWN], errors="ignore")
        show_part(Part.of(f"own_{name}", part.title, table, part.source, part.aid))
