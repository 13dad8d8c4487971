import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_sentence import arcs, drawn, main_diagram, type_text, visit


def test_text_in_another_language_gets_an_offer_and_no_score(page, server):
    visit(page, server, model="word2vec", parser="none")
    type_text(page, "Der alte Hund schläft gern.")
    expect(page.get_by_text("This text looks like German, not English.")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue")).to_have_count(0)
    expect(main_diagram(page)).to_have_count(0)
    page.get_by_role("button", name="Score it as it is").click()
    expect(arcs(page)).to_have_count(4)
    page.wait_for_url("**anyway=1**")
    page.reload()
    expect(arcs(page)).to_have_count(4)


def test_one_click_gives_german_its_language_its_model_and_two_trees(page, server):
    visit(page, server, text="Der Hund schläft im Garten.")
    page.get_by_role("button", name="Use German and Multilingual BERT").click()
    two_trees(page, "Der Hund schläft im Garten .")
    expect(page.get_by_text("of arcs right in unseen German")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("This text looks like German")).to_be_visible()


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "我昨天看了电影。", "我 昨天 看 了 电影 。"),
        ("ja", "猫が魚を食べた。", "猫 が 魚 を 食べ た 。"),
        ("ar", "ذهب الولد إلى المدرسة.", "ذهب الولد إلى المدرسة ."),
    ],
    ids=["Chinese", "Japanese", "Arabic"],
)
def test_text_as_it_is_written_gets_two_trees(page, server, language, text, words):
    visit(page, server, text=text, lang=language, model="mbert")
    two_trees(page, words)


def two_trees(page, words):
    """With a word in its own place for each of `words`, the last of which is punctuation."""
    go_ahead, title = page.get_by_role("button", name="Go ahead"), main_diagram(page).locator(".title").last
    scored = title.filter(has_text=re.compile(r"Multilingual BERT: \d"))
    expect(go_ahead.or_(scored)).to_be_visible()
    if go_ahead.count():  # on a machine that has yet to download it
        go_ahead.click()
    expect(scored).to_be_visible()
    expect(main_diagram(page).locator("[data-word]")).to_contain_text(words.split())
    assert len(drawn(page)) == len(words.split()) - 2 <= len(drawn(page, "above"))
