import io
import json
import re
import shlex
from itertools import islice, permutations

import pandas as pd
import pytest
from playwright.sync_api import expect

from engine.report.tables import records
from engine.treebank.load import load_treebank
from engine.treebank.writer import to_conllu
from tests.browser.corpus_pages import click_mark, downloaded, open_tab, see, settle, upload
from tests.browser.server import running_server
from tests.support import INPUTS, sentence


def conllu(name, *sentences):
    return {"name": name, "mimeType": "text/plain", "buffer": to_conllu(sentences).encode()}


def test_downloads_and_the_command_line_give_the_numbers_on_the_page(page, server, cpmi, tmp_path):
    page.goto(f"{server}/corpus?max_words=10&sample=50&seed=2&scheme=case")
    see(page, "50 of 120 sentences")
    page.get_by_text("Prim", exact=True).click()
    see(page, "decoding prim/sum/signed")
    settle(page)
    table = pd.read_csv(io.StringIO(downloaded(page, page.get_by_role("button", name="CSV"))))
    assert r"\toprule" in downloaded(page, page.get_by_role("button", name="LaTeX"))
    assert downloaded(page, page.get_by_role("button", name="Download plot")).startswith("<svg")

    page.get_by_role("button", name="Export").click()
    command = page.get_by_test_id("stCode").inner_text()
    printed = json.loads(cpmi(*shlex.split(command)[1:], "--json").out)
    [result], source = (
        printed["results"],
        {"treebank": "demo", "scheme": "case", "decoding": "prim/sum/signed"},
    )
    assert result | source | {"signature": printed["signature"]} == pytest.approx(records(table)[0])
    expect(page.locator(".scores")).to_contain_text(f"[{result['uuas_low']:.3f}, {result['uuas_high']:.3f}]")

    report = downloaded(page, page.get_by_role("button", name="Report"))
    page.route("**/report.html", lambda route: route.fulfill(body=report, content_type="text/html"))
    page.goto(f"{server}/report.html")  # the fixture fails the test if it calls outside
    charts = report.count('class="plotly-graph-div"')
    assert charts >= 10
    expect(page.locator(".js-plotly-plot")).to_have_count(charts)


def test_a_bar_leads_to_its_sentences_and_on_to_the_sentence_page(page, server):
    page.goto(f"{server}/corpus?analysis=label")
    dialog = click_mark(page, ".bars .point", 0)
    expect(dialog).to_contain_text("DistilBERT: det arcs")
    dialog.get_by_label("Word or sentence id").fill("AUNT")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("1 sentence; the arcs in question are highlighted")
    dialog.get_by_role("link", name="Open on the Sentence page").first.click()
    expect(page.get_by_role("textbox", name="Type a sentence")).to_have_value(re.compile("from her aunt"))


def test_a_second_gold_file_follows_a_sentence_to_its_page(page, server):
    page.goto(f"{server}/corpus?corpus_models=adjacent&analysis=sentences")
    upload(page, conllu("first.conllu", sentence("a b c", "3 3 0")))
    see(page, "first.conllu (yours): 1 sentence,")
    page.get_by_role("radiogroup", name="Use it as").get_by_text("Second gold file").click()
    upload(page, conllu("chain.conllu", sentence("a b c", "2 3 0")))
    see(page, "UUAS 1.000")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Open on the Sentence page").click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("1.00")


def test_uploads_that_are_refused_or_lack_something_are_explained(page, server):
    page.goto(f"{server}/corpus?corpus_models=adjacent&analysis=wrong&min_words=99")
    see(page, "No sentence of demo passes the length filter")
    page.get_by_label("Fewest words").fill("1")
    page.keyboard.press("Enter")
    see(page, "120 sentences")
    upload(page, conllu("bare.conllu", sentence("a b c", "3 3 0")))
    see(page, "no part-of-speech tags")
    upload(page, INPUTS / "cycle.conllu")
    see(page, "line 13: the heads form a cycle")
    see(page, "bare.conllu (yours): 1 sentence,")
    upload(page, conllu("headless.conllu", sentence("a b c")))
    see(page, "have no heads")
    upload(page, conllu("short.conllu", sentence("Yes .", "0 1")))
    see(page, "an arc needs two words")


def test_an_upload_is_kept_until_it_is_removed_and_then_nothing_stands_in_for_it(page, server):
    page.goto(f"{server}/corpus?corpus_models=adjacent")
    upload(page, conllu("kept.conllu", sentence("a b c", "3 3 0")))
    page.wait_for_url(re.compile("treebank=kept"))
    page.reload()
    see(page, "kept.conllu (yours): 1 sentence,")
    page.get_by_role("button", name="Use your own data").click()
    open_tab(page, "Your uploads")
    row = page.locator("[class*=st-key-upload-]", has_text="kept.conllu")
    row.get_by_role("button", name="Remove").click()
    see(page, "kept.conllu is not among your uploads")
    expect(page.get_by_role("button", name="CSV")).to_have_count(0)


