"""The steps from counting words to a matrix."""

import math
from dataclasses import replace

from engine.scoring.scores import Scores
from engine.tasks.lesson import figures, worked
from engine.tasks.lesson.counts import STORY_WORDS, Partner, line_counts, partners, story
from engine.tasks.lesson.scene import Ask, Control, Figure, Scene, worked_scores, written_slide
from engine.tasks.lesson.text import Slide, rounded, times_as_likely, told
from engine.tasks.sentence.trees import number
from engine.tasks.sentence.why import explain


def count(ask: Ask) -> Scene:
    word, company, words = _story_word(ask, "count")
    most = company[0]
    rows = [(each.word, figures.bar(each.together, str(each.together), most.together)) for each in company]
    text = figures.story_lines(story(), word, most.word)
    chart = figures.table(f"Lines shared with “{word}”", (), rows)
    return Scene(words, [Figure(text), Figure(chart)], columns=(3, 2))


def pmi(ask: Ask) -> Scene:
    word, company, words = _story_word(ask, "pmi")
    company.sort(key=lambda each: -each.pmi)
    highest, lowest = company[0].pmi, min(0, company[-1].pmi)
    rows = [
        (
            each.word,
            str(each.together),
            f"{each.expected:g}",
            f"{each.ratio:.2f}",
            figures.bar(each.pmi, number(each.pmi), highest, lowest),
        )
        for each in company
    ]
    header = ("Word", "Lines shared", "By chance", "Ratio", "PMI = ln(ratio)")
    return Scene(words, [Figure(figures.table(f"The company that “{word}” keeps", header, rows))])


def hide(ask: Ask) -> Scene:
    scores = worked_scores(ask)
    pair = _tested_pair(ask, scores)
    target, hidden = (scores.sentence.words[word] for word in pair)
    [direction] = (each for each in explain(scores, pair) if each.target == pair[0])
    change = times_as_likely(math.exp(direction.score))
    words = told("hide", target=target, hidden=hidden, change=change, model=scores.spec.title)
    return Scene(words, [Figure(figures.two_readings(direction.readings, target, hidden, direction.score))])


def matrix(ask: Ask) -> Scene:
    scores = worked_scores(ask)
    sentence, pairs = scores.sentence, scores.pair_scores()
    if not written_slide(ask, "matrix"):
        target, hidden = _tested_pair(lambda control: ask(replace(control, look="unseen")), scores)
        words = told("matrix", target=sentence.words[target], hidden=sentence.words[hidden])
        caption = "CPMI: how much the column's word helps to guess the row's word"
        return Scene(
            words, [Figure(figures.matrix_table(sentence, scores.matrix, caption, {(target, hidden)}))]
        )
    strongest = max(sorted(scores.edges(worked.PRIM)), key=pairs.__getitem__)
    words = told(
        "matrix",
        1,
        strongest=worked.link_name(sentence, strongest),
        strongest_score=number(pairs[strongest], 1),
        words=len(sentence.scored),
        arcs=len(sentence.edges),
    )
    caption = "The score of each pair: CPMI one way plus CPMI the other way"
    return Scene(
        words, [Figure(figures.matrix_table(sentence, pairs, caption, {strongest, strongest[::-1]}))]
    )


def _story_word(ask: Ask, step: str) -> tuple[str, list[Partner], Slide]:
    word = ask(Control("word", "Word", {each: each for each in STORY_WORDS}))
    company, lines_with = partners(word, story()), line_counts(story())
    best = max(company, key=lambda each: each.pmi)
    words = told(
        step,
        word=word,
        lines=len(story()),
        word_lines=lines_with[word],
        commonest=company[0].word,
        commonest_lines=lines_with[company[0].word],
        together=company[0].together,
        best=best.word,
        best_lines=lines_with[best.word],
        best_together=best.together,
        expected=f"{best.expected:g}",
        ratio=rounded(best.ratio),
    )
    return word, company, words


def _tested_pair(ask: Ask, scores: Scores) -> tuple[int, int]:
    """(target, hidden). Unless chosen, the hidden word is the one that helps most."""
    words = {at: scores.sentence.words[at] for at in scores.sentence.scored}
    first = worked.strongest_pair(scores)[0]
    target = ask(Control("target", "Target: the word to guess", words, first, "labelled buttons"))
    others = {at: word for at, word in words.items() if at != target}
    best = max(others, key=lambda word: scores.matrix[target, word])
    return target, ask(Control("hidden", "The word to hide", others, best, "labelled buttons"))
