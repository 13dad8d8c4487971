"""A page is a function of its link: nothing is inherited, and one Back undoes one step."""

import random
import re
import time
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.corpus_pages import click_mark, open_tab, see, settle
from tests.browser.sentence_page import button, chips, main_diagram, type_text, uuas, visit
from tests.browser.server import LAPTOP

SEED, PATIENCE_S = 13, 60
READ = (Path(__file__).parent / "read_view.js").read_text("utf-8")
OPEN = "Open on the Sentence page"


def numbers(text):
    return [float(each) for each in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def reading(page):
    view = page.evaluate(READ)
    shown = " ".join(page.get_by_test_id("stMetricValue").all_inner_texts())
    return view["above"], view["below"], view["charts"], numbers(f"{shown} {view['why']} {view['tables']}")


def steady(page):
    """The trees and numbers, once there are some and they have stopped changing."""
    deadline, last = time.monotonic() + PATIENCE_S, None
    while time.monotonic() < deadline:
        now = reading(page)
        if any(now) and now == last and page.locator("[data-test-script-state=notRunning]").count():
            return now
        last = now
        page.wait_for_timeout(200)
    raise AssertionError(f"{page.url} never came to rest")


def eventually(page, expected):
    deadline = time.monotonic() + PATIENCE_S
    while (now := reading(page)) != expected and time.monotonic() < deadline:
        page.wait_for_timeout(100)
    assert now == expected, page.url


def step(page, action):
    """Something that the visitor does, which leads to another link."""
    before = page.url
    action()
    page.wait_for_url(lambda url: url != before)
    steady(page)


def menu(page, name):
    link = page.get_by_role("banner").get_by_role("link", name=name, exact=True)
    if link.get_attribute("aria-current") != "page":
        step(page, link.click)


def open_card_and_come_back(page, link):
    """The Sentence page shows the card's trees, and one Back shows the list. It ends on the sentence."""
    listed, address = steady(page), page.url
    step(page, link.click)
    expect(main_diagram(page).locator("[data-tier=below-0]")).to_be_attached()
    above, below, _, _ = steady(page)
    assert (above[0], below[0]) in zip(listed[0], listed[1], strict=False)
    page.go_back()
    eventually(page, listed)
    assert page.url == address
    step(page, page.go_forward)


class Wanderer:
    def __init__(self, page):
        self.page, self.chance = page, random.Random(SEED)

    def pick(self, choices):
        expect(choices.first).to_be_visible()
        return choices.nth(self.chance.randrange(choices.count()))

    def switch(self):
        group = self.page.get_by_role("radiogroup", name=self.chance.choice(["Decoder", "Symmetrise"]))
        step(self.page, self.pick(group.get_by_role("radio", checked=False)).click)

    def choose(self, label, options):
        self.page.get_by_role("combobox", name=label).click()
        step(self.page, self.pick(self.page.get_by_role("option", name=options, selected=False)).click)
        self.page.keyboard.press("Escape")

    def set_sentence(self):
        menu(self.page, "Sentence")
        button(self.page, "Settings").click()
        self.switch()
        self.choose("Annotation scheme", re.compile("^(case|det|cop)$"))
        self.page.get_by_test_id("stMetric").first.click(position={"x": 3, "y": 3})

    def browse(self):
        menu(self.page, "Sentence")
        if chips(self.page).count():
            step(self.page, self.pick(chips(self.page)).click)
        step(self.page, button(self.page, "Next").click)
        step(self.page, lambda: self.pick(main_diagram(self.page).locator(".arc")).press("Enter"))

    def set_corpus(self):
        menu(self.page, "Corpus")
        self.switch()

    def from_corpus(self):
        menu(self.page, "Corpus")
        if "analysis=sentences" not in self.page.url:
            step(self.page, lambda: open_tab(self.page, "Sentences"))
        self.choose("Order", re.compile("UUAS|Shortest"))
        open_card_and_come_back(self.page, self.pick(self.page.get_by_role("link", name=OPEN)))

    def from_lesson(self):
        menu(self.page, "Lesson")
        step(self.page, self.page.get_by_role("radiogroup", name="Step").get_by_text("Gallery").click)
        slides = self.page.get_by_role("radiogroup", name="Slide").get_by_role("radio", checked=False)
        step(self.page, self.pick(slides).click)
        open_card_and_come_back(self.page, self.page.get_by_role("link", name="Explore").first)

    def reload(self):
        before = steady(self.page)
        self.page.reload()
        eventually(self.page, before)

    def go_back(self):
        menu(self.page, "Sentence")
        before = steady(self.page)
        step(self.page, button(self.page, "Next").click)
        self.page.go_back()
        eventually(self.page, before)


def test_a_wanderer_sees_at_each_stop_what_a_fresh_browser_sees(page, browser, offline):
    wanderer = Wanderer(page)
    moves = ["set_sentence", "browse", "set_corpus", "from_corpus", "from_lesson", "reload", "go_back"]
    visit(page, offline, model="bert-base", symmetrize="max")
    steady(page)
    with browser.new_context(**LAPTOP) as context:
        fresh = context.new_page()
        for move in wanderer.chance.sample(moves, len(moves)):
            getattr(wanderer, move)()
            seen = steady(page)
            fresh.goto(page.url)
            eventually(fresh, seen)


def test_a_card_opens_with_its_own_settings_and_none_of_the_last_sentences(page, offline):
    visit(page, offline, before="It rained.", scheme="case", lang="de", model="random")
    expect(chips(page)).to_have_count(3)
    menu(page, "Corpus")
    assert page.url == f"{offline}/corpus"
    open_tab(page, "Sentences")
    page.get_by_role("textbox", name="sentence id").fill("demo-012")
    step(page, lambda: page.keyboard.press("Enter"))
    see(page, "UUAS 0.643")
    page.get_by_role("link", name=OPEN).click()
    expect(uuas(page)).to_have_text("0.64")
    expect(chips(page)).to_have_count(0)
    page.go_back()
    expect(page.get_by_role("textbox", name="sentence id")).to_have_value("demo-012")


def test_a_drill_down_hands_on_its_seed_and_decoding_and_is_there_after_back(page, offline):
    page.goto(f"{offline}/corpus?analysis=label&corpus_models=random&seed=7&scheme=det")
    dialog = click_mark(page, ".bars .point", 0)
    step(page, dialog.get_by_role("button", name="2").first.click)
    link = dialog.get_by_role("link", name=OPEN).first
    link.hover()
    assert link.evaluate("link => link.pathname") == "/"  # for a new tab
    open_card_and_come_back(page, link)
    expect(chips(page)).to_have_text(["Scheme: det", "Seed: 7"])


def test_back_returns_to_the_same_pair_of_models(page, offline):
    page.goto(f"{offline}/models?comparison=disagreements&compared=distilbert&compared=lstm&compared=gpt2")
    listed = steady(page)
    page.locator(".st-key-disagreements_model1").get_by_role("combobox").click()
    step(page, page.get_by_role("option", name="GPT-2").click)
    changed = steady(page)
    assert changed != listed
    page.get_by_role("link", name=OPEN).first.click()
    expect(page.locator(".st-key-_stacked [data-tier^=below]")).to_have_count(2)
    page.go_back()
    eventually(page, changed)


def test_context_is_on_show_and_in_the_explanation_and_ends_with_its_sentence(page, server):
    visit(page, server, text="Dogs bark.", parser="none", before="It rained.")
    expect(page.locator(".why.context")).to_have_text("The model also read, before the sentence: It rained.")
    expect(chips(page)).to_have_text(["Context before: It rained.", "Parser: none"])
    type_text(page, "Hens lay eggs.")
    expect(chips(page)).to_have_text(["Parser: none"])


def test_the_menu_takes_the_last_treebank_along_even_if_it_is_the_demo(page, offline):
    def go(name, query=""):
        page.get_by_role("banner").get_by_role("link", name=name, exact=True).click()
        expect(page).to_have_title(f"{name} · CPMI Explorer")
        settle(page)
        assert page.url.partition("?")[2] == query

    for detour in ([], ["Sentence"]):
        page.goto(f"{offline}/models?treebank=UD_English-PUD")
        see(page, "is not on this machine yet")
        page.wait_for_function("window.followsMenu")
        go("Corpus", "treebank=UD_English-PUD")
        page.get_by_role("combobox", name="Treebank").fill("Demo")
        step(page, page.get_by_role("option", name="Demo (model-labelled)").click)
        for name in (*detour, "Models"):
            go(name)


def test_a_missing_treebank_is_named_and_nothing_stands_in_for_it(page, offline):
    visit(page, offline, source="gone.conllu~3fa9c1d2")
    see(page, "gone.conllu is not among your uploads")
    expect(main_diagram(page)).to_have_count(0)
    type_text(page, "Dogs bark at strangers at night.")
    see(page, "sentence demo-002")
