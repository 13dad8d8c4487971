"""The pages of `cpmi site` in Chromium, from the disk, at a phone's width and with the network off."""

import os
import random
import re
import subprocess
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest
from playwright.sync_api import expect

from engine.errors import CpmiError
from engine.models.resolve import resolve_model
from engine.report.svg import to_svg
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.tasks.lesson import drawing, worked
from engine.tasks.lesson.text import steps
from engine.tasks.site import entries
from engine.tasks.site.pages import write_site
from engine.treebank.reader import read_treebank
from engine.trees.decoding import Decoding
from tests.browser.server import CPMI
from tests.browser.test_lesson import SAY, SLIDES
from tests.support import INPUTS

WIDTH = 390
SHAPES = """arcs => arcs.map(arc => {
  const line = arc.querySelector(".line");
  const { x, width, height } = line.getBBox();
  const pen = [line.getAttribute("stroke-width"), line.getAttribute("stroke-dasharray") ?? "none"];
  const centre = word => arc.ownerSVGElement.querySelector(`[data-word="${word}"] text`).getAttribute("x");
  const place = [x - centre(arc.dataset.low), x + width - centre(arc.dataset.high), height];
  const { low, high } = arc.dataset;
  return [arc.getAttribute("class"), low, high, pen, place.map(each => Math.round(each * 2))].join();
}).sort()"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory, no_models):
    """Written with no model on disk and no hub to ask."""
    folder = tmp_path_factory.mktemp("site")
    variables = {name: str(value) for name, value in (no_models | {"CPMI_CACHE": folder / "cache"}).items()}
    subprocess.run([CPMI, "site", folder / "week 1"], env=os.environ | variables, check=True)
    return folder / "week 1"


@pytest.fixture
def phone(browser):
    context = browser.new_context(offline=True, viewport={"width": WIDTH, "height": 800}, has_touch=True)
    page, faults = context.new_page(), []
    page.on("request", lambda call: call.url.startswith(("file:", "data:")) or faults.append(call.url))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    context.close()
    assert not faults


def visit(page, site, address):
    page.goto(f"{site.as_uri()}/{address}")


def test_next_leads_through_the_whole_lesson_in_under_five_megabytes(phone, site):
    assert sum(file.stat().st_size for file in site.iterdir()) < 5_000_000
    visit(phone, site, "index.html")
    said = ""
    for name, count in SLIDES.items():
        for _ in range(count):
            if said:
                phone.get_by_role("button", name="Next").tap()
            expect(phone.locator(SAY)).not_to_have_text(said, use_inner_text=True)
            said = phone.locator(SAY).inner_text()
            assert phone.locator("h2").inner_text() == steps()[name].title and not re.search("[{}*]", said)
            assert phone.evaluate("document.documentElement.scrollWidth") <= WIDTH
            assert name == "own" or phone.locator("table, section, .arc, .word").first.is_visible()
    expect(phone.get_by_role("button", name="Next")).to_be_disabled()
    expect(phone.get_by_role("contentinfo")).to_contain_text("Only typing a new sentence needs")


def test_a_drawing_survives_reload_and_back_and_gets_its_score(phone, site):
    def link(*ends):
        for word in ends:
            phone.locator(f"[data-word='{word}']").tap()

    visit(phone, site, "index.html#step=draw&links=0-99&links=x&links=1-1")
    for count, ends in enumerate([(0, 1), (2, 1), (2, 3)], 1):
        link(*ends)
        expect(phone.locator(".arc")).to_have_count(count)
    link(0, 3)
    expect(phone.get_by_role("alert")).to_contain_text("“The” and “the” are already connected")
    phone.locator(".arc[data-high='3']").press("Enter")
    phone.get_by_role("button", name="Reveal").tap()
    phone.reload()
    expect(phone.locator(SAY)).to_have_text("You found 2 of 5. The model found 4, and the baseline 3.")
    phone.go_back()
    phone.go_back()
    expect(phone.locator(".title")).to_have_text("Your tree: 3 of 5 links")
    phone.get_by_role("button", name="Present").tap()
    expect(phone.get_by_role("button", name="Esc to leave")).to_be_visible()
    phone.keyboard.press("ArrowRight")
    expect(phone.locator(SAY)).to_contain_text("You found 2 of 5")


@pytest.mark.parametrize("name", worked.DRAWING_SENTENCES)
def test_any_drawing_gets_the_servers_words_and_arcs(phone, site, name):
    scores, chance = worked.demo_scores()[name], random.Random(name)
    sentence, pairs = scores.sentence, list(combinations(range(len(scores.sentence)), 2))
    for clicks in ([], sorted(sentence.edges), *(chance.sample(pairs, count) for count in (2, 6, 15))):
        links = []
        for pair in clicks:
            with suppress(CpmiError):  # a loop, or punctuation
                links = worked.with_link(sentence, links, *pair)
        written = "".join(f"&links={low}-{high}" for low, high in clicks)
        visit(phone, site, f"index.html#step=draw&slide=2&drawn={name}{written}")
        scene = drawing.reveal(sentence, scores, frozenset(links))
        yours, trees = phone.locator(".st-key-lesson-yours"), scene.figures[1].content
        expect(phone.locator(SAY)).to_have_text(scene.words.say.replace("*", ""))
        expect(phone.locator(".more")).to_have_text(scene.words.more)
        expect(yours.locator(".title")).to_have_text(trees.above.title)
        expect(yours.locator(".arc")).to_have_count(len(links))
        phone.get_by_role("contentinfo").evaluate("(footer, svg) => footer.innerHTML = svg", to_svg(trees))
        assert yours.locator(".arc").evaluate_all(SHAPES) == phone.locator("footer .arc").evaluate_all(SHAPES)


def test_models_decoders_and_arcs_switch_and_stay_in_the_link(phone, site):
    def expect_tree(model, decoder):
        [scores] = ScoreService().lookup([Request(resolve_model(model), sentence)])
        edges = scores.edges(Decoding(decoder))
        for low, high in edges:
            expect(arcs.and_(phone.locator(f"[data-low='{low}'][data-high='{high}']"))).to_have_count(1)
        expect(phone.locator(".share b").first).to_have_text(
            f"{len(edges & sentence.edges) / len(edges):.0%}"
        )
        return scores

    sentence, arcs = worked.demo_scores()["demo-055"].sentence, phone.locator("[data-tier='below-0'] .arc")
    visit(phone, site, "index.html#step=gallery")
    phone.get_by_role("link", name="Explore").first.tap()
    expect(phone.get_by_label("Sentence")).to_have_value("demo-018")
    phone.get_by_label("Sentence").select_option(label=sentence.text)
    tidy = expect_tree("distilbert", "eisner").edges()
    phone.get_by_role("button", name="Prim").tap()
    assert expect_tree("distilbert", "prim").edges(worked.PRIM) != tidy
    phone.get_by_role("button", name="GPT-2").tap()
    low, high = min((scores := expect_tree("gpt2", "prim")).edges(worked.PRIM))
    arcs.and_(phone.locator(f"[data-low='{low}'][data-high='{high}']")).locator("text").tap()
    phone.reload()
    expect(phone.locator("h2")).to_have_text(f"{sentence.words[low]} – {sentence.words[high]}")
    expect(phone.locator(".total b")).to_have_text(f"{scores.pair_scores()[low, high]:.2f}")
    assert phone.evaluate("document.documentElement.scrollWidth") <= WIDTH
    phone.go_back()
    phone.go_back()
    expect_tree("distilbert", "prim")


def test_a_teachers_words_stay_text_and_their_paths_stay_private(phone, tmp_path, tiny_model, monkeypatch):
    point = "<img src=x onerror=alert(1)> *a* [b](c) </script> {d} &amp; $e"
    text = (INPUTS / "markup_words.conllu").read_text("utf-8")
    (file := tmp_path / "mine.conllu").write_text(
        f"# phenomenon = <b>X</b>\n# point = {point}\n{text}", "utf-8"
    )
    short = replace(entries.demo(), sentences=entries.demo().sentences[:1])
    monkeypatch.setattr(entries, "demo", lambda: short)
    write_site(tmp_path, file, [resolve_model(str(tiny_model("distilbert")))], ScoreService())
    words = entries.example_choice((own := read_treebank(file)).sentences[0], own).sentence.words
    visit(phone, tmp_path, "index.html#step=own")
    expect(phone.locator(SAY)).to_have_text(f"<b>X</b>. {point}")
    phone.get_by_role("link", name="Explore").tap()
    expect(phone.locator(".word")).to_have_text(list(words))
    expect(phone.locator("[aria-pressed=true]").first).to_have_id("model model-1")
    low, high = min(own.sentences[0].edges)
    visit(phone, tmp_path, f"index.html#step=draw&drawn=own-1&slide=2&links={low}-{high}")
    expect(phone.locator(SAY)).to_contain_text("You found 1 of")
    expect(phone.locator(".st-key-lesson-yours .arc")).to_have_text(f"{words[low]} – {words[high]}")
    assert phone.locator("main :is(img, script)").count() == 0
