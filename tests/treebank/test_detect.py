import pytest

from engine.treebank.detect import other_language
from engine.treebank.load import load_treebank


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Hund schläft.", "de"),
        ("你好", "zh"),
        ("猫が寝ている。", "ja"),
        ("Кошка спит на ковре.", "ru"),
        ("ذهب الولد إلى المدرسة.", "ar"),
        ("Jeg vet ikke hva som skjedde etter møtet.", "nb"),
    ],
)
def test_text_in_another_language_is_noticed(text, language):
    assert other_language(text, "en") == language
    assert other_language(text, language) is None


def test_english_is_noticed_under_another_language_and_never_under_its_own():
    texts = [sentence.text for sentence in load_treebank("demo").sentences]
    assert other_language(texts[0], "zh") == "en"
    assert not any(other_language(text, "en") for text in [*texts, "Debra Perlingiere", "42", "?", "", "🫖"])
