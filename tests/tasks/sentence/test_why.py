import re

import pytest

from engine.tasks.lesson.worked import demo_scores
from engine.tasks.sentence.compare import split_like
from engine.tasks.sentence.edit import with_words
from engine.tasks.sentence.why import Role, explain, near_pair, pair_formula
from engine.treebank.typed import from_text
from engine.trees.decoding import ALL_DECODINGS


@pytest.mark.parametrize("decoding", [each for each in ALL_DECODINGS if each.decoder == "eisner"], ids=str)
def test_the_formula_gives_the_pairs_score(decoding):
    scores = demo_scores()["demo-001"]
    for pair in ((0, 1), (1, 2), (3, 5), (0, 8)):
        how, formula = pair_formula(scores, pair, decoding)
        first, second = (direction.score for direction in explain(scores, pair))
        arithmetic = re.sub(r"\|(.*?)\|", r"abs(\1)", formula[:-3].replace("−", "-"))
        value = eval(arithmetic) if formula else first if "first" in how else second
        assert value == pytest.approx(scores.pair_scores(decoding)[pair], abs=0.011)


def test_a_long_reading_keeps_both_words_and_their_neighbours():
    [direction, _] = explain(demo_scores()["demo-108"], (1, 14))
    words = near_pair(direction.readings[1], direction).words
    assert " ".join(word for word, _ in words) == "The scientist who discovered … ago has won a prize …"
    assert [word for word, role in words if role is not Role.SEEN] == ["scientist", "won"]


def test_a_second_sentence_takes_a_fixed_split_where_the_text_is_the_same():
    first = with_words(
        from_text("We saw icecream in New York.", "en"), ["We", "saw", "ice", "cream", "in", "NewYork", "."]
    )
    second = split_like(from_text("They ate icecream in New York today.", "en"), first)
    assert second.words == ("They", "ate", "ice", "cream", "in", "New York", "today", ".")
    # As the model reads them: a cut adds no space, and a join removes none.
    assert first.text == "We saw icecream in New York."
    assert second.text == "They ate icecream in New York today."
