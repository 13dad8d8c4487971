"""The HTML file, opened from disk with the network off."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cpmi_explorer as cpmi
from engine.treebank.reader import read_treebank
from tests.support import INPUTS

TEXT = "The little girl found a shell on the beach."
CLICK_EACH = """arcs => arcs
  .sort((a, b) => a.dataset.low - b.dataset.low || a.dataset.high - b.dataset.high)
  .map(arc => {
    arc.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    const words = [...document.querySelectorAll("h2 bdi")].map(word => word.textContent);
    return [...words, document.querySelectorAll("main :is(img, script, a, svg)").length];
  })"""


@pytest.fixture
def opened(browser, tmp_path):
    context, faults = browser.new_context(offline=True), []
    page = context.new_page()
    page.on(
        "request", lambda call: call.url.startswith(("file:", "data:", "blob:")) or faults.append(call.url)
    )
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))

    def open_file(content):
        file = tmp_path / "figure.html"
        file.write_text(content, "utf-8") if isinstance(content, str) else content.save(file)
        assert file.stat().st_size < 200_000
        page.goto(file.as_uri())
        return page

    yield open_file
    context.close()
    assert not faults


def test_hovering_and_clicking_give_the_numbers(opened):
    result = cpmi.score(TEXT)
    page = opened(result)
    expect(page.locator("h2")).to_have_text("little – girl")
    expect(page.locator(".why")).to_contain_text("log(0.113 ÷ 0.000168)")
    page.locator('[data-tier="below-0"] .arc[data-low="4"][data-high="5"] text').click()
    expect(page.locator("h2")).to_have_text("a – shell")
    expect(page.locator(".total b")).to_have_text(f"{result.cpmi[4, 5] + result.cpmi[5, 4]:.2f}")
    expect(page.locator(".word.traced")).to_have_text(["a", "shell"])
    side = page.locator(".frame").bounding_box()["width"] / len(result.words)
    page.locator(".grid").click(position={"x": 3.5 * side, "y": 0.5 * side})
    expect(page.locator(".reading")).to_contain_text(str(result.cpmi[0, 3].round(3)))
    expect(page.locator(".why")).to_contain_text("not in the model's tree, not in the reference tree")


def test_a_notebook_shows_it_in_a_frame_of_its_height(opened):
    drawing = cpmi.draw(cpmi.score(TEXT), cpmi.score(TEXT, "distilgpt2"))
    page = opened(f"<meta charset=utf-8>{drawing._repr_html_()}")
    frame = page.frame_locator("iframe")
    expect(frame.locator(".why small")).to_contain_text(["DistilBERT", "DistilGPT-2"])
    expect(page.locator("iframe")).not_to_have_css("height", "760px")


def test_markup_stays_text(opened, tiny_model):
    words = [word for each in read_treebank(INPUTS / "markup_words.conllu").sentences for word in each.words]
    result = cpmi.score(list(dict.fromkeys(words)), {"<img src=x>": tiny_model("distilbert")})
    page = opened(result)
    expect(page.locator(".word")).to_have_text(list(result.words))
    assert page.locator('[data-tier="below-0"] .arc').evaluate_all(CLICK_EACH) == [
        [result.words[low], result.words[high], 0] for low, high in result.edges
    ]


def test_the_longest_sentence_still_fits(opened):
    words = [f"word{place}" for place in range(200)]
    page = opened(cpmi.score(words, lambda words: np.random.default_rng(0).normal(size=(200, 200))))
    expect(page.locator(".total b")).to_be_visible()
