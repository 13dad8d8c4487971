"""The steps from the matrix to a tree, and how good that tree is."""

from dataclasses import replace

from engine.models.defaults import MULTILINGUAL_MODEL
from engine.report.diagram import Diagram
from engine.tasks.lesson import figures, worked
from engine.tasks.lesson.scene import Ask, Figure, Scene, chosen_slide, worked_scores, written_slide
from engine.tasks.lesson.text import steps, told
from engine.tasks.replication.languages import CREDIT, published
from engine.tasks.sentence.trees import diagram_of, number
from engine.treebank.sentence import Edge
from engine.trees.baselines import adjacent
from engine.trees.decoding import DEFAULT_DECODING
from engine.trees.metrics import agreement


def grow(ask: Ask) -> Scene:
    scores = worked_scores(ask)
    sentence, pairs, arcs = scores.sentence, scores.pair_scores(), len(scores.sentence.scored) - 1
    slide = chosen_slide(ask, ["Start", *(f"Arc {count + 1}" for count in range(arcs))])
    grown = [worked.growth(scores, count) for count in range(slide + 1)]
    now, edges = grown[-1], frozenset(grown[-1].edges)
    if slide:
        [newcomer] = now.inside - grown[-2].inside
        words = told(
            "grow",
            1 if now.candidates else 2,
            arc=worked.link_name(sentence, now.edges[-1]),
            arc_score=number(pairs[now.edges[-1]], 1),
            newcomer=sentence.words[newcomer],
            total=number(worked.total_score(scores, edges), 1),
            words=len(sentence.scored),
            arcs=arcs,
        )
    else:
        words = told("grow", first=sentence.words[sentence.scored[0]])
    taken = {
        edge if edge[0] in before.inside else edge[::-1]
        for edge, before in zip(now.edges, grown, strict=False)
    }
    caption = "Bold border: taken. Yellow border: on offer."
    tier = worked.weighted_tier(scores, f"{len(edges)} of {arcs} arcs", edges, frozenset(now.edges[-1:]))
    table = figures.matrix_table(
        sentence, pairs, caption, taken, lambda cell: cell[0] in now.inside and cell[1] not in now.inside
    )
    shown = [Figure(worked.one_tree(sentence, tier), "growing"), Figure(table, "compact")]
    return Scene(words, shown, projected_columns=(3, 2))


def cross(ask: Ask) -> Scene:
    scores, slide = worked_scores(ask), written_slide(ask, "cross")
    sentence, free, tidy = scores.sentence, scores.edges(worked.PRIM), scores.edges()
    crossing = worked.crossings(free)[0]
    free_total, total = (number(worked.total_score(scores, edges), 1) for edges in (free, tidy))

    def names(edges: frozenset[Edge]) -> str:
        return " and ".join(worked.link_name(sentence, edge) for edge in sorted(edges))

    crosser, crossed = (worked.link_name(sentence, edge) for edge in crossing)
    facts = {"lost": names(free - tidy), "gained": names(tidy - free), "free_total": free_total}
    words = told("cross", slide, crosser=crosser, crossed=crossed, total=total, **facts)
    marked = free - tidy if slide else frozenset(crossing)
    above = worked.weighted_tier(scores, f"Prim: total {free_total}", free, marked)
    below = (worked.weighted_tier(scores, f"Eisner: total {total}", tidy, tidy - free),) if slide else ()
    return Scene(words, [Figure(Diagram(sentence.words, sentence.punctuation, above, below))])


def score(ask: Ask) -> Scene:
    if (slide := written_slide(ask, "score")) == len(steps()["score"].slides) - 1:
        return _many_sentences(slide)
    scores = worked_scores(ask)
    sentence, counts = scores.sentence, agreement(scores.sentence, scores.edges())
    facts = {"correct": counts.correct, "arcs": counts.gold_edges, "near": counts.near_gold}
    words = told("score", slide, uuas=f"{counts.uuas:.0%}", **facts)
    if not slide:
        return Scene(words, [Figure(diagram_of(sentence, [scores]))])
    below = worked.judged_tier(sentence, worked.BASELINE, adjacent(sentence))
    return Scene(words, [Figure(replace(diagram_of(sentence, []), below=(below,)))])


def gold(ask: Ask) -> Scene:
    scores, slide = worked.demo_scores()[worked.SCHEME_SENTENCE], written_slide(ask, "gold")
    sentence = worked.under_scheme(scores.sentence, worked.SCHEMES[slide])
    before = worked.under_scheme(scores.sentence, worked.SCHEMES[max(slide - 1, 0)])
    counts = agreement(sentence, scores.edges())
    uuas, near = worked.demo_margins().iloc[slide][["uuas", "adjacent"]]
    shares = {"all_uuas": f"{uuas:.0%}", "all_near": f"{near:.0%}"}
    words = told("gold", slide, correct=counts.correct, arcs=counts.gold_edges, **shares)
    moved = sentence.edges ^ before.edges if slide else sentence.edges ^ scores.edges()
    caption = f"UUAS on all {len(worked.demo_scores())} sentences, under this scheme"
    bars = figures.uuas_bars(caption, {worked.LESSON_MODEL: uuas, "adjacent": near})
    trees = diagram_of(sentence, [scores], highlighted=moved)
    return Scene(words, [Figure(trees, share=0.42), Figure(bars, "compact")])


def _many_sentences(slide: int) -> Scene:
    sentences, demo = len(worked.demo_scores()), worked.demo_margins().iloc[0]
    languages = published(DEFAULT_DECODING).set_index("language")
    theirs, their_near = (languages[f"published_{name}"]["English"] for name in ("uuas", "adjacent"))
    words = told(
        "score",
        slide,
        sentences=sentences,
        **{f"lead{end}": number(100 * demo[f"margin{end}"], 0) for end in ("", "_low", "_high")},
        published_lead=number(100 * (theirs - their_near), 0),
        wins=(languages["published_margin"] > 0).sum(),
        languages=len(languages),
    )
    ours = figures.uuas_bars(
        f"UUAS on our {sentences} sentences (model-labelled trees)",
        {worked.LESSON_MODEL: demo["uuas"], "adjacent": demo["adjacent"]},
    )
    papers = figures.uuas_bars(
        "UUAS on English news and Wikipedia (gold trees; published)",
        {MULTILINGUAL_MODEL: theirs, "adjacent": their_near},
    )
    caption = f"{CREDIT} Signed scores, summed both ways; Eisner's method."
    return Scene(words, [Figure(ours), Figure(papers)], caption=caption)
