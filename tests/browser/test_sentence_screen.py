"""The Sentence page shows what belongs together at once, says what it shows, and keeps corrections."""

import json
import re

from playwright.sync_api import expect

from engine.tasks.sentence.edit import to_link
from engine.tasks.sentence.input import demo
from tests.browser.corpus_pages import downloaded, open_tab, see, settle
from tests.browser.sentence_page import button, drawn, main_diagram, type_text, uuas, visit, word
from tests.browser.server import LAPTOP
from tests.support import sentence

SHORT, MEDIUM = demo().sentences[0].text, demo().sentences[107].text
LONG = max((each.text for each in demo().sentences), key=len)
SMALLEST_TEXT = """texts => Math.min(...texts.map((text) => {
    const { a, b } = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
}))"""


def in_sight(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99, timeout=10_000)


def test_the_figures_share_a_screen_and_no_label_is_tiny(page, offline):
    arcs, heatmap, explanation = ".st-key-_arcs svg", ".st-key-_heatmap svg", (".why.pair", ".why.total")
    for text in (SHORT, MEDIUM, LONG):
        page.set_viewport_size({"width": 1366, "height": 768})
        visit(page, offline, text=text)
        main_diagram(page).locator("[data-tier=below-0] .arc text").first.click()
        see(page, "Why this arc?")
        in_sight(page, arcs, *explanation)
        page.set_viewport_size({"width": 1920, "height": 1080})
        in_sight(page, arcs, heatmap, *explanation)
        page.set_viewport_size({"width": 390, "height": 800})
        settle(page)
        box, diagram = page.get_by_label("Type a sentence").bounding_box(), page.locator(arcs).bounding_box()
        assert 0 < diagram["y"] - box["y"] - box["height"] < 40
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
        assert page.locator(f"{arcs} text, {heatmap} text").evaluate_all(SMALLEST_TEXT) >= 11


def test_the_page_says_what_adds_up_what_is_measured_and_what_was_rewritten(page, offline):
    visit(page, offline)
    expect(page.locator(".why.total")).to_contain_text("6.51 + 4.21 = 10.72")
    visit(page, offline, model="gpt2", scheme="case", tab="edit")
    see(page, "only the scores below the diagonal are measured")
    see(page, "sentence demo-001, rewritten by case")
    expect(page.get_by_test_id("glide-cell-2-8")).to_have_text("7")  # "beach" hangs from "on", as drawn
    page.locator(".st-key-_heatmap .canvas").press("ArrowRight")
    see(page, ": no score")


def test_corrections_outlast_a_space_and_an_unchanged_split_and_a_refusal_is_by_its_editor(page, offline):
    visit(page, offline, tab="edit")
    button(page, "Split this way").click()
    settle(page)
    see(page, "model-labelled reference tree")
    word(page, 0).click(), word(page, 1).click()
    expect(uuas(page)).to_have_text("0.50")
    type_text(page, f"{SHORT} ")
    page.wait_for_url("**beach.+**")
    page.get_by_label("Word split").fill("Other letters")
    button(page, "Split this way").click()
    expect(page.get_by_test_id("stForm").get_by_text("Only add or remove spaces")).to_be_visible()
    assert [0, 1] in drawn(page, "above")

    grid, head = page.locator(".dvn-scroller"), page.get_by_test_id("glide-cell-2-0")
    grid.click(position={"x": 20, "y": 50})
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key, delay=150)
    page.locator(".gdg-clip-region input").fill("99")
    page.keyboard.press("Enter", delay=150)
    expect(page.get_by_role("tabpanel").get_by_text("must be 0 (the root)")).to_be_in_viewport()
    expect(head).to_have_text("2")


