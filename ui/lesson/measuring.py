"""From counting words to a matrix."""

import math

import streamlit as st

from engine.scoring.scores import Scores
from engine.tasks.lesson import figures, worked
from engine.tasks.lesson.counts import STORY_WORDS, Partner, line_counts, partners, story
from engine.tasks.lesson.text import rounded, times_as_likely
from engine.tasks.sentence.trees import number
from engine.tasks.sentence.why import explain
from ui.lesson.stage import Stage
from ui.state import remembered


def count(stage: Stage) -> None:
    word, company = _story_word(stage)
    most = company[0]
    text, chart = st.columns([3, 2], gap="medium")
    text.html(figures.story_lines(story(), word, most.word))
    rows = [(each.word, figures.bar(each.together, str(each.together), most.together)) for each in company]
    chart.html(figures.table(f"Lines shared with “{word}”", (), rows))


def pmi(stage: Stage) -> None:
    word, company = _story_word(stage)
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
    st.html(figures.table(f"The company that “{word}” keeps", header, rows))


def hide(stage: Stage) -> None:
    scores = stage.worked_sentence()
    words = {at: scores.sentence.words[at] for at in scores.sentence.scored}
    target, hidden = _tested_pair(scores)
    with st.container(horizontal=True, gap="medium"):
        stage.choice("Target: the word to guess", "target", words)
        stage.choice("The word to hide", "hidden", {at: word for at, word in words.items() if at != target})
    [direction] = (each for each in explain(scores, (target, hidden)) if each.target == target)
    change = times_as_likely(math.exp(direction.score))
    stage.tell(target=words[target], hidden=words[hidden], change=change, model=scores.spec.title)
    st.html(figures.two_readings(direction.readings, words[target], words[hidden], direction.score))


def matrix(stage: Stage) -> None:
    scores = stage.worked_sentence()
    sentence, pairs = scores.sentence, scores.pair_scores()
    target, hidden = _tested_pair(scores)
    strongest = max(sorted(scores.edges(worked.PRIM)), key=pairs.__getitem__)
    stage.tell(
        target=sentence.words[target],
        hidden=sentence.words[hidden],
        strongest=worked.link_name(sentence, strongest),
        strongest_score=number(pairs[strongest], 1),
        words=len(sentence.scored),
        arcs=len(sentence.edges),
    )
    stage.slide_control()
    if stage.slide:
        caption = "The score of each pair: CPMI one way plus CPMI the other way"
        st.html(figures.matrix_table(sentence, pairs, caption, {strongest, strongest[::-1]}))
    else:
        caption = "CPMI: how much the column's word helps to guess the row's word"
        st.html(figures.matrix_table(sentence, scores.matrix, caption, {(target, hidden)}))


def _story_word(stage: Stage) -> tuple[str, list[Partner]]:
    word = remembered("word", STORY_WORDS[0], STORY_WORDS)
    stage.choice("Word", "word", {each: each for each in STORY_WORDS}, label_visibility="collapsed")
    company, lines_with = partners(word, story()), line_counts(story())
    best = max(company, key=lambda each: each.pmi)
    stage.tell(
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
    return word, company


def _tested_pair(scores: Scores) -> tuple[int, int]:
    """(target, hidden). Unless chosen, the hidden word is the one that helps most."""
    words = scores.sentence.scored
    target = remembered("target", worked.strongest_pair(scores)[0], words)
    others = [word for word in words if word != target]
    return target, remembered("hidden", max(others, key=lambda word: scores.matrix[target, word]), others)
