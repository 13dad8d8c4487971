"""The training, development and test sentences of a study."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import CpmiError
from engine.progress import Progress, silent
from engine.treebank.load import available_splits, load_treebank
from engine.treebank.sentence import Sentence, Treebank

HELD_OUT_ONE_IN = 10


@dataclass(frozen=True)
class Splits:
    """Only sentences that have a tree. `dev` is for derivation perplexity alone, and may be empty."""

    name: str
    train: tuple[Sentence, ...]
    dev: tuple[Sentence, ...]
    test: tuple[Sentence, ...]
    notes: tuple[str, ...] = ()


def load_splits(
    source: str | Path | Treebank, seed: int = 0, encoding: str | None = None, progress: Progress = silent
) -> Splits:
    """The treebank's own splits if it has both a training and a test file, and otherwise seeded ones."""
    if isinstance(source, Treebank):
        return split_by_seed(source, seed)
    parts = {
        split: load_treebank(source, split, encoding, progress)
        for split in available_splits(source) or ("test",)
    }
    if "train" in parts and "test" in parts:
        return splits_of(parts["train"], parts["test"], parts.get("dev"))
    sentences = tuple(sentence for part in parts.values() for sentence in part.sentences)
    whole = replace(next(iter(parts.values())), sentences=sentences)
    return split_by_seed(whole, seed, lacks="test" if "train" in parts else "training")


def splits_of(train: Treebank, test: Treebank, dev: Treebank | None = None) -> Splits:
    parts = (train.sentences, dev.sentences if dev else (), test.sentences)
    training, development, testing = map(_with_trees, parts)
    for kind, sentences in (("training", training), ("test", testing)):
        if not any(sentence.scored for sentence in sentences):
            raise CpmiError(f"The {kind} split of {train.name} has no word with a head, punctuation aside.")
    notes = _left_out(sum(map(len, parts)) - len(training + development + testing), train.name)
    if not development:
        notes += (f"{train.name} has no development split: derivation perplexity is measured on test.",)
    return Splits(train.name, training, development, testing, notes)


def split_by_seed(treebank: Treebank, seed: int, lacks: str = "training") -> Splits:
    """A tenth each for test and development, drawn from the sentences that are more than punctuation."""
    sentences = _with_trees(treebank.sentences)
    candidates = [index for index, sentence in enumerate(sentences) if sentence.scored]
    if len(candidates) < 2:
        raise CpmiError(
            f"A parser needs at least 2 sentences with heads, one to train on and one to test on; "
            f"{treebank.name} has {len(candidates)}."
        )
    draw = random.Random(seed)
    candidates.sort(key=lambda _: draw.random())  # unlike shuffle, random() is the same in every Python
    tenth = len(candidates) // HELD_OUT_ONE_IN
    tested = max(1, tenth)
    places = dict.fromkeys(candidates[:tested], "test") | dict.fromkeys(candidates[tested:][:tenth], "dev")
    train, dev, test = (
        tuple(sentence for index, sentence in enumerate(sentences) if places.get(index, "train") == place)
        for place in ("train", "dev", "test")
    )
    note = (
        f"{treebank.name} has no {lacks} split, so its sentences were split at random with seed {seed}: "
        f"{len(train):,} for training, {len(dev):,} for development and {len(test):,} for testing."
    )
    notes = (*_left_out(len(treebank) - len(sentences), treebank.name), note)
    return Splits(treebank.name, train, dev, test, notes)


def _with_trees(sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(sentence for sentence in sentences if sentence.has_tree)


def _left_out(count: int, name: str) -> tuple[str, ...]:
    return (f"Sentences without heads are left out of the study: {count:,} in {name}.",) if count else ()
