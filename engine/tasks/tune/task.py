"""From the options of `cpmi tune` to its report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from engine.corpus.comparison import Comparison
from engine.corpus.study import NOT_SCORED, Analyst, Survey, left_out_note
from engine.corpus.waits import announce_wait
from engine.errors import CpmiError
from engine.models.catalogue import FREQUENCY
from engine.models.families.recipe import recipe_json, recipe_of, recipe_spec, without_models
from engine.models.spec import ModelSpec, Recipe, Term
from engine.models.trained.parser_facts import fingerprints
from engine.progress import Progress, silent
from engine.report.part import Part
from engine.report.report import Record, Report
from engine.report.tables import records, titled, to_text
from engine.scoring.request import treebank_requests
from engine.tasks import methods as said
from engine.tasks.evaluate import summary
from engine.tasks.evaluate.analyses.common.captions import counted_on
from engine.tasks.options import OnTreebank
from engine.tasks.studies import settled, study_of
from engine.tasks.tune import tables
from engine.tasks.tune.options import Options
from engine.tasks.tune.search import ROUNDS, Practice, best_weights
from engine.treebank.detect import treebank_language
from engine.trees.ingredients import INGREDIENTS

MOST_WEIGHTS, MOST_MODELS = 10, 6
FEWEST_SENTENCES, MOST_TUNING_SENTENCES = 10, 500
# The most useful first, as found on the tuning half of English PUD. Each model's `tie` comes before them.
USUAL = (
    *("distance", "rarity", "common_side", "run_end_side", "neighbours", "run", "run_end", "punctuation"),
    "leaning",
)
NAME = "recipe"


class Tuned(NamedTuple):
    spec: ModelSpec
    comparison: Comparison  # on the sentences that did not tune it


def run(options: Options, analyst: Analyst, progress: Progress = silent) -> Report[Tuned]:
    study = study_of(OnTreebank.taken_from(options), analyst, progress)
    draft = recipe_spec(NAME, "Recipe (tuned)", _draft(study.models, options.ingredients))
    if not options.cached:
        announce_wait(analyst.service, analyst.survey(study))
    survey = analyst.survey(study) if options.cached else analyst.complete(study, progress)
    spec = _tuned(analyst, survey, draft, progress)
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


def _draft(models: Sequence[ModelSpec], names: Sequence[str]) -> Recipe:
    """Its weights are those of the frequency baseline, where the search starts."""
    if len(models) > MOST_MODELS:
        raise CpmiError(f"A recipe is tuned with at most {MOST_MODELS} models, not {len(models)}.")
    start = {term.ingredient: term.weight for term in FREQUENCY.terms}
    terms = [
        Term(name, start.get(name, 0), model)
        for name in dict.fromkeys(names or ("tie", *USUAL))
        for model in (models if name in INGREDIENTS and INGREDIENTS[name].reads_model else [None])
    ]
    if names and len(terms) > MOST_WEIGHTS:
        raise CpmiError(
            f"That makes {len(terms)} weights, and a recipe is tuned with at most {MOST_WEIGHTS}."
        )
    if len({term.model is None for term in terms}) < 2 and set(names) <= set(INGREDIENTS):
        raise CpmiError("Name a cue, such as distance, and an ingredient that reads a model, such as tie.")
    return Recipe(tuple(sorted(terms[:MOST_WEIGHTS], key=lambda term: term.model is not None)))


def _tuned(analyst: Analyst, survey: Survey, draft: ModelSpec, progress: Progress) -> ModelSpec:
    """On every other sentence, or on evenly spaced ones of a large treebank."""
    study, counted, recipe = survey.study, survey.shared, recipe_of(draft)
    if len(counted) < FEWEST_SENTENCES:
        cause = " Score more of them first." if NOT_SCORED in survey.left_out else ""
        raise CpmiError(
            f"Tuning needs {FEWEST_SENTENCES} sentences or more, and has {len(counted)}. "
            f"{left_out_note(survey.left_out)}{cause}".strip()
        )
    chosen = counted[:: max(2, -(-len(counted) // MOST_TUNING_SENTENCES))]
    scored = analyst.service.lookup(treebank_requests(draft, survey.corpus.source, chosen, study.settings))
    practice = Practice(scored, [survey.corpus.treebank.sentences[index] for index in chosen])
    rounds, is_cue = count(1), np.array([term.model is None for term in recipe.terms])

    def search(start: np.ndarray, free: np.ndarray) -> np.ndarray:
        found = best_weights(
            practice, start, free, study.settings.seed, lambda: progress("Tuning", next(rounds), 2 * ROUNDS)
        )
        largest = np.abs(found[is_cue]).max() or 1
        return np.array([float(f"{weight / largest:.3g}") for weight in found])

    alone = search(np.array(recipe.weights, float), is_cue)
    together = search(alone, np.ones_like(is_cue))
    terms = (
        Term(term.ingredient, weight, term.model, None if term.model else own)
        for term, weight, own in zip(recipe.terms, together.tolist(), alone.tolist(), strict=True)
    )
    seen = frozenset(fingerprints([each.sentence for each in scored]))
    tuned = Recipe(tuple(terms), study.treebank.name, seen)
    return recipe_spec(draft.name, draft.title, tuned, treebank_language(study.treebank))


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
