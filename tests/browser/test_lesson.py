"""The lesson in Chromium, on a server with no model on disk and no hub to ask."""

import re

import pytest
from playwright.sync_api import expect

from engine.tasks.lesson.gallery import gallery
from engine.tasks.lesson.text import steps
from tests.browser.corpus_pages import settle

SAY = ".st-key-lesson-say"
SLIDES = {name: len(step.slides) for name, step in steps().items()} | {
    "grow": 7,
    "gallery": len(gallery()),
    "own": 1,
}


@pytest.fixture
def lesson(offline):
    return f"{offline}/lesson"


def test_next_leads_through_every_slide_at_phone_width(page, lesson):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(lesson)
    said = ""
    for name, count in SLIDES.items():
        for _ in range(count):
            if said:
                page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, main.scrollHeight)")
                page.get_by_role("button", name="Next").click()
            page.wait_for_function(
                """([say, said]) => document.querySelector(".stApp")?.dataset.testScriptState === "notRunning"
                    && (document.querySelector(say)?.innerText ?? said) !== said""",
                arg=[SAY, said],
            )
            said = page.locator(SAY).inner_text()
            expect(page.get_by_role("heading", name=steps()[name].title)).to_be_in_viewport()
            assert page.get_by_test_id("stAlert").count() == 0 and not re.search(r"[{}*]|\bnan\b", said)
            assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
            if name != "own":
                expect(
                    page.locator(".figure:has(td, li, section), svg[aria-label^='Arc']").first
                ).to_be_visible()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


def test_drawing_by_mouse_and_keyboard_then_revealing(page, lesson):
    def link(first, second):
        page.locator(f"[data-word='{first}']").click()
        page.locator(f"[data-word='{second}']").press("Enter")

    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(f"{lesson}?step=draw&links=0-99&links=x")
    for count, ends in enumerate([(0, 1), (2, 1), (2, 3)], 1):
        link(*ends)
        expect(page.locator(".arc")).to_have_count(count)
    link(0, 3)
    expect(page.get_by_text("a tree has no loops")).to_be_in_viewport()
    page.locator(".arc[data-high='3']").press("Enter")
    expect(page.locator(".arc")).to_have_count(2)
    page.get_by_role("button", name="Reveal").click()
    expect(page.locator(SAY)).to_have_text("You found 2 of 5. The model found 4, and the baseline 3.")
    expect(page.get_by_role("heading", name="Draw your own tree")).to_be_in_viewport()
    for title in ("Reference tree (model-labelled)", "You: 2 of 5", "DistilBERT: 4", "Adjacent baseline: 3"):
        expect(page.get_by_role("img", name=title)).to_be_visible()


def test_a_link_opens_the_same_slide_and_presenting_needs_only_keys(page, lesson):
    page.goto(f"{lesson}?step=hide")
    page.get_by_role("radiogroup", name="The word to hide").get_by_text("or", exact=True).click()
    expect(page.locator(SAY)).to_contain_text("Seeing “or” makes “coffee”")
    page.get_by_role("button", name="Teach").click()
    expect(page.locator("code")).to_have_text(f"{lesson}?step=hide&hidden=5")
    page.goto(page.locator("code").inner_text())
    expect(page.locator(SAY)).to_contain_text("Seeing “or” makes “coffee”")
    page.get_by_role("button", name="Teach").click()
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("radiogroup")).to_have_count(0)
    expect(page.get_by_role("banner")).to_be_hidden()
    expect(page.get_by_role("button", name="Esc to leave")).to_be_visible()
    assert page.locator(f"{SAY} p").evaluate("say => parseFloat(getComputedStyle(say).fontSize)") > 30
    for key, said in (
        ("ArrowRight", "every pair"),
        ("PageDown", "two directions"),
        ("PageUp", "every pair"),
        ("Space", "two directions"),
        ("ArrowLeft", "every pair"),
    ):
        settle(page)
        page.keyboard.press(key)
        expect(page.locator(SAY)).to_contain_text(said)
    settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Next")).to_be_visible()
    expect(page).to_have_url(f"{lesson}?step=matrix&hidden=5")


def test_arrows_work_after_a_click_on_a_step_and_esc_first_drops_a_word(page, lesson):
    page.goto(lesson)
    page.get_by_role("radio", name="Matrix").click()
    expect(page.locator(SAY)).to_contain_text("every pair")
    settle(page)
    page.keyboard.press("ArrowRight")
    expect(page.locator(SAY)).to_contain_text("two directions")
    page.goto(f"{lesson}?step=draw&present=1")
    page.locator("[data-word='1']").click()
    page.locator(SAY).click()
    page.keyboard.press("Escape")
    expect(page.locator(".picked")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.locator(SAY)).to_contain_text("You found 0")
    expect(page.get_by_role("button", name="Esc to leave")).to_be_visible()
