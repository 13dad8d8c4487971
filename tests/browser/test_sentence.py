import json
import xml.etree.ElementTree as ET

from playwright.sync_api import expect

from engine.tasks.sentence.edit import to_link
from engine.treebank.reader import read_treebank
from tests.browser.sentence_page import arcs, drawn, main_diagram, type_text, uuas, visit, word
from tests.support import INPUTS, sentence

DEMO = "The little girl found a shell on the beach."


def test_a_typed_sentence_gets_the_arcs_that_the_command_line_gives(page, server, cpmi):
    text = "Two otters juggled pebbles near the weir."
    visit(page, server)
    expect(page.get_by_text("model-labelled reference tree")).to_be_visible()
    type_text(page, text)
    expect(page.get_by_text("predicted by our UD parser")).to_be_visible()
    expect(main_diagram(page).locator(".title").last).to_contain_text("DistilBERT: ")
    expected = json.loads(cpmi("parse", text, "--reference", "reference", "--format", "json").out)
    assert (drawn(page), drawn(page, "above")) == (expected["edges"], expected["reference"]["edges"])
    assert main_diagram(page).bounding_box()["y"] + main_diagram(page).bounding_box()["height"] < 768


def test_a_cold_link_opens_the_same_view_and_switches_are_live(page, server, cpmi):
    def edges(*flags):
        return json.loads(cpmi("parse", DEMO, "--model", "bert-base", "--format", "json", *flags).out)[
            "edges"
        ]

    visit(page, server, model="bert-base", decoder="prim", symmetrize="lower", abs=1)
    expect(main_diagram(page)).to_contain_text("BERT base: ")
    assert drawn(page) == edges("--decoder", "prim", "--symmetrize", "lower", "--abs")
    page.get_by_role("button", name="Settings").click()
    page.get_by_text("Upper", exact=True).click()
    page.wait_for_url("**symmetrize=upper**")
    page.reload()
    expect(arcs(page)).to_have_count(8)
    assert drawn(page) == edges("--decoder", "prim", "--symmetrize", "upper", "--abs")


def test_next_and_the_browsers_back_button(page, server):
    visit(page, server)
    page.get_by_role("button", name="Next").click()
    page.wait_for_url("**demo-002**")
    expect(page.get_by_text("sentence demo-002")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Type a sentence")).to_have_value(DEMO)
    expect(page.get_by_text("sentence demo-001")).to_be_visible()


def test_hovering_and_clicking_an_arc_or_a_cell_shows_why(page, server):
    visit(page, server)
    word(page, 5).hover()
    expect(main_diagram(page).locator(".word.traced")).to_have_text(["found", "a", "shell", "beach"])
    main_diagram(page).locator("[data-tier=below-0] [data-low='4'][data-high='5'] text").click()
    expect(page.get_by_role("heading", name="a – shell")).to_be_visible()
    expect(page.get_by_text("Top guesses:")).to_have_count(4)
    expect(page.locator(".why .ratio")).to_have_count(2)
    grid = page.locator(".st-key-_heatmap .grid")
    cell = grid.bounding_box()["width"] / 10
    grid.click(position={"x": 1.5 * cell, "y": 0.5 * cell})
    expect(page.get_by_role("heading", name="The – little")).to_be_visible()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="The – girl")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save as SVG").click()
    assert ET.parse(download.value.path()).getroot().tag.endswith("svg")


def test_editing_a_head_a_cycle_and_undo(page, server):
    visit(page, server)
    expect(uuas(page)).to_have_text("0.62")
    word(page, 8).click(), word(page, 5).click()  # "on the beach" now modifies "shell"
    expect(page.get_by_text("edited by you.")).to_be_visible()
    word(page, 2).press("Enter"), word(page, 1).press("Enter")
    expect(page.get_by_text("that would be a cycle")).to_be_visible()
    word(page, 0).click(), word(page, 1).click()
    expect(uuas(page)).to_have_text("0.50")
    page.get_by_role("button", name="Undo").click()
    expect(uuas(page)).to_have_text("0.62")
    page.wait_for_url(lambda url: "tree=" in url and "%5B2%2C2%2C3" in url)
    page.reload()
    expect(page.get_by_text("edited by you.")).to_be_visible()
    expect(arcs(page, "above")).to_have_count(8)
    assert [5, 8] in drawn(page, "above")


def test_pasting_conllu_and_fixing_the_split(page, server):
    visit(page, server, tab="edit", model="adjacent")
    page.get_by_label("Or paste one sentence").fill(
        "1\tSnow\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tfell\t_\tVERB\t_\t_\t0\troot\t_\t_"
    )
    page.get_by_role("button", name="Use this tree").click()
    expect(uuas(page)).to_have_text("1.00")
    expect(page.get_by_label("Word split")).to_have_value("Snow fell")
    page.get_by_label("Word split").fill("S now fell")
    page.get_by_role("button", name="Split this way").click()
    expect(main_diagram(page).locator(".word")).to_have_text(["S", "now", "fell"])
    assert drawn(page, "above") == [[1, 2]]


