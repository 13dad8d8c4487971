"""From the options of `cpmi stimuli` to its report."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from engine.corpus.comparison import titles_of
from engine.corpus.study import Analyst
from engine.errors import CpmiError
from engine.progress import Progress, silent
from engine.report.charts import Chart
from engine.report.options import shown
from engine.report.part import Part
from engine.report.report import Record, Report
from engine.report.tables import records, titled, to_text
from engine.scoring.request import Settings
from engine.tasks import methods as said
from engine.tasks.given_models import chosen_specs
from engine.tasks.stimuli import tables
from engine.tasks.stimuli.chart import conditions_chart
from engine.tasks.stimuli.design import Form, Stimuli, load_stimuli, stimuli_from_table
from engine.tasks.stimuli.measures import LOG_PROBABILITY, Outcome, look, measure
from engine.tasks.stimuli.options import Options

ROWS_PRINTED = 40
CONTRASTS_AID = (
    "A difference is the first condition minus the second, item by item. It is real if p (Holm), which "
    "allows for all contrasts, is below 0.05."
)


def run(options: Options, analyst: Analyst, progress: Progress = silent) -> Report[Outcome]:
    asked = outcome_so_far(options, analyst)
    return report(
        options, measure(analyst.service, asked.stimuli, asked.models, _settings(options), progress)
    )


def outcome_so_far(options: Options, analyst: Analyst) -> Outcome:
    """No model runs."""
    stimuli = _stimuli(options)
    return look(
        analyst.service, stimuli, chosen_specs(options.models, [stimuli.language]), _settings(options)
    )


def report(options: Options, outcome: Outcome) -> Report[Outcome]:
    stimuli, models = outcome.stimuli, [spec.for_record() for spec in outcome.models]
    parts = {
        "rows": Part("The sentences", lambda: outcome.rows, "Each sentence under each model.", is_long=True),
        "conditions": conditions_part(outcome),
        "contrasts": Part(
            "Contrasts", partial(tables.contrasts, outcome), CONTRASTS_AID, lack="No item has two conditions."
        ),
        "accuracy": Part(
            "Accuracy",
            partial(tables.accuracy, outcome),
            "The share of items whose good sentence is the more probable.",
            lack="No two conditions are called good and bad, or the like.",
        ),
    }
    about = {"stimuli": stimuli.name, "sentences": len(stimuli.table), "models": models}
    about["settings"] = {"language": stimuli.language, "normalize": stimuli.normalized}
    source = options.source if isinstance(options.source, str) else stimuli
    return Report(
        options.changed(source=source, models=outcome.models, language=stimuli.language),
        outcome,
        tables.describe(outcome),
        parts,
        lambda: about | {name: records(part.table) for name, part in parts.items()},
        partial(_text, outcome, parts),
        methods,
        tables.notes(outcome),
        models,
        titles=titles_of(outcome.models),
    )


def conditions_part(outcome: Outcome, shown_measure: str = LOG_PROBABILITY) -> Part:
    """Its table has every measure, and its figure one."""
    if not isinstance(shown_measure, str) or shown_measure not in outcome.measures:
        raise CpmiError(f"measure must be one of {', '.join(outcome.measures)}, not {shown(shown_measure)}.")
    return Part(
        "The mean of each condition, by model",
        partial(tables.conditions, outcome),
        "Each condition's mean over items, in nats.",
        lambda table: Chart(conditions_chart(outcome, shown_measure)),
        lambda table: tables.compact(outcome, shown_measure),
    )


def methods(record: Record) -> str:
    sentences = said.count(record["sentences"], "sentence") if "sentences" in record else "the sentences"
    lines = [
        f"{said.program(record)}, to score {sentences} of {record['stimuli']}.",
        *said.choices(record),
        *said.scores(record),
        "A masked model's log-probability is the sum over the words, each hidden in turn.",
        "Conditions were contrasted item by item"
        + ", by t tests with Holm's correction" * (record["format"] > 1)
        + ".",
        said.intervals(record, "items"),
    ]
    return " ".join(lines)


def _settings(options: Options) -> Settings:
    return Settings(precision=options.precision, seed=options.seed)


def _stimuli(options: Options) -> Stimuli:
    source, form = (
        options.source,
        Form(options.language, options.encoding, options.conditions, options.normalize),
    )
    if isinstance(source, Stimuli):
        return source
    if isinstance(source, str):
        return load_stimuli(Path(source).expanduser(), form)
    if isinstance(source, Sequence | pd.Series) and all(isinstance(each, str) for each in source):
        source = pd.DataFrame({"sentence": list(source)})
    if not isinstance(source, pd.DataFrame):
        raise CpmiError(f"source must be a path, a DataFrame or a list of sentences, not {shown(source)}.")
    return stimuli_from_table(source, "source", form)


def _text(outcome: Outcome, parts: Mapping[str, Part]) -> str:
    rows, *others = (titled(part.table, titles_of(outcome.models)) for part in parts.values())
    first = to_text(
        rows[["model", "item", "condition", *outcome.measures, "sentence"]].dropna(axis=1, how="all")
    )
    blocks = [first if len(rows) <= ROWS_PRINTED else f"--out DIR and --json give all {len(rows):,} rows."]
    blocks += map(to_text, others)
    blocks.append("Scores are in nats. In brackets: 95% intervals over items.")
    return "\n\n".join(filter(None, [*blocks, "" if parts["contrasts"].table.empty else CONTRASTS_AID]))
