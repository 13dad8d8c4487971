"""From the options of `cpmi tune` to its report."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from engine.corpus.comparison import Comparison
from engine.corpus.study import Analyst, Survey
from engine.corpus.waits import announce_wait
from engine.models.families.recipe import recipe_of, without_models
from engine.models.recipe_file import recipe_json
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.report.part import Part
from engine.report.report import Record, Report
from engine.report.tables import records, titled, to_text
from engine.tasks import methods as said
from engine.tasks.evaluate import summary
from engine.tasks.evaluate.analyses.common.captions import counted_on
from engine.tasks.options import OnTreebank
from engine.tasks.studies import settled, study_of
from engine.tasks.tune import tables
from engine.tasks.tune.fitting import drafted, tuned
from engine.tasks.tune.options import Options


class Tuned(NamedTuple):
    spec: ModelSpec
    comparison: Comparison  # on the sentences that did not tune it


def run(options: Options, analyst: Analyst, progress: Progress = silent) -> Report[Tuned]:
    study = study_of(OnTreebank.taken_from(options), analyst, progress)
    draft = drafted(study.models, options.ingredients)
    if not options.cached:
        announce_wait(analyst.service, analyst.survey(study))
    survey = analyst.survey(study) if options.cached else analyst.complete(study, progress)
    spec = tuned(analyst, survey, draft, progress)
    rest = analyst.survey(replace(study, models=(spec, *study.models), selection=survey.selection))
    comparison = beside_rivals(analyst, rest, spec)
    parts = {
        "gain": Part("What the models add", partial(tables.gain, comparison)),
        "weights": Part("Weights", partial(tables.weights, recipe_of(spec))),
        "scores": tables.SCORES.part(comparison),
    }
    return Report(
        settled(options, study, survey.selection),
        Tuned(spec, comparison),
        f"Held out from tuning, in {summary.describe(rest, comparison, says_decoding=False)}",
        parts,
        partial(_facts, rest, comparison, parts),
        partial(_text, comparison, parts),
        methods,
        survey.notes,
        [each.for_record() for each in study.models],
        counted_on(comparison),
        comparison.corpus.noun,
        comparison.titles,
        attachments={Options.product: lambda: recipe_json(spec).encode()},
    )


def beside_rivals(analyst: Analyst, survey: Survey, spec: ModelSpec) -> Comparison:
    """On the survey's sentences: this recipe of it, the same without models if it has that, and the rest."""
    rival = [without_models(spec)] if recipe_of(spec).without_models else []
    models = tuple(dict.fromkeys((spec, *rival, *survey.study.models)))
    return analyst.compare(analyst.survey(replace(survey.study, models=models, selection=survey.selection)))


def _facts(survey: Survey, comparison: Comparison, parts: dict[str, Part]) -> dict[str, Any]:
    [row] = records(parts["gain"].table)
    rival = {score: row.pop(f"{score}_without_models") for score in ("uuas", "uas")}
    more = {
        "without_models": rival,
        "tuning_sentences": len(recipe_of(survey.study.models[0]).seen),
        "weights": records(parts["weights"].table.drop(columns="meaning")),
        "scores": records(parts["scores"].table),
    }
    return row | more | summary.counted(survey, comparison)


def _text(comparison: Comparison, parts: dict[str, Part]) -> str:
    scores = titled(parts["scores"].table.filter(regex="^(model|uu?as)"), comparison.titles)
    blocks = (
        tables.verdict(comparison),
        to_text(scores),
        to_text(parts["weights"].table.drop(columns="meaning")),
    )
    return "\n\n".join((*blocks, "In brackets: 95% jackknife intervals over the held-out sentences."))


def methods(record: Record) -> str:
    names = ", ".join(dict.fromkeys(each["ingredient"] for each in record["weights"]))
    return " ".join(
        [
            f"{said.program(record)}, on {said.treebank(record)}, which has {record['trees']} trees.",
            *said.choices({**record, "left_out": {}}),
            *said.scores(record),
            f"We scored each head for each dependent by a weighted sum ({names}), with word counts from "
            f"{record['word_counts']}, and decoded the best projective tree. Its {len(record['weights'])} "
            f"weights were tuned on the trees of {said.count(record['tuning_sentences'], 'sentence')}, and "
            "tuned again without the models. We report undirected (UUAS) and directed (UAS) attachment "
            f"scores on the other {record['sentences']:,}, over arcs without punctuation.",
            said.intervals(record, "sentences"),
        ]
    )
