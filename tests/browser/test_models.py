import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.corpus_pages import click_mark, downloaded, open_tab, see, settle, upload


def test_the_page_is_full_at_first_launch_and_a_cell_leads_to_its_sentences(page, server):
    page.goto(f"{server}/models")
    dialog = click_mark(page, ".bars .point", 8)
    expect(dialog).to_contain_text("DistilBERT and BERT base: arcs that only one has")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    open_tab(page, "Differences")
    see(page, "DistilBERT − BERT base")
    page.get_by_text("In separation").click()
    see(page, "Difference in separation")
    page.get_by_text("By label").click()  # which switches the other off
    see(page, "In all, DistilBERT finds")
    expect(click_mark(page, ".scatterlayer .point", 0)).to_contain_text("arcs that only one finds")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    open_tab(page, "Disagreements")
    see(page, re.compile(r"\d arcs in question"))
    open_tab(page, "Checkpoints")
    page.get_by_role("button", name="Enter a list of checkpoints").click()
    page.get_by_role("textbox", name="one a line").fill("mbert\ndistilbert")
    page.get_by_role("button", name="Compare these").click()
    expect(page.locator(".xtick")).to_have_text(["Multilingual BERT", "DistilBERT"])


def test_imported_matrices_join_on_the_sentences_that_all_have_scored(page, server, tmp_path):
    np.savez(tmp_path / "wrong.npz", **{"demo-001": np.zeros((3, 3))})
    np.savez(tmp_path / "<b>mine.npz", **{"demo-001": np.eye(10)})
    page.goto(f"{server}/models?compared=distilbert&comparison=differences")
    see(page, "This needs two models")
    upload(page, tmp_path / "wrong.npz", "Matrices or recipe")
    see(page, "sentence demo-001: the matrix is 3×3, but the sentence has 10 words")
    upload(page, tmp_path / "<b>mine.npz", "Matrices or recipe")
    page.wait_for_url(re.compile("mine.npz"))
    page.reload()
    see(page, "1 of 120 sentences")
    see(page, "DistilBERT − <b>mine")
    page.keyboard.press("Escape")
    settle(page)
    page.get_by_role("button", name="Leave out <b>mine.npz").click()
    see(page, "demo: 120 sentences")


def test_a_ready_comparison_is_one_click_and_one_step_back(page, server):
    page.goto(f"{server}/models")
    see(page, "Do the models agree with each other?")
    page.get_by_text("Masked or left to right").click()
    see(page, "Does reading both ways help?")
    page.wait_for_url(re.compile("compared=pythia-160m.*comparison=accuracy"))
    page.reload()
    see(page, "Does reading both ways help?")
    expect(page.locator(".js-plotly-plot")).to_contain_text("Pythia 160M")
    page.go_back()
    see(page, "Do the models agree with each other?")
    page.get_by_text("Dist by layer").click()
    expect(page.locator(".xtick")).to_have_text([f"DistilBERT dist {layer}" for layer in range(1, 7)])


def test_a_slider_moves_a_recipes_figures_and_tuning_makes_one_of_ones_own(page, server, tmp_path):
    page.goto(f"{server}/models?max_words=8")
    page.get_by_role("radio", name="Recipe").click()
    verdict = page.get_by_text(re.compile("^UUAS 0"))
    expect(verdict).to_contain_text("without models")
    settle(page)
    first = verdict.inner_text()
    page.get_by_role("slider", name="Rare head").press("Home")
    expect(verdict).not_to_have_text(first)
    page.wait_for_url(re.compile("weights_"))
    page.reload()
    see(page, "English recipe (tuned, adjusted)")
    page.get_by_role("button", name="Export").click()
    see(page, "--model recipe-en:weights=")
    page.keyboard.press("Escape")
    page.go_back()
    expect(verdict).to_have_text(first)

    page.get_by_role("button", name="Tune here").click()
    page.wait_for_url(re.compile("imported=recipe.json"))
    see(page, "was tuned on them")
    settle(page)
    mine = tmp_path / "mine.json"
    mine.write_text(downloaded(page, page.get_by_role("tabpanel").get_by_role("button", name="JSON")))
    upload(page, mine, "Matrices or recipe")
    see(page, "mine (tuned, without models)")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Open on the Sentence page").click()
    see(page, "with the right head")