def test_each_download_is_the_command_lines_file(page, server, cpmi, tmp_path):
    from engine.tasks.sentence.files import FORMATS

    visit(page, server)
    page.get_by_role("button", name="Export").click()
    for name, form in FORMATS.items():
        with page.expect_download() as download:
            page.get_by_role("button", name=form.title, exact=True).click()
        assert cpmi("parse", DEMO, "--format", name, "-o", tmp_path / form.file_name).code == 0
        assert (
            download.value.path().read_bytes() == (tmp_path / download.value.suggested_filename).read_bytes()
        )
    assert ET.parse(tmp_path / "arcs.svg").getroot().tag.endswith("svg")

    visit(page, server, text="Hens don't lay.", words=1, model="random", seed=3, parser="none")
    expect(main_diagram(page).locator(".word")).to_have_text(["Hens", "don't", "lay."])
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON", exact=True).click()
    run = cpmi("parse", "Hens don't lay.", "--words", "--model", "random", "--seed", "3", "--format", "json")
    assert download.value.path().read_text("utf-8") == run.out


def test_awkward_words_stay_text_everywhere_on_the_page(page, server):
    files = ("markup_words", "formula_words", "special_token_words")
    words = [each.words[2] for file in files for each in read_treebank(INPUTS / f"{file}.conllu").sentences]
    words += ["->", "www.example.org", "a@b.co", ":material/home:", "twice", "twice"]
    tree = sentence(" ".join(words), "0" + " 1" * (len(words) - 1))
    visit(page, server, text=tree.text, tree=to_link(tree), model="random", tab="pair", other=DEMO)
    expect(main_diagram(page).locator(".word")).to_have_text(words)
    changed = page.locator("p", has_text="Words changed")
    expect(changed).to_be_visible()
    assert " ".join(words) in changed.text_content().replace("\u2060", "")
    assert changed.locator("*").count() == 1  # its own bold lead, and no markup from the words
    expect(page.locator(".st-key-_heatmap text.row")).to_have_text(words)


def test_side_by_side_and_a_paragraph(page, server):
    visit(page, server, tab="models", **{"with": ["bert-base", "adjacent"]})
    expect(page.locator(".st-key-_stacked .tier")).to_have_count(4)
    type_text(page, f"Snow fell. {DEMO} Nobody minded.")
    page.get_by_role("combobox", name="This text has 3 sentences").click()
    page.get_by_role("option", name="2. The little girl").click()
    expect(page.get_by_text("model-labelled reference tree")).to_be_visible()


def test_bad_input_gets_a_message(page, server):
    cases = [
        ({"text": " "}, "The text is empty"),
        ({"text": "word " * 201}, "limit for scoring is 200"),
        ({"text": "?!", "model": "adjacent"}, "nothing to link"),
        ({"model": "./absent", "decoder": "x", "pair": "9-99", "context": "-1"}, "Unknown model"),
        ({"tree": "[1]"}, "link is damaged"),
        ({"text": "Der Hund bellt.", "lang": "de", "model": "random", "parser": "none"}, "parser is off"),
    ]
    for settings, message in cases:
        visit(page, server, **settings)
        expect(page.get_by_text(message)).to_be_visible()
        expect(page.get_by_label("Type a sentence")).to_be_visible()
        expect(page.get_by_text("Something went wrong")).to_have_count(0)


def test_a_long_job_asks_first_shows_a_provisional_tree_and_gives_way_to_new_text(page, server):
    visit(page, server, text=" ".join(["the old dog ran after a cat and"] * 12), parser="none")
    expect(page.get_by_text("Scoring this with DistilBERT will take")).to_be_visible()
    page.get_by_role("button", name="Go ahead").click()
    expect(main_diagram(page)).to_contain_text("DistilBERT (provisional)")
    expect(page.get_by_test_id("stProgress")).to_be_visible()
    type_text(page, "Hens lay eggs.")
    expect(arcs(page)).to_have_count(2)
    expect(page.get_by_test_id("stProgress")).to_have_count(0)


def test_with_no_model_and_no_hub_the_demo_works_and_new_text_says_why(page, offline):
    visit(page, offline, pair="4-5")
    expect(page.locator(".why .ratio")).to_have_count(2)
    expect(page.get_by_text("Top guesses appear once the model is downloaded")).to_be_visible()
    type_text(page, "Hens lay eggs.")
    expect(page.get_by_text("hub cannot be reached")).to_be_visible()
