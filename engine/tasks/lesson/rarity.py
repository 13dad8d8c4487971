"""The step in which a rule that knows only how common words are beats the model."""

from dataclasses import replace
from functools import cache

import pandas as pd

from engine.models.catalogue import CATALOGUE
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.tasks.lesson import figures, worked
from engine.tasks.lesson.scene import Ask, Figure, Scene, written_slide
from engine.tasks.lesson.text import rounded, told
from engine.tasks.sentence.trees import diagram_of
from engine.treebank.frequency import WORDFREQ, probabilities
from engine.treebank.sentence import Sentence
from engine.trees.baselines import adjacent
from engine.trees.metrics import agreement

SENTENCE = "demo-083"
RULE = "frequency"
RIVALS = (RULE, worked.LESSON_MODEL, "adjacent")
COMMON_ONCE_IN, COUNTED_IN = 1000, 100_000  # words


def rare(ask: Ask) -> Scene:
    return _many_sentences() if written_slide(ask, "rare") else _one_sentence()


@cache
def by_rule(sentence: Sentence) -> Scores:
    return Scores(Request(CATALOGUE[RULE], sentence, language="en"))


@cache
def demo_arcs() -> pd.DataFrame:
    """A row for each reference arc: whether its ends are common words, and which trees have it."""
    rows = []
    for scores in worked.demo_scores().values():
        sentence = scores.sentence
        common = probabilities(sentence.words, "en") * COMMON_ONCE_IN >= 1
        trees = dict(
            zip(RIVALS, (by_rule(sentence).edges(), scores.edges(), adjacent(sentence)), strict=True)
        )
        for word, head in sentence.arcs.items():
            found = {name: (min(word, head), max(word, head)) in tree for name, tree in trees.items()}
            rows.append({"common_word": common[word], "common_head": common[head], **found})
    return pd.DataFrame(rows)


def _one_sentence() -> Scene:
    model = worked.demo_scores()[SENTENCE]
    sentence, scores = model.sentence, by_rule(model.sentence)
    shares = probabilities(sentence.words, "en")
    counts = [rounded(share * COUNTED_IN) for share in shares]
    commonest = max(scores.arcs, key=shares.__getitem__)
    head, found = scores.arcs[commonest], agreement(sentence, scores.edges())
    words = told(
        "rare",
        correct=found.correct,
        arcs=found.gold_edges,
        model=agreement(sentence, model.edges()).correct,
        counted_in=f"{COUNTED_IN:,}",
        common=sentence.words[commonest],
        common_count=counts[commonest],
        rare=sentence.words[head],
        rare_count=counts[head],
    )
    trees = diagram_of(
        sentence, [scores], highlighted=frozenset({(min(commonest, head), max(commonest, head))})
    )
    notes = tuple(count if at in sentence.scored else "" for at, count in enumerate(counts))
    tier = replace(
        trees.below[0], title=f"{scores.title}: {found.correct} of {found.gold_edges}", notes=notes
    )
    return Scene(words, [Figure(replace(trees, below=(tier,)))], caption=f"The counts are from {WORDFREQ}.")


def _many_sentences() -> Scene:
    arcs = demo_arcs()
    every, rarer = arcs.mean(), arcs[~arcs["common_word"] & ~arcs["common_head"]].mean()
    facts = {name: f"{every[name]:.0%}" for name in arcs.columns}
    words = told("rare", 1, model=facts[worked.LESSON_MODEL], once_in=f"{COMMON_ONCE_IN:,}", **facts)
    shown = {
        f"UUAS on our {len(worked.demo_scores())} sentences (model-labelled trees)": every,
        "Only the arcs between two rarer words": rarer,
    }
    bars = (
        figures.uuas_bars(title, {name: shares[name] for name in RIVALS}) for title, shares in shown.items()
    )
    return Scene(words, list(map(Figure, bars)))
