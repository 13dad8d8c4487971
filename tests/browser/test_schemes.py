from playwright.sync_api import expect

from engine.schemes.rules import RULES
from tests.browser.corpus_pages import settle, upload


def test_before_and_after_and_the_download(page, server, cpmi):
    page.goto(f"{server}/schemes?rules=case&rules=det")
    expect(page.locator(".st-key-_rewritten .title").last).to_have_text("After case, det")
    expect(page.locator(".st-key-_rewritten .arc.highlighted").first).to_be_attached()
    with page.expect_download() as download:
        page.get_by_role("button", name="The whole treebank, transformed").click()
    expected = cpmi("transform", "demo", "--rule", "case", "--rule", "det", "--mark").out
    assert download.value.path().read_text() == expected
    page.get_by_role("link", name="Score it under these rules").click()
    expect(page.get_by_label("Type a sentence")).to_be_visible()
    page.wait_for_url("**scheme=case&scheme=det**")


def test_the_other_tabs_are_full_and_the_study_runs(page, server):
    page.goto(f"{server}/schemes?view=changes")
    expect(page.get_by_role("cell", name="aux", exact=True)).to_be_visible()
    page.get_by_role("tab", name="CPMI under each rule").click()
    expect(page.locator(".barlayer .point")).to_have_count(3 * (len(RULES) + 1))
    page.get_by_role("tab", name="Parser study").click()
    expect(page.get_by_text("UD scored higher in")).to_be_visible()
    page.get_by_role("tab", name="Run it on this treebank").click()
    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_text("split at random with seed 0")).to_be_visible()


def test_a_german_treebank_that_is_not_ud_gets_its_model_and_a_warning_on_every_tab(page, server):
    text = "Der alte Hund schläft heute nicht in dem Garten"
    rows = (f"{at}\t{word}\t_\tX\t_\t_\t{at - 1}\tNK\t_\t_\n" for at, word in enumerate(text.split(), 1))
    page.goto(f"{server}/schemes")
    settle(page)
    upload(page, {"name": "mine.conllu", "mimeType": "text/plain", "buffer": "".join(rows).encode()})
    warning = page.get_by_text("labels that are not UD")
    expect(warning).to_have_count(1)
    expect(page.get_by_text("Second gold file")).to_have_count(0)
    page.keyboard.press("Escape")
    for tab, shown in (("Changes in the", "Each rule by itself"), ("CPMI under", "Multilingual BERT")):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(shown).first).to_be_visible()
        expect(warning).to_have_count(1)


def test_the_replication_page_needs_no_treebank(page, server):
    page.goto(f"{server}/replication")
    expect(page.get_by_role("row").filter(has_text="eisner/sum/signed")).to_contain_text("same protocol")
    page.get_by_role("tab", name="English models").click()
    expect(page.get_by_role("row").filter(has_text="DMV").first).to_contain_text("not run")
    page.get_by_role("tab", name="Length and label").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    page.get_by_role("tab", name="During training").click()
    expect(page.get_by_text("Passes over the training text")).to_be_visible()
    page.get_by_role("tab", name="20 languages").click()
    expect(page.get_by_role("row").filter(has_text="Thai").first).to_contain_text("same protocol")
    page.get_by_role("tab", name="Parser study").click()
    expect(page.get_by_role("cell", name="UD wins, all rules")).to_be_visible()
