"""What stimuli come to: the verdicts, a figure, the effects, and the contrasts behind them."""

import pandas as pd
import streamlit as st

from engine.report.report import Report
from engine.report.tables import cell, number, records
from engine.tasks.stimuli import tables, task, verdicts
from engine.tasks.stimuli.measures import LOG_PROBABILITY, Outcome
from ui.corpus.display import show_table
from ui.experiments.parts import show_chart, show_notes
from ui.state import kept, remembered
from ui.text import plain

REGIONS = "regions"
FAILURES_LISTED = 1000


def show_result(report: Report[Outcome]) -> None:
    stimuli = report.basis.stimuli
    st.markdown(f"**{plain(report.description)}**")
    if stimuli.is_one_suite:
        _show_accuracy(report)
        _show_conditions(report)
    else:
        _show_suites(report)
    _show_failure(report)
    show_notes(report.notes)


def _show_accuracy(report: Report[Outcome]) -> None:
    with st.container(horizontal=True, gap="medium"):
        for row in records(report.parts["accuracy"].table):
            shown = cell(row, "accuracy")
            which = (
                f"whose {row['first']} sentence is the more probable" if "first" in row else "as predicted"
            )
            hint = plain(f"The share of items {which}. Its 95% interval is {shown.interval}.")
            label = plain(f"Accuracy of {report.titles[row['model']]}")
            st.metric(label, shown.value, help=hint, width="content")


def _show_suites(report: Report[Outcome]) -> None:
    part = report.parts["accuracy"]
    if not part.table.empty:
        with st.container(horizontal=True, gap="medium"):
            for model, mean in verdicts.mean_accuracy(part.table).items():
                label = plain(f"Mean accuracy of {report.titles[str(model)]}")
                st.metric(label, number(mean), help="Each suite counts the same.", width="content")
        show_chart(report, part, "accuracy")
        with st.expander("Accuracy by suite"):
            show_table(part.readable, "gold")
    st.caption(f"{part.explanation} {task.ONE_SUITE}")


def _show_conditions(report: Report[Outcome]) -> None:
    outcome, stimuli = report.basis, report.basis.stimuli
    has_regions = len(stimuli.regions) > 1 and not report.parts[REGIONS].table.empty
    titles = {REGIONS: "Surprisal by region"} if has_regions else {}
    titles |= {measure: tables.measure_title(measure) for measure in outcome.measures}
    leads = has_regions and (len(stimuli.regions) > 2 or stimuli.factors or stimuli.has_predictions)
    measure = remembered("measure", REGIONS if leads else LOG_PROBABILITY, titles)
    if len(titles) > 1:
        st.selectbox(
            "Measure",
            list(titles),
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            width=300,
            **kept("measure"),
        )
    part = report.parts[REGIONS] if measure == REGIONS else task.conditions_part(outcome, measure)
    show_chart(report, part, REGIONS if measure == REGIONS else "conditions")

    effects = _of_measure(report, "effects", measure)
    if not effects.empty:  # the interactions first
        effects = effects.sort_values("term", key=lambda terms: -terms.str.count(":"), kind="stable")
        tests = ["f"] if effects["df"].gt(1).any() else []
        hidden = {"comparison", "items", "f", "df", "df_error"} - {*tests}
        hidden |= {"model"} if len(outcome.models) == 1 else set()
        show_table(effects.drop(columns=list(hidden)), "gold")
        terms = effects.drop_duplicates("term")
        st.caption(plain(f"{'; '.join(terms['term'] + ' is ' + terms['comparison'])}. {task.EFFECTS_AID}"))
    if not (contrasts := _of_measure(report, "contrasts", measure)).empty:
        is_behind = measure == REGIONS or not effects.empty
        behind = st.expander("Pairwise contrasts", key="_contrasts", on_change="rerun") if is_behind else None
        if behind is None or behind.open:
            with behind or st.container():
                show_table(contrasts, "gold")
                st.caption(task.CONTRASTS_AID)
    st.caption(
        "Whiskers and brackets are 95% intervals over items. A masked model sees both sides of a region, and "
        "its log-probability is a pseudo one, so compare within a model."
    )


def _of_measure(report: Report[Outcome], name: str, measure: str) -> pd.DataFrame:
    table = report.parts[name].readable.drop(columns="p_value")
    if measure != REGIONS:
        return table[table["measure"] == measure].drop(columns="measure")
    table = table[table["measure"] != LOG_PROBABILITY]
    return table.assign(measure=table["measure"].map(tables.measure_title))


def _show_failure(report: Report[Outcome]) -> None:
    outcome, table = report.basis, report.parts["verdicts"].table
    failures = records(table[~table["correct"]].head(FAILURES_LISTED))
    if not failures:
        return
    titles = ["Choose one"]
    titles += (f"{row['suite']}, item {row['item']}, under {report.titles[row['model']]}" for row in failures)
    chosen = remembered("failed", 0, range(len(titles)))
    label = f"Failed items ({(~table['correct']).sum():,})"
    st.selectbox(label, range(len(titles)), format_func=titles.__getitem__, **kept("failed"))
    if chosen:
        row = failures[chosen - 1]
        show_table(verdicts.item_regions(outcome, row["model"], row["suite"], row["item"]), "gold")
        for suite in (suite for suite in outcome.stimuli.suites if suite.name == row["suite"]):
            for prediction in suite.predictions:
                st.code(prediction.text, None, wrap_lines=True)
