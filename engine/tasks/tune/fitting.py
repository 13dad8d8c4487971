"""Choosing a recipe's ingredients, and the sentences that tune their weights."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from engine.corpus.study import NOT_SCORED, Analyst, Survey, left_out_note
from engine.errors import CpmiError
from engine.models.catalogue import FREQUENCY
from engine.models.families.recipe import recipe_of, recipe_spec
from engine.models.spec import ModelSpec, Recipe, Term
from engine.models.trained.parser_facts import fingerprints
from engine.progress import Progress
from engine.scoring.request import treebank_requests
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


def drafted(models: Sequence[ModelSpec], names: Sequence[str]) -> ModelSpec:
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
    cues_first = sorted(terms[:MOST_WEIGHTS], key=lambda term: term.model is not None)
    return recipe_spec("recipe", "Recipe (tuned)", Recipe(tuple(cues_first)))


def tuned(analyst: Analyst, survey: Survey, draft: ModelSpec, progress: Progress) -> ModelSpec:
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
    recipe = Recipe(tuple(terms), study.treebank.name, seen)
    return recipe_spec(draft.name, draft.title, recipe, treebank_language(study.treebank))