def test_raw_text_is_parsed_and_marked_so(page, server):
    page.goto(f"{server}/corpus")
    page.get_by_role("button", name="Use your own data").click()
    open_tab(page, "Raw text")
    page.get_by_role("textbox", name="Text in any language").fill(
        " ".join(s.text for s in load_treebank("demo").sentences[:2])
    )
    page.get_by_role("button", name="Parse it").click()
    page.wait_for_url(re.compile("treebank=text"))
    page.reload()
    see(page, re.compile(r"2 sentences, \d+ reference arcs \(predicted\)"))


def test_a_run_fills_the_charts_and_can_be_cancelled_resumed_and_left(page, server, tmp_path):
    from tests.tiny_models import save_tiny_model

    def scored():
        return int(re.search(r"([\d,]+) of 3,000 sentences", page.inner_text("body"))[1].replace(",", ""))

    model = save_tiny_model("bert", tmp_path / "tiny")
    orders = islice(permutations("abcdefghijklmnop"), 3000)
    many = [sentence(" ".join(words), " ".join(map(str, range(16)))) for words in orders]
    page.goto(f"{server}/corpus?corpus_models={model}")
    upload(page, conllu("many.conllu", *many))
    see(page, "0 of 3,000")
    page.keyboard.press("Escape")
    expect(page.locator(".js-plotly-plot")).to_have_count(0)  # the demo's chart has gone
    page.get_by_role("button", name="Score the rest").click()
    expect(page.locator(".js-plotly-plot:visible")).to_have_count(1)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    settle(page)
    before = scored()
    assert 0 < before < 3000
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text(f"{before:,} of 3,000 sentences")).to_have_count(0)
    settle(page)
    assert scored() > before

    page.goto(f"{server}/?text=the+cat+sat&parser=none&model={model}")  # a new session: the old tab is gone
    expect(page.get_by_label(re.compile("Arc diagram of: the cat sat tiny: "))).to_be_visible()
    page.get_by_role("link", name="Models").click()
    see(page, "many.conllu (yours): Scoring with tiny")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)


def test_a_classroom_runs_no_corpus_and_opens_no_path(page, tmp_path, no_models):
    file = tmp_path / "private.conllu"
    file.write_text(to_conllu([sentence("a b", "2 0")]))
    with running_server(tmp_path, "--classroom", **no_models) as (address, _):
        page.goto(
            f"{address}/corpus?treebank={file}&second_gold={file}&corpus_models=mbert&corpus_models=distilbert"
        )
        see(page, "There is no treebank called")
        page.goto(f"{address}/corpus?corpus_models=roberta&corpus_models=distilbert")
        expect(page.locator(".scores")).to_contain_text("DistilBERT")
        expect(page.locator(".scores")).not_to_contain_text("RoBERTa")
        page.get_by_role("button", name="Use your own data").click()
        page.locator("input[type=file]").set_input_files(file)
        see(page, "This classroom scores no treebanks")
        expect(page.get_by_role("button", name="Score the rest")).to_have_count(0)
        expect(page.get_by_role("tab", name="Raw text")).to_have_count(0)
        page.goto(f"{address}/languages?language_model={tmp_path}")
        see(page, "try other settings: 20")
        expect(page.get_by_role("button", name="Download them")).to_have_count(0)


def test_options_without_a_control_of_their_own_are_in_the_link_and_open_no_path(page, server):
    page.goto(f"{server}/corpus?limit=9&versus=case&analysis=side")
    see(page, "9 of 120 sentences")
    expect(page.locator(".ytick").last).to_have_text("demo + case")
    page.get_by_text("More options (2 set)").click()
    page.get_by_role("spinbutton", name="Limit").fill("7")
    page.keyboard.press("Enter")
    see(page, "7 of 120 sentences")
    page.go_back()
    see(page, "9 of 120 sentences")
    page.goto(f"{server}/corpus?versus={INPUTS / 'crlf.conllu'}")
    see(page, "There is no treebank called")


def test_an_encoding_ends_with_its_file_and_two_files_of_one_name_stay_apart(page, server):
    page.goto(f"{server}/corpus?corpus_models=adjacent&analysis=sentences")
    first, second = (conllu("same.conllu", sentence("Zoë b c", heads)) for heads in ("3 3 0", "2 3 0"))
    upload(page, first | {"buffer": first["buffer"].decode().encode("latin-1")})
    page.get_by_label("Encoding").fill("latin-1")
    page.keyboard.press("Enter")
    see(page, "same.conllu (yours): 1 sentence,")
    page.get_by_role("radiogroup", name="Use it as").get_by_text("Second gold file").click()
    upload(page, second)  # read as Latin-1, it would have other words
    see(page, "UUAS 1.000")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_test_id("stCode")).to_contain_text(
        re.compile("eval same.conllu .*--scheme 2-same.conllu")
    )
