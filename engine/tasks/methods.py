"""Sentences for a paper's methods paragraph. They need no more than a run's record."""

from collections.abc import Sequence
from pathlib import PurePath

from engine.models.scores import SCORES
from engine.report.options import in_words
from engine.report.report import Record
from engine.report.tables import INTERVALS
from engine.schemes.rules import RULES
from engine.tasks import options_of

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


def program(record: Record, following: str = "Hoover et al. (2021)") -> str:
    return f"We used CPMI Explorer {record['versions']['cpmi-explorer']}, following {following}"


def treebank(record: Record) -> str:
    return (f"the {record['split']} split of " if record.get("split") else "") + record["treebank"]


def choices(record: Record) -> list[str]:
    """A sentence for each option that is not at its default, and for the sentences that were left out."""
    options, lines = record["options"], []
    for name, each in options_of(record["task"]).table().items():
        if name in options and not (each.is_argument or each.is_default(options[name])):
            said = f"The option {name} was {{}}." if each.said is None else each.said
            lines += [said.format(in_words(options[name]))] if said else []
    if left_out := [f"{number:,} ({why})" for why, number in record.get("left_out", {}).items()]:
        lines.append(f"We left out {_listed(left_out)}.")
    if "normalize" in options:
        how = (
            "had their quotation marks and other spellings normalised"
            if options["normalize"]
            else "were read as written"
        )
        lines.append(f"The words {how}.")
    scheme = record.get("scheme", ())
    if others := [name for name in scheme if name not in RULES]:
        lines.append(f"The trees were taken from {_listed(others)}.")
    if rules := [f"{name}, after {RULES[name].citation}" for name in scheme if name in RULES]:
        lines.append(f"The trees were rewritten by these rules: {'; '.join(rules)}.")
    return lines


def scores(record: Record, read: str = "") -> list[str]:
    """`read` says what the models read, if that is not each sentence of many."""
    options, models = record["options"], []
    for model in record["models"]:
        score = SCORES.get(model["score"])
        origin = "a local folder" if PurePath(model["source"]).is_absolute() else model["source"]
        source = origin and f"{origin}, revision {model['revision'][:10]}"
        weights = model["weights_hash"] and f"weights {model['weights_hash'][:10]}"
        facts = filter(None, (model["family"], source, weights, f"scored by {score.title}" if score else ""))
        models.append(f"{model['name']} ({', '.join(facts)})")
    lines = [f"The scores came from {_listed(models)}."]
    if transformers := [model["name"] for model in record["models"] if model["source"]]:
        really = record.get("precision") or dict.fromkeys(transformers, options["precision"])
        precisions = _listed(sorted({really[name] for name in transformers}))
        context = f"with neighbouring sentences up to {options.get('context')} words in all"
        read = read or f"each sentence {context if options.get('context') else 'on its own'}"
        lines.append(f"Transformers ran in {precisions} and read {read}.")
    return lines


def trees(record: Record, are_decoded: bool = True) -> list[str]:
    decoding = record["decoding"]
    signs = "in absolute values" if decoding["absolute"] else "with their signs"
    lines = [f"A pair's score was {_PAIRS[decoding['symmetrize']]}, {signs}."]
    if are_decoded:
        lines.append(f"We decoded {_DECODERS[decoding['decoder']]} over the words that are not punctuation.")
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


def frequency(record: Record) -> list[str]:
    """Earlier releases had neither the baseline nor UAS."""
    if "word_counts" not in record:
        return []
    return [
        "The frequency baseline gives each word a near and rare word as its head, with word counts from "
        f"{record['word_counts']}. The directed score (UAS) is over the same arcs as UUAS."
    ]


def intervals(record: Record, units: str) -> str:
    seed = record["options"]["seed"]
    if record["format"] == 1:
        resamples = f"{record['settings']['resamples']:,} bootstrap resamples of {units}"
        return f"Intervals are 95% percentile intervals from {resamples} (seed {seed})."
    return f"We give 95% {INTERVALS[units]}. Random draws used seed {seed}."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
