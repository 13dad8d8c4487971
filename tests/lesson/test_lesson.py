import math
import re
import subprocess
import sys
from itertools import combinations

import pytest

import cpmi_explorer as cpmi
from engine.corpus.study import Analyst, Study
from engine.errors import CpmiError
from engine.models.resolve import resolve_model
from engine.stats.significance import is_real
from engine.tasks.lesson import rarity, worked
from engine.tasks.lesson.counts import STORY_WORDS, partners, story
from engine.tasks.lesson.gallery import gallery
from engine.tasks.lesson.text import rounded, steps, times_as_likely, verdict
from engine.tasks.parser_study.margins import margin_changes
from engine.tasks.sentence.input import demo
from engine.treebank.sentence import Treebank
from tests.support import REPOSITORY, sentence

EXHIBITS = {each.scores.sentence.sent_id: each for example in gallery() for each in example.exhibits}


def score(name, first, second):
    scores = worked.demo_scores()[f"demo-{name}"]
    return scores.pair_scores()[scores.sentence.words.index(first), scores.sentence.words.index(second)]


def test_pmi_of_a_text_worked_by_hand():
    found = partners("a", ["A b c.", "a b a", "b d", "b"])
    assert [(each.word, each.together, each.expected) for each in found] == [("b", 2, 2), ("c", 1, 0.5)]
    assert [each.pmi for each in found] == [0, pytest.approx(math.log(2))]


@pytest.mark.parametrize(
    ("word", "best"), list(zip(STORY_WORDS, ("cup", "mouse", "umbrella", "butter"), strict=True))
)
def test_counting_favours_the_and_pmi_does_not(word, best):
    commonest, second, *_ = company = partners(word, story())
    assert commonest.word == "the" and commonest.together > second.together and abs(commonest.pmi) < 0.1
    assert max(company, key=lambda each: each.pmi).word == best


@pytest.mark.parametrize("name", worked.WORKED_SENTENCES)
def test_prim_takes_the_best_arc_on_offer_and_ends_on_a_crossing(name):
    scores = worked.demo_scores()[name]
    words, pairs = scores.sentence.scored, scores.pair_scores()
    for count in range(1, len(words)):
        offered = worked.growth(scores, count - 1).candidates
        assert worked.growth(scores, count).edges[-1] == max(offered, key=pairs.__getitem__)
    free, tidy = frozenset(worked.growth(scores, len(words)).edges), scores.edges()
    assert worked.crossings(free) and not worked.crossings(tidy)
    assert worked.total_score(scores, free) > worked.total_score(scores, tidy)
    assert len(free - tidy) == 1 and set(worked.crossings(free)[0]) & (free - tidy)
    assert len(set(scores.sentence.words)) == len(scores.sentence)


def test_the_scheme_step_says_what_happens():
    scores = worked.demo_scores()[worked.SCHEME_SENTENCE]
    wrong = [scores.edges() - worked.under_scheme(scores.sentence, rules).edges for rules in worked.SCHEMES]
    assert [worked.link_name(scores.sentence, edge) for edge in wrong[0]] == ["walked–across"] and not wrong[
        1
    ]
    ud, case, every = worked.demo_margins().itertuples()
    assert 0 < ud.margin < (1 - ud.uuas) / 3  # close to the lazy guess, far from the linguists
    assert case.uuas > ud.uuas and every.margin < 0 and is_real([ud.p_holm, every.p_holm]).all()
    changes = margin_changes(Analyst(), Study(demo(), (resolve_model(worked.LESSON_MODEL),))).set_index(
        "rule"
    )
    assert changes.change["case"] == pytest.approx(case.margin - ud.margin)
    assert changes.change["case"] < 0 and is_real(changes.p_holm["case"])  # the baseline gains more


def test_the_rare_step_says_what_happens():
    arcs, rivals = rarity.demo_arcs(), list(rarity.RIVALS)
    rule, model, near = every = arcs[rivals].mean()
    assert cpmi.evaluate("demo", rivals).table().set_index("model").uuas[rivals].tolist() == pytest.approx(
        list(every)
    )
    assert rule > model > near and arcs.common_word.mean() > 3 * arcs.common_head.mean()
    gains = (
        arcs[rivals]
        .astype(int)
        .rsub(arcs.frequency, axis=0)
        .groupby(arcs.common_word | arcs.common_head)
        .sum()
    )
    assert (gains.loc[False] > gains.loc[True])[rivals[1:]].all()  # most of its lead is between rarer words
    scores = worked.demo_scores()[rarity.SENTENCE]
    arcs, words = rarity.by_rule(scores.sentence).arcs, scores.sentence.words
    assert [words[word] for word, head in arcs.items() if words[head] == "village"] == [
        "This",
        "is",
        "the",
        "where",
    ]
    assert "**5 of 7**. The model gets 3" in rarity.rare(lambda control: 1).words.say


