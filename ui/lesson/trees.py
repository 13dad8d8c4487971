"""From the matrix to a tree, and how good that tree is."""

from dataclasses import replace

import streamlit as st

from engine.models.catalogue import CATALOGUE
from engine.models.defaults import MULTILINGUAL_MODEL
from engine.report.diagram import Diagram
from engine.tasks.lesson import figures, worked
from engine.tasks.replication.languages import CREDIT, published
from engine.tasks.sentence.trees import diagram_of, number
from engine.treebank.sentence import Edge
from engine.trees.baselines import adjacent
from engine.trees.decoding import DEFAULT_DECODING
from engine.trees.metrics import agreement
from ui.lesson.stage import Stage

BASELINE = CATALOGUE["adjacent"].title


def grow(stage: Stage) -> None:
    scores = stage.worked_sentence()
    sentence, pairs = scores.sentence, scores.pair_scores()
    grown = [worked.growth(scores, count) for count in range(stage.slide + 1)]
    now, edges, arcs = grown[-1], frozenset(grown[-1].edges), len(sentence.scored) - 1
    if stage.slide:
        [newcomer] = now.inside - grown[-2].inside
        stage.tell(
            1 if now.candidates else 2,
            arc=worked.link_name(sentence, now.edges[-1]),
            arc_score=number(pairs[now.edges[-1]], 1),
            newcomer=sentence.words[newcomer],
            total=number(worked.total_score(scores, edges), 1),
            words=len(sentence.scored),
            arcs=arcs,
        )
    else:
        stage.tell(first=sentence.words[sentence.scored[0]])
    stage.slide_control(["Start", *(f"Arc {count + 1}" for count in range(arcs))])
    taken = {
        edge if edge[0] in before.inside else edge[::-1]
        for edge, before in zip(now.edges, grown, strict=False)
    }
    tree, table = (
        st.columns([3, 2], vertical_alignment="center") if stage.presenting else (st.container(),) * 2
    )
    caption = "Bold border: taken. Yellow border: on offer."
    tier = worked.weighted_tier(scores, f"{len(edges)} of {arcs} arcs", edges, frozenset(now.edges[-1:]))
    with tree.container(key="lesson-growing", vertical_alignment="bottom"):
        stage.diagram(worked.one_tree(sentence, tier))
    with table.container(key="lesson-compact"):
        st.html(
            figures.matrix_table(
                sentence,
                pairs,
                caption,
                taken,
                lambda cell: cell[0] in now.inside and cell[1] not in now.inside,
            )
        )


def cross(stage: Stage) -> None:
    scores = stage.worked_sentence()
    sentence, free, tidy = scores.sentence, scores.edges(worked.PRIM), scores.edges()
    crossing = worked.crossings(free)[0]
    free_total, total = (number(worked.total_score(scores, edges), 1) for edges in (free, tidy))

    def names(edges: frozenset[Edge]) -> str:
        return " and ".join(worked.link_name(sentence, edge) for edge in sorted(edges))

    crosser, crossed = (worked.link_name(sentence, edge) for edge in crossing)
    changes = {"lost": names(free - tidy), "gained": names(tidy - free)}
    stage.tell(crosser=crosser, crossed=crossed, free_total=free_total, total=total, **changes)
    stage.slide_control()
    if stage.slide:
        above = worked.weighted_tier(scores, f"Prim: total {free_total}", free, free - tidy)
        below = worked.weighted_tier(scores, f"Eisner: total {total}", tidy, tidy - free)
        stage.diagram(Diagram(sentence.words, sentence.punctuation, above, (below,)))
    else:
        tier = worked.weighted_tier(scores, f"Prim: total {free_total}", free, frozenset(crossing))
        stage.diagram(worked.one_tree(sentence, tier))


def score(stage: Stage) -> None:
    stage.slide_control()
    if stage.slide == len(stage.step.slides) - 1:
        _many_sentences(stage)
        return
    scores = stage.worked_sentence()
    sentence, counts = scores.sentence, agreement(scores.sentence, scores.edges())
    stage.tell(
        correct=counts.correct, arcs=counts.gold_edges, uuas=f"{counts.uuas:.0%}", near=counts.near_gold
    )
    if stage.slide:
        below = worked.judged_tier(sentence, BASELINE, adjacent(sentence))
        stage.diagram(replace(diagram_of(sentence, []), below=(below,)))
    else:
        stage.diagram(diagram_of(sentence, [scores]))


def gold(stage: Stage) -> None:
    scores, rules = worked.demo_scores()[worked.SCHEME_SENTENCE], worked.SCHEMES[stage.slide]
    sentence = worked.under_scheme(scores.sentence, rules)
    before = worked.under_scheme(scores.sentence, worked.SCHEMES[max(stage.slide - 1, 0)])
    counts = agreement(sentence, scores.edges())
    uuas, near = worked.demo_margins().iloc[stage.slide][["uuas", "adjacent"]]
    stage.tell(correct=counts.correct, arcs=counts.gold_edges, all_uuas=f"{uuas:.0%}", all_near=f"{near:.0%}")
    stage.slide_control()
    moved = sentence.edges ^ before.edges if stage.slide else sentence.edges ^ scores.edges()
    stage.diagram(diagram_of(sentence, [scores], highlighted=moved), share=0.42)
    caption = f"UUAS on all {len(worked.demo_scores())} sentences, under this scheme"
    with st.container(key="lesson-compact"):
        st.html(figures.uuas_bars(caption, worked.LESSON_MODEL, uuas, near))


def _many_sentences(stage: Stage) -> None:
    sentences, demo = len(worked.demo_scores()), worked.demo_margins().iloc[0]
    languages = published(DEFAULT_DECODING).set_index("language")
    theirs, their_near = (languages[f"published_{name}"]["English"] for name in ("uuas", "adjacent"))
    stage.tell(
        sentences=sentences,
        **{f"lead{end}": number(100 * demo[f"margin{end}"], 0) for end in ("", "_low", "_high")},
        published_lead=number(100 * (theirs - their_near), 0),
        wins=(languages["published_margin"] > 0).sum(),
        languages=len(languages),
    )
    ours = f"UUAS on our {sentences} sentences (model-labelled trees)"
    st.html(figures.uuas_bars(ours, worked.LESSON_MODEL, demo["uuas"], demo["adjacent"]))
    papers = "UUAS on English news and Wikipedia (gold trees; published)"
    st.html(figures.uuas_bars(papers, MULTILINGUAL_MODEL, theirs, their_near))
    st.caption(f"{CREDIT} Signed scores, summed both ways; Eisner's method.")
