"""A paper's methods paragraph, written from the record of a run."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from engine import __version__
from engine.models.scores import SCORES
from engine.paths import ASSETS
from engine.schemes.rules import RULES
from engine.stats.shares import FEW
from engine.treebank.sentence import Origin

Record = Mapping[str, Any]
_DECODERS = {
    "eisner": "the projective maximum spanning tree (Eisner's algorithm)",
    "prim": "the maximum spanning tree (Prim's algorithm)",
}
_PAIRS = {
    "sum": "the sum of its two directions",
    "max": "the larger of its two directions",
    "upper": "the direction whose target is the earlier word",
    "lower": "the direction whose target is the later word",
}


def bibtex() -> str:
    """BibTeX entries for this program and the two papers that it implements."""
    return (ASSETS / "references.bib").read_text(encoding="utf-8").replace("VERSION", __version__)


def methods(record: Record) -> str:
    """It takes the records of all releases, so what later ones added is optional."""
    return " ".join([*_data(record), *_scores(record), *_trees(record), *_statistics(record)])


def _data(record: Record) -> list[str]:
    counts, selection = record["results"][0], record["selection"]
    split = f"the {record['split']} split of " if record.get("split") else ""
    trees = Origin(record["trees"]).rewritten if record.get("rewritten") else record["trees"]
    lines = [
        f"We used CPMI Explorer {record['versions']['cpmi-explorer']}, following Hoover et al. (2021), on "
        f"{_count(counts['sentences'], 'sentence')} of {split}{record['treebank']}, whose "
        f"{trees} trees have {_count(counts['gold_edges'], 'arc')} without punctuation."
    ]
    filters = {
        "ids": "those named by their ids",
        "min_words": "those of at least {} words",
        "max_words": "those of at most {} words",
        "limit": "the first {:,}",
        "sample": "a random sample of {:,}",
        "every": "one in {}",
    }
    if kept := [words.format(selection[key]) for key, words in filters.items() if selection.get(key)]:
        lines.append(f"Of its sentences we kept {', then '.join(kept)}.")
    if left_out := [f"{count:,} ({why})" for why, count in record["left_out"].items()]:
        lines.append(f"We left out {_listed(left_out)}.")
    if record.get("normalized"):
        lines.append("Quotation marks and other spellings were normalised.")
    if others := [name for name in record["scheme"] if name not in RULES]:
        lines.append(f"The trees were taken from {_listed(others)}.")
    if rules := [f"{name}, after {RULES[name].citation}" for name in record["scheme"] if name in RULES]:
        lines.append(f"The trees were rewritten by these rules: {'; '.join(rules)}.")
    if record.get("versus"):
        lines.append(f"We repeated the evaluation under {_listed(record['versus'])}.")
    return lines


def _scores(record: Record) -> list[str]:
    settings, models = record["settings"], []
    for model in record["models"]:
        score = SCORES.get(model["score"])
        origin = "a local folder" if PurePath(model["source"]).is_absolute() else model["source"]
        source = origin and f"{origin}, revision {model['revision'][:10]}"
        weights = model["weights_hash"] and f"weights {model['weights_hash'][:10]}"
        facts = filter(None, (model["family"], source, weights, f"scored by {score.title}" if score else ""))
        models.append(f"{model['name']} ({', '.join(facts)})")
    lines = [f"Pairs of words were scored by {_listed(models)}."]
    if transformers := [model["name"] for model in record["models"] if model["source"]]:
        really = record.get("precision") or dict.fromkeys(transformers, settings["precision"])
        precisions = _listed(sorted({really[name] for name in transformers}))
        context = f"with neighbouring sentences up to {settings['context']} words in all"
        lines.append(
            f"Transformers ran in {precisions} and read each sentence "
            f"{context if settings['context'] else 'on its own'}."
        )
    return lines


def _trees(record: Record) -> list[str]:
    decoding = record["decoding"]
    signs = "in absolute values" if decoding["absolute"] else "with their signs"
    lines = [
        f"A pair's score was {_PAIRS[decoding['symmetrize']]}, {signs}, and we decoded "
        f"{_DECODERS[decoding['decoder']]} over the words that are not punctuation."
    ]
    for model in record["models"]:
        own = model.get("decoding", decoding)
        changes = (
            [f"the score was {_PAIRS[own['symmetrize']]}"]
            if own["symmetrize"] != decoding["symmetrize"]
            else []
        )
        changes += (
            [f"we decoded {_DECODERS[own['decoder']]}"] if own["decoder"] != decoding["decoder"] else []
        )
        if changes:
            lines.append(f"For {model['name']}, {_listed(changes)}.")
    return lines


def _statistics(record: Record) -> list[str]:
    settings = record["settings"]
    lines = [
        "We report the unlabelled undirected attachment score (UUAS), pooled over arcs, beside baselines "
        "that link adjacent words, decode random scores, or draw a random tree with the same arc lengths.",
    ]
    if record["format"] == 1:
        lines.append(
            f"Intervals are 95% percentile intervals from {settings['resamples']:,} bootstrap resamples of "
            f"sentences (seed {settings['seed']})."
        )
    else:
        lines.append(
            "Separation compares linked pairs with other pairs of the same distance and the same two tags. "
            "Intervals are 95% t intervals from a jackknife over sentences, widened to Wilson's for a share "
            f"with fewer than {FEW} hits or misses. Random draws used seed {settings['seed']}."
        )
    if tests := record.get("permutation_tests"):
        corrected = f", with Holm's correction for {tests} comparisons" if tests > 1 else ""
        lines.append(
            f"Models were compared by exact two-sided paired permutation tests over sentences{corrected}."
        )
    if record.get("versus"):
        lines.append("For differences of differences, sentences with the same id were paired.")
    return lines


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
