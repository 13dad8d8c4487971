"""From the options of `cpmi stimuli` to its report."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path

import pandas as pd

from engine.corpus.comparison import titles_of
from engine.corpus.study import Analyst
from engine.errors import CpmiError
from engine.models.families.causal import CAUSAL
from engine.progress import Progress, silent
from engine.report.charts import Chart
from engine.report.compact import columns
from engine.report.options import shown
from engine.report.part import Part
from engine.report.report import Record, Report
from engine.report.tables import number, records, titled, to_text
from engine.scoring.request import PIECES, WORDS, Settings
from engine.tasks import methods as said
from engine.tasks.given_models import chosen_specs
from engine.tasks.stimuli import tables, verdicts
from engine.tasks.stimuli.chart import accuracy_chart, conditions_chart, regions_chart
from engine.tasks.stimuli.design import Form, load_stimuli, stimuli_from_table
from engine.tasks.stimuli.factors import evident_factors
from engine.tasks.stimuli.materials import Stimuli
from engine.tasks.stimuli.measures import LOG_PROBABILITY, Outcome, look, measure, words
from engine.tasks.stimuli.options import Options

ROWS_PRINTED = 40
CONTRASTS_AID = (
    "A difference is the first condition minus the second, item by item. It is real if p (Holm), which "
    "allows for all contrasts, is below 0.05."
)
EFFECTS_AID = (
    "A main effect is the first level minus the second, and an interaction is the difference of such "
    "differences. It is real if p (Holm), which allows for all effects, is below 0.05. A region that is "
    "empty in some condition has only contrasts."
)
ONE_SUITE = "Conditions are compared in one suite at a time."
_SURPRISALS = {
    WORDS: "A left-to-right transformer's surprisal of a word included the probability of the word's ending "
    "(Pimentel and Meister 2024).",
    PIECES: "A word's surprisal was the plain sum over its pieces.",
}


def run(options: Options, analyst: Analyst, progress: Progress = silent) -> Report[Outcome]:
    stimuli = _stimuli(options)
    models = chosen_specs(options.models, stimuli.languages)
    outcome = measure(analyst.service, stimuli, models, _settings(options), progress, options.surprisal)
    return report(options, outcome)


def outcome_so_far(options: Options, analyst: Analyst) -> Outcome:
    """No model runs."""
    stimuli = _stimuli(options)
    models = chosen_specs(options.models, stimuli.languages)
    return look(analyst.service, stimuli, models, _settings(options), options.surprisal)


def report(options: Options, outcome: Outcome) -> Report[Outcome]:
    stimuli, models, parts = outcome.stimuli, [spec.for_record() for spec in outcome.models], _parts(outcome)
    about = {"stimuli": stimuli.name, "sentences": len(stimuli.table), "models": models}
    about["settings"] = {"language": stimuli.language, "normalize": stimuli.normalized}
    about["predictions"] = {
        suite.name: [each.text for each in suite.predictions] for suite in stimuli.suites if suite.predictions
    }
    return Report(
        options.changed(
            source=options.source if isinstance(options.source, str) else stimuli,
            models=outcome.models,
            language=stimuli.language if len(stimuli.languages) == 1 else None,
            surprisal=PIECES if stimuli.as_published else options.surprisal,
        ),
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


def _parts(outcome: Outcome) -> dict[str, Part]:
    def lack(reason: str) -> str:
        return reason if outcome.stimuli.is_one_suite else ONE_SUITE

    by_region = columns("mean", rows="{model}: {region}, {condition}", title="Surprisal")
    return {
        "regions": Part(
            "Surprisal by region",
            partial(tables.regions, outcome),
            "Each condition's mean over items, in nats.",
            lambda table: Chart(regions_chart(outcome, table)),
            lambda table: by_region(titled(table, titles_of(outcome.models)), "", []),
            lack=lack("The sentences have no regions."),
        ),
        "effects": Part(
            "Main effects and interactions",
            partial(tables.effects, outcome),
            EFFECTS_AID,
            lack=lack("No factors are named, or no item has all their combinations."),
        ),
        "accuracy": Part(
            "Accuracy",
            partial(verdicts.accuracy, outcome),
            "The share of items in which all predictions hold or, without any, whose good sentence is the "
            "more probable.",
            lambda table: None if outcome.stimuli.is_one_suite else Chart(accuracy_chart(outcome, table)),
            lack="There is no prediction, and no two conditions are called good and bad, or the like.",
        ),
        "conditions": conditions_part(outcome),
        "contrasts": Part(
            "Contrasts",
            partial(tables.contrasts, outcome),
            CONTRASTS_AID,
            lack=lack("No item has two conditions."),
        ),
        "verdicts": Part(
            "Verdicts", partial(verdicts.verdicts, outcome), "Each item, right or wrong.", is_long=True
        ),
        "rows": Part("The sentences", lambda: outcome.rows, "Each sentence under each model.", is_long=True),
        "words": Part("The words", partial(words, outcome), "Each word under each model.", is_long=True),
    }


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
        lack="No sentence has numbers." if outcome.stimuli.is_one_suite else ONE_SUITE,
    )


def methods(record: Record) -> str:
    sentences = said.count(record["sentences"], "sentence") if "sentences" in record else "the sentences"
    is_causal = any(model["family"].startswith(CAUSAL.title) for model in record["models"])
    predictions = list(record.get("predictions", {}).values())
    which = " and ".join(predictions[0]) if len(predictions) == 1 else "the recorded predictions of its suite"
    lines = [
        f"{said.program(record)}, to score {sentences} of {record['stimuli']}.",
        *said.choices(record),
        *said.scores(record),
        "A masked model's log-probability is the sum over the words, each hidden in turn.",
        _SURPRISALS[record["options"].get("surprisal", PIECES)] if is_causal else "",
        f"An item was right if {which} held." if predictions else "",
        "Conditions were contrasted item by item"
        + ", by t tests with Holm's correction" * (record["format"] > 1)
        + ".",
        said.intervals(record, "items"),
    ]
    return " ".join(filter(None, lines))


def _settings(options: Options) -> Settings:
    return Settings(precision=options.precision, seed=options.seed)


def _stimuli(options: Options) -> Stimuli:
    source, form = options.source, Form(**{each.name: getattr(options, each.name) for each in fields(Form)})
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
    """Where there are effects or predictions, they lead, and the pairwise contrasts are left to the files."""
    stimuli, titles = outcome.stimuli, titles_of(outcome.models)
    rows, contrasts = titled(outcome.rows, titles), parts["contrasts"].table
    is_led = stimuli.has_predictions or not parts["effects"].table.empty
    names = ("effects", "accuracy", "conditions") if is_led else ("conditions", "contrasts", "accuracy")
    blocks = [to_text(titled(parts[name].table, titles)) for name in names]
    if is_led or len(rows) > ROWS_PRINTED:
        more = f" and {said.count(len(contrasts), 'pairwise contrast')}" if is_led and len(contrasts) else ""
        blocks.append(f"--out DIR and --json give all {len(rows):,} rows{more}.")
    else:
        shown_rows = rows[["model", "item", "condition", *outcome.measures, "sentence"]]
        blocks.insert(0, to_text(shown_rows.dropna(axis=1, how="all")))
    if not stimuli.is_one_suite:
        means = verdicts.mean_accuracy(parts["accuracy"].table).items()
        blocks += (f"Mean over the suites for {titles[str(name)]}: {number(mean)}" for name, mean in means)
    elif not stimuli.factors and (factors := evident_factors(stimuli.table)):
        blocks.append(f"For main effects and interactions, add --factors {','.join(factors)}.")
    blocks.append("Scores are in nats. In brackets: 95% intervals over items.")
    blocks += (
        parts[name].aid for name in ("effects", "contrasts") if name in names and len(parts[name].table)
    )
    return "\n\n".join(filter(None, blocks))
