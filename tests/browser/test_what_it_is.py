"""Pages say which sentences they count, and their charts can be read and clicked."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from engine.models.catalogue import CATALOGUE
from engine.treebank.reader import read_text
from engine.treebank.writer import to_conllu
from tests.browser.corpus_pages import downloaded, open_tab, see, settle
from tests.browser.server import running_server
from tests.support import sentence

KAZAKH = "UD_Kazakh-KTB@r1.3"
PHONE = {"width": 390, "height": 800}
TEACHERS = "# phenomenon = PP attachment\n" + to_conllu([sentence("dogs bark at night", "2 0 4 2")])
LABEL_FAULTS = """chart => {
  const labels = [...chart.querySelectorAll("svg text")].filter(text => text.textContent.trim());
  const boxes = labels.map(text => text.getBoundingClientRect());
  const cut = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
  const isFaulty = (text, at) => parseFloat(getComputedStyle(text).fontSize) < 11
    || boxes.some((box, other) => other !== at && cut(box, boxes[at]));
  return labels.filter(isFaulty).map(text => text.textContent);
}"""


@pytest.fixture(scope="module")
def address(browser, shared, tmp_path_factory):
    """A server with two treebanks and a teacher's file, whose sentence is too long for it to score."""
    folder = tmp_path_factory.mktemp("labels")
    (folder / "examples.conllu").write_text(TEACHERS)
    for name in ("r2.7/UD_English-PUD", "r1.3/UD_Kazakh-KTB"):
        (link := folder / "treebanks" / name).parent.mkdir(parents=True)
        link.symlink_to(shared.resolve() / "treebanks" / name)
    flags = ("--examples", "examples.conllu", "--max-words", 3)
    with running_server(folder, *flags, CPMI_TREEBANKS=folder / "treebanks", HF_HOME=folder) as (address, _):
        yield address


def test_the_splits_are_offered_and_named(page, address):
    page.goto(f"{address}/schemes?treebank={KAZAKH}")
    see(page, "The test split, transformed")
    page.get_by_role("radiogroup", name="Split").get_by_text("All").click()
    whole = downloaded(page, page.get_by_role("button", name="The whole treebank, transformed"))
    assert len(read_text(whole, "whole")) == 450
    open_tab(page, "Changes in the treebank")
    see(page, "(all splits), 450 sentences")
    table = pd.read_csv(io.StringIO(downloaded(page, page.get_by_role("button", name="CSV"))))
    assert table[["treebank", "split"]].drop_duplicates().to_numpy().tolist() == [[KAZAKH, "all"]]


def test_only_the_fair_part_of_what_is_scored_counts(page, address):
    page.goto(f"{address}/corpus?treebank=UD_English-PUD&corpus_models=mbert")
    see(page, "(test split): 200 of 1,000 sentences")
    see(page, "scored, but outside the fair sample")
    expect(page.get_by_role("button", name="A sample of")).to_have_count(0)
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("--every 5")
    page.goto(f"{address}/corpus?treebank=UD_English-PUD&corpus_models=xlm-r")
    expect(page.get_by_role("button", name="A sample of")).to_contain_text("MB")


def test_the_middle_of_a_bar_opens_that_bar_and_a_phrase_is_found(page, address):
    page.goto(f"{address}/corpus?analysis=length")
    bar = page.locator(".bars .point").nth(2)  # the random baseline's mark is at half its height
    expect(bar).to_be_attached()
    settle(page)
    bar.evaluate("bar => bar.scrollIntoView({block: 'center'})")
    box = bar.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y - 1)
    expect(page.locator(".hovertext")).to_be_attached()
    page.mouse.click(x, y)
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading").first).to_contain_text("DistilBERT")
    page.keyboard.press("Escape")
    open_tab(page, "Sentences")
    page.get_by_label("Word or sentence id").fill("little girl")
    page.keyboard.press("Enter")
    see(page, "1 sentence.")
    expect(page.get_by_label(re.compile("Arc diagram of: The little girl"))).to_be_visible()


def test_a_13th_model_is_named_as_left_out(page, address):
    names = [name for name, row in CATALOGUE.items() if row.revision][:4]
    names += [f"distilbert:attention-{layer}" for layer in range(1, 7)] + ["random", "lengthmatched"]
    page.goto(f"{address}/models?" + "&".join(f"compared={name}" for name in (*names, "adjacent")))
    see(page, "At most 12 models are compared at once. Left out: Adjacent baseline.")


def test_charts_are_readable_on_a_phone_and_the_win_rates_add_up(page, address):
    page.set_viewport_size(PHONE)
    for link, count in (("models", 1), ("schemes?view=parser", 3)):
        page.goto(f"{address}/{link}")
        charts = page.locator(".js-plotly-plot:has(.xtick)")
        expect(charts).to_have_count(count)
        settle(page)
        assert [chart.evaluate(LABEL_FAULTS) for chart in charts.all()] == [[]] * count
    counts = re.findall(r"\((\d+)\)", " ".join(charts.nth(1).locator(".ytick").all_text_contents()))
    see(page, f"of our {sum(map(int, counts))} comparisons")


def test_the_statuses_are_explained(page, address):
    page.goto(f"{address}/replication?paper=parser")
    see(page, "Status same data: The same corpus, but our own parser")
    expect(page.get_by_text("same protocol")).to_have_count(0)


def test_the_teachers_examples_stay_and_reveal_needs_no_model(page, address):
    page.goto(f"{address}/lesson?step=own")
    see(page, "PP attachment.")
    page.get_by_role("button", name="Use a file of examples").click()
    data = ("# point = Mine\n" + to_conllu([sentence("a b c d", "2 0 2 3")])).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "mine.conllu", "mimeType": "text/plain", "buffer": data}
    )
    page.wait_for_url(re.compile("examples=mine"))
    page.reload()
    expect(page.locator(".st-key-lesson-say")).to_have_text("Mine")
    page.get_by_role("combobox", name="File").click()
    page.get_by_role("option", name="Class examples").click()
    see(page, "PP attachment.")

    page.goto(f"{address}/lesson?step=draw&drawn=own-1&links=0-1&slide=2")
    see(page, "That is 4 words")
    see(page, "You found 1 of 3, and the baseline 2.")
    page.goto(f"{address}/lesson?step=draw&drawn=own-1&examples=gone.conllu~0123abcd")
    see(page, "gone.conllu is not among your uploads")
    expect(page.get_by_label("Arc diagram of")).to_have_count(0)
