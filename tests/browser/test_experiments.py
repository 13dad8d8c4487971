import io
import json
import shlex

import pandas as pd
import pytest
from playwright.sync_api import expect

from engine.report.tables import records
from tests.browser.corpus_pages import downloaded, see, settle
from tests.tasks.experiments.support import suite

MARKUP = "<img src=x onerror=alert(1)> **b** $x$"


def test_from_an_arc_to_its_construction_and_back_to_a_sentence(page, server, cpmi):
    page.goto(f"{server}/?text=The+little+girl+found+a+shell+on+the+beach.&pair=3-6")
    page.get_by_role("link", name="Find more like this").click()
    pattern = page.get_by_role("textbox", name="Pattern")
    expect(pattern).to_contain_text("X1 -[case]-> B")
    expect(page.locator(".listed").first.locator("mark")).to_have_text(["found", "on"])

    shown = pd.read_csv(io.StringIO(downloaded(page, page.get_by_role("button", name="Results"))))
    page.get_by_role("button", name="Command").click()
    command = shlex.split(page.get_by_test_id("stCode").locator("code").text_content())
    printed = json.loads(cpmi(*command[1:], "--json").out)
    source = {"treebank": "demo", "signature": printed["signature"]}
    assert printed["results"][0] | source == pytest.approx(records(shown)[0])
    assert "X1 -[case]-> B" in source["signature"] and "|pair:A+B|" in source["signature"]
    page.keyboard.press("Escape")

    pattern.fill("pattern { V -[obj]> O }")
    page.get_by_role("button", name="Find").click()
    see(page, "line 1, column 18")
    expect(page.locator(".listed")).to_have_count(0)
    page.go_back()
    listed = page.locator(".listed small").first.text_content().split("DistilBERT ")[1].split(",")[0]
    page.get_by_role("link", name="Open").first.click()
    expect(page.locator(".why.pair h3")).to_have_text("found – on")
    expect(page.locator(".why.total b")).to_have_text(f"{float(listed):.2f}")


def test_a_search_keeps_the_scheme_of_its_arc_and_a_pattern_that_is_only_typed(page, server):
    page.goto(f"{server}/?text=The+little+girl+found+a+shell+on+the+beach.&pair=3-6&scheme=case")
    page.get_by_role("link", name="Find more like this").click()
    see(page, "scheme case")
    expect(page.locator(".listed").first.locator("mark")).to_have_text(["found", "on"])

    (pattern := page.get_by_role("textbox", name="Pattern")).fill(typed := "pattern { A -[amod]-> B }")
    page.get_by_role("combobox", name="Sample").click()
    page.get_by_role("option", name="25", exact=True).click()
    see(page, "of 25 sentences")
    expect(pattern).to_have_value(typed)


def test_uploaded_and_edited_stimuli_survive_a_reload_and_stay_text(page, server, tiny_model):
    page.goto(f"{server}/experiments?experiment=stimuli&experiment_models={tiny_model()}")
    see(page, "48 sentences, 12 items")
    page.get_by_role("button", name="Upload").click()
    content = f"Title\nItem;Condition;Sentence\n1;<i>a</i>;the [cat] [sat]\n1;b;[] [] {MARKUP}\n"
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content.encode("utf-8-sig")}
    page.locator("input[type=file]").set_input_files(file | {"buffer": b"sentence\nthe [cat"})
    see(page, "line 2: The square brackets do not pair up")
    wide = "item,plain,odd\n1,the café’s cat,cat the".encode("cp1252")
    page.locator("input[type=file]").set_input_files(file | {"buffer": wide})
    page.get_by_role("combobox", name="Encoding").click()
    page.get_by_role("option", name="Western Europe").click()
    page.get_by_role("combobox", name="A column for each condition").click()
    for column in ("plain", "odd"):
        page.get_by_role("option", name=column).click()
        settle(page)
    page.get_by_text("choose the columns").click()
    page.get_by_role("button", name="Use these columns").click()
    expect(page.locator(".listed bdi")).to_have_text(["the café's cat", "cat the"])
    page.locator("input[type=file]").set_input_files(file)
    see(page, "mine.csv: 2 sentences, 1 item, 2 conditions")
    page.keyboard.press("Escape")
    expect(page.locator(".listed bdi")).to_have_text(["the cat sat", MARKUP])
    expect(page.locator(".scores td").nth(1)).to_have_text("<i>a</i>")

    settle(page)
    editor = page.get_by_test_id("stDataFrame")
    editor.dblclick(position={"x": editor.bounding_box()["width"] - 40, "y": 52})
    page.locator("#portal textarea").fill("the [dog] [ran]")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Save and score").click()
    see(page, "mine-edited.csv: 2 sentences")
    settle(page)
    page.reload()
    expect(page.locator(".listed bdi")).to_have_text(["the dog ran", MARKUP])

    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Several SyntaxGym suites").click()
    see(page, "sentences in all")
    suites = (suite("a"), suite("b", "(2;%odd%) > (2;%plain%)"))
    page.locator("input[type=file][multiple]").set_input_files(
        [file | {"name": f"{at}.json", "buffer": json.dumps(each).encode()} for at, each in enumerate(suites)]
    )
    see(page, "1.json")
    settle(page)
    page.get_by_role("button", name="Use these suites").click()
    see(page, "8 sentences, 4 items, 2 suites")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Failed items").click()
    page.get_by_role("option", name="b, item 1").click()
    see(page, "we ran. (")


def test_a_row_of_the_example_opens_with_its_surprisal(page, server):
    page.goto(f"{server}/experiments?experiment=stimuli&stimuli=agreement&rows_order=-cpmi")
    first = page.locator(".listed").first
    expect(first).to_contain_text("surprisal of")
    assert "mean_low" in downloaded(page, page.get_by_role("button", name="Conditions"))
    surprisal = float(first.locator("small").text_content().split("” ")[1].split(",")[0])
    page.get_by_role("link", name="Open").first.click()
    expect(page.locator(".notes text").nth(1)).to_have_text(f"{surprisal:.1f}")


def test_regions_come_from_a_sign_or_from_columns(page, server, tiny_model):
    def upload(text):
        file = {"name": "regions.csv", "mimeType": "text/csv", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    page.goto(f"{server}/experiments?experiment=stimuli&experiment_models={tiny_model('gpt2')}")
    see(page, "48 sentences, 12 items")
    page.get_by_role("button", name="Upload").click()
    upload("item,condition,sentence\n1,a,the cat | sat\n")
    see(page, "name it as the separator")
    page.get_by_label("Sign between regions").fill("|")
    page.keyboard.press("Enter")
    expect(page.locator(".listed mark")).to_have_text(["the", "cat", "sat"])
    upload("item,condition,noun,verb\n1,a,the dog,ran\n")
    page.get_by_role("combobox", name="one for each region").click()
    for column in ("noun", "verb"):
        page.get_by_role("option", name=column).click()
        settle(page)
    page.get_by_text("choose the columns").click()
    page.get_by_role("button", name="Use these columns").click()
    expect(page.locator(".listed mark")).to_have_text(["the", "dog", "ran"])