def test_corrections_keep_the_paragraph_and_the_chosen_arc_and_reach_a_minimal_pair(page, offline):
    view = {"text": f"Snow fell. {SHORT}", "part": 2, "model": "adjacent", "parser": "none"}
    visit(page, offline, **view, pair="4-5", tab="edit")
    page.get_by_label("Word split").fill("The littlegirl found a shell on the beach .")
    button(page, "Split this way").click()
    expect(word(page, 1)).to_have_text("little girl")
    expect(page.get_by_role("heading", name="a – shell")).to_be_visible()
    expect(page.get_by_role("combobox", name="This text has 2 sentences")).to_be_visible()

    open_tab(page, "Minimal pair")
    page.get_by_label("A second sentence").fill(SHORT.replace("shell", "crab"))
    page.keyboard.press("Enter")
    titles = page.locator(".st-key-minimal-pair .title", has_text="Adjacent")
    expect(titles).to_contain_text(["4 of 7", "4 of 7"])
    settle(page)
    for index in (0, 2):  # "The" now hangs from "found", in the second sentence alone
        page.locator(f".st-key-minimal-pair [data-word='{index}']").last.click()
    expect(titles).to_contain_text(["4 of 7", "3 of 7"])


def test_a_tap_or_enter_leaves_no_arc_dim(browser, offline):
    with browser.new_context(**LAPTOP, has_touch=True) as context:
        page = context.new_page()
        visit(page, offline)
        arc = main_diagram(page).locator("[data-tier=below-0] [data-low='4'][data-high='5']")
        arc.locator("text").tap()
        expect(page.get_by_role("heading", name="a – shell")).to_be_visible()
        word(page, 2).tap()
        expect(main_diagram(page).locator(".tracing")).to_have_count(0)
        arc.press("Shift+Tab")
        expect(main_diagram(page).locator(".tracing")).to_have_count(1)
        page.keyboard.press("Enter")
        expect(main_diagram(page).locator(".tracing")).to_have_count(0)


def test_exports_hold_the_view_and_a_download_is_asked_about(page, offline):
    visit(page, offline, tab="models", symmetrised=1, **{"with": "gpt2"})
    expect(page.locator(".st-key-_stacked .tier")).to_have_count(3)
    button(page, "Export").click()
    assert (
        downloaded(page, page.get_by_role("button", name="SVG as on screen")).count('data-tier="below') == 2
    )
    assert re.search(r",10\.7\d+,", downloaded(page, button(page, "Matrix as CSV")))  # both directions
    page.keyboard.press("Escape")
    open_tab(page, "Minimal pair")
    page.get_by_label("A second sentence").fill(demo().sentences[1].text)
    page.keyboard.press("Enter")
    see(page, "Words changed")
    settle(page)
    button(page, "Export").click()
    assert "Dogs bark" in downloaded(page, button(page, "Plain text"))

    visit(
        page,
        offline,
        text="Hens lay.",
        parser="none",
        model="adjacent",
        tab="models",
        **{"with": "distilgpt2"},
    )
    expect(page.get_by_role("tabpanel").get_by_role("button", name="Go ahead")).to_be_visible()


def test_a_minimal_pair_follows_a_fixed_split_and_keeps_arabic_in_order(page, offline):
    tree = sentence("كتب ها الولد", "0 1 1")
    fixed = json.loads(to_link(tree))
    fixed[1] = "011"
    pair = {"text": "كتبها الولد", "other": "كتبها الرجل", "tree": json.dumps(fixed)}
    visit(page, offline, lang="ar", model="adjacent", tab="pair", **pair)
    expect(page.locator(".st-key-minimal-pair .word")).to_have_text(
        ["كتب", "ها", "الولد", "كتب", "ها", "الرجل"]
    )
    old, new = page.locator("p", has_text="Words changed").evaluate(
        """(line, words) => words.map((word) => {
            const range = new Range(), text = line.lastChild, start = text.data.indexOf(word);
            range.setStart(text, start), range.setEnd(text, start + word.length);
            return range.getBoundingClientRect().x;
        })""",
        ["الولد", "الرجل"],
    )
    assert old < new