def test_each_of_a_teachers_examples_is_scored_in_its_own_language():
    texts = "The old dog is sleeping in the garden", "Der alte Hund schläft heute nicht in dem Garten"
    file = Treebank("mine.conllu", tuple(map(sentence, texts)))
    assert [worked.example_choice(each, file).language for each in file.sentences] == ["en", "de"]


@pytest.mark.parametrize("name", EXHIBITS)
def test_each_arc_that_a_gallery_note_names_is_as_it_says(name):
    exhibit = EXHIBITS[name]
    reference, model, words = (
        exhibit.scores.sentence.edges,
        exhibit.scores.edges(),
        exhibit.scores.sentence.words,
    )
    arcs = {"found": reference & model, "missed": reference - model, "extra": model - reference}
    assert exhibit.claims and "{" not in exhibit.note
    for kind, edge in exhibit.claims:
        assert kind == "score" or edge in arcs[kind]
        assert [words.count(words[end]) for end in edge] == [1, 1]


def test_the_gallerys_comparisons_hold():
    assert score("042", "broke", "ice") > 2 * score("043", "broke", "vase")
    assert score("046", "storm", "destroyed") > 2 * score("047", "destroyed", "storm")
    assert score("076", "whether", "not") > 5 * score("076", "go", "rains")
    assert 0 < score("101", "off", "light") - score("101", "turned", "off") < 1
    assert score("113", "pay", "attention") > 3 * score("113", "You", "pay")
    coordination, whole = EXHIBITS["demo-059"].scores, EXHIBITS["demo-106"].scores
    pairs = combinations(coordination.sentence.scored, 2)
    assert score("059", "Neither", "nor") == max(coordination.pair_scores()[pair] for pair in pairs)
    assert whole.edges() == whole.sentence.edges
    hard, easy = (EXHIBITS[name].scores for name in ("demo-031", "demo-032"))
    assert len(hard.edges() & hard.sentence.edges) > len(easy.edges() & easy.sentence.edges)


def test_the_gallery_has_each_phenomenon_once():
    phenomena = {each.comment("phenomenon") for each in demo().sentences} - {"basics"}
    assert sorted(example.phenomenon for example in gallery()) == sorted(phenomena)


def test_no_number_is_typed_into_the_text():
    slides = [text for step in steps().values() for slide in step.slides for text in vars(slide).values()]
    notes = [*(example.point for example in gallery()), *(each.template for each in EXHIBITS.values())]
    assert [text for text in slides + notes if re.search(r"\d", text)] == []


def test_a_drawing_toggles_links_and_never_holds_a_loop():
    words = sentence("a b c d .")
    assert worked.with_link(words, [(0, 1)], 2, 1) == [(0, 1), (1, 2)]
    assert worked.with_link(words, [(0, 1), (1, 2)], 1, 0) == [(1, 2)]
    with pytest.raises(CpmiError, match="“a” and “d” are already connected"):
        worked.with_link(words, [(2, 3), (1, 2), (0, 1)], 0, 3)
    for ends in ((0, 4), (1, 1), (0, 9), (-1, 2)):
        with pytest.raises(CpmiError, match="two different words"):
            worked.with_link(words, [], *ends)


def test_numbers_and_verdicts_in_words():
    assert [rounded(value) for value in (1687.0, 40.7, 5.0, 0.0241)] == ["1,700", "41", "5", "0.024"]
    assert "3.1 times" in times_as_likely(3.14) and "hardly" in times_as_likely(1.0)
    assert "misleads" in times_as_likely(0.5)
    cases = {
        (0, 0): "no links",
        (5, 5): "Every link",
        (5, 4): "You beat",
        (5, 3): "A draw",
        (5, 2): "is ahead",
    }
    assert all(words in verdict(*case, model_correct=3, arcs=5) for case, words in cases.items())


def test_the_lesson_imports_no_model_library():
    code = (
        "import sys, ui.lesson.course; from engine.tasks.lesson import worked, gallery;"
        "worked.demo_margins(); [each.exhibits[0].note for each in gallery.gallery()];"
        "print({'torch', 'spacy', 'transformers'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=REPOSITORY, capture_output=True, text=True)
    assert run.stdout == "set()\n", run.stderr
