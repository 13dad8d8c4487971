from dataclasses import replace

import pytest

from engine.corpus.search import have_phrase
from tests.support import sentence

ENGLISH = replace(
    sentence("The little girl did n't come along ."), space_after=(1, 1, 1, 0, 1, 1, 0, 0), comments=()
)
CHINESE = replace(sentence("小 女孩 睡 了"), space_after=(0, 0, 0, 0))


@pytest.mark.parametrize("phrase", ["little girl", " LITTLE  Girl ", "didn’t", "did n't", "did", "along."])
def test_words_in_a_row_are_found(phrase):
    assert have_phrase([ENGLISH, CHINESE], phrase) == [True, False]


@pytest.mark.parametrize(
    "phrase", ["girl little", "littlegirl", "a long", "ttle girl", "the girl", "(", ".*"]
)
def test_other_words_and_parts_of_words_are_not(phrase):
    assert have_phrase([ENGLISH], phrase) == [False]


def test_a_script_without_spaces_is_searched_by_its_words():
    assert [have_phrase([CHINESE], phrase)[0] for phrase in ("小女孩", "小 女孩", "孩睡")] == [
        True,
        True,
        False,
    ]
