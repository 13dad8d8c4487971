"""The step in which a student draws a tree, and sees it scored."""

from collections.abc import Sequence
from dataclasses import replace

from engine.report.diagram import Arc, Diagram, Tier
from engine.scoring.scores import Scores
from engine.tasks.lesson import worked
from engine.tasks.lesson.scene import Figure, Scene
from engine.tasks.lesson.text import Slide, told, verdict, without_model
from engine.tasks.sentence.trees import diagram_of
from engine.treebank.sentence import Edge, Sentence
from engine.trees.baselines import adjacent
from engine.trees.metrics import agreement


def offered(examples: Sequence[Sentence]) -> dict[str, Sentence]:
    """By their names in a link: ours, and those of a teacher's examples that have a tree."""
    own = {f"own-{at}": each for at, each in enumerate(examples, 1) if each.has_tree and each.edges}
    return {name: worked.demo_scores()[name].sentence for name in worked.DRAWING_SENTENCES} | own


def instructions(sentence: Sentence) -> Slide:
    return told("draw", words=len(sentence.scored), arcs=len(sentence.scored) - 1)


def drawn(sentence: Sentence, links: Sequence[Edge]) -> Diagram:
    title = f"Your tree: {len(links)} of {len(sentence.scored) - 1} links"
    return worked.one_tree(sentence, Tier(title, tuple(Arc(*link, weight=0.5) for link in links)))


def reveal(sentence: Sentence, scores: Scores | None, links: frozenset[Edge]) -> Scene:
    """The student's score does not wait for the model's."""

    def judged(title: str, edges: frozenset[Edge], style: str = "") -> Figure:
        # One key for all, in the caption: beside each title it would shrink the trees.
        tier = replace(worked.judged_tier(sentence, title, edges), key=())
        return Figure(worked.one_tree(sentence, tier), style, share=0.3)

    figures = [
        Figure(diagram_of(sentence, []), share=0.3),
        judged("You", links, "yours"),
        *([judged(scores.spec.title, scores.edges())] if scores else []),
        judged(worked.BASELINE, adjacent(sentence)),
    ]
    words = outcome(sentence, scores, len(links), agreement(sentence, links).correct)
    caption = f"Solid blue arcs are in the {sentence.noun} tree; dashed orange arcs are not."
    return Scene(words, figures, (1, 1), caption=caption, is_framed=True)


def outcome(sentence: Sentence, scores: Scores | None, drawn: int, correct: int) -> Slide:
    model, noun = agreement(sentence, scores.edges() if scores else frozenset()), sentence.noun
    arcs, near = model.gold_edges, model.near_gold
    if not scores:
        return Slide(without_model(correct, near, arcs))
    said = verdict(drawn, correct, model.correct, arcs).format(noun=noun)
    return told(
        "draw", 1, yours=correct, arcs=arcs, correct=model.correct, near=near, noun=noun, verdict=said
    )
