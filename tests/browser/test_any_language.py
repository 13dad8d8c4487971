import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_sentence import arcs, drawn, main_diagram, type_text, visit


def test_a_named_model_of_another_language_gets_an_offer_and_no_score(page, server):
    visit(page, server, model="word2vec", parser="none")
    type_text(page, "Der alte Hund schläft gern.")
    expect(page.get_by_role("button", name="Use Multilingual BERT")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue")).to_have_count(0)
    expect(main_diagram(page)).to_have_count(0)
    page.get_by_role("button", name="Score it as it is").click()
    expect(arcs(page)).to_have_count(4)
    page.wait_for_url("**anyway=1**")
    page.reload()
    expect(arcs(page)).to_have_count(4)


def test_german_gets_its_model_and_two_trees_and_every_tab_checks_the_language(page, server):
    german = "Der Hund schläft im Garten."
    visit(page, server)
    type_text(page, german)
    two_trees(page, "Der Hund schläft im Garten .")
    expect(page.get_by_text("of arcs right in unseen German")).to_be_visible()
    visit(page, server, text=german, tab="models", **{"with": "word2vec"})
    expect(page.get_by_role("tabpanel").get_by_text("This text is in German")).to_be_visible()
    visit(page, server, tab="pair", other=german)
    expect(page.get_by_role("tabpanel").get_by_role("button", name="Use Multilingual BERT")).to_be_visible()


@pytest.mark.parametrize(
    ("text", "words", "direction"),
    [
        ("我昨天看了电影。", "我 昨天 看 了 电影 。", "ltr"),
        ("猫が魚を食べた。", "猫 が 魚 を 食べ た 。", "ltr"),
        ("ذهب الولد إلى المدرسة.", "ذهب الولد إلى المدرسة .", "rtl"),
    ],
    ids=["Chinese", "Japanese", "Arabic"],
)
def test_text_as_it_is_written_gets_two_trees(page, server, text, words, direction):
    visit(page, server, text=text, pair="0-1")
    two_trees(page, words)
    expect(page.locator(".why td > div:has(.hidden)").last).to_have_css("direction", direction)
    expect(page.locator(".why.pair h3 > span")).to_have_css("direction", direction)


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
