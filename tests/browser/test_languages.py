import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.corpus_pages import click_mark, downloaded, open_tab, see
from tests.browser.server import running_server


def test_ours_and_the_published_counts_show_with_no_treebank_and_no_model(page, server):
    page.goto(f"{server}/languages")
    expect(page.locator(".ytick")).to_have_count(20)
    see(page, "Multilingual BERT, ours")
    see(page, "Our interval holds the published UUAS in")
    see(page, "Hoover, Du, Sordoni")
    expect(page.get_by_role("button", name="Download them")).to_be_visible()


def test_ours_stands_beside_the_published_and_translations_are_aligned_by_id(page, shared, tmp_path):
    with running_server(tmp_path, CPMI_TREEBANKS=shared / "treebanks/r2.7", HF_HOME=tmp_path) as (address, _):
        page.goto(f"{address}/languages?language_model=adjacent&sample=1000&measured=English&measured=Polish")
        see(page, "Adjacent baseline, ours")
        table = pd.read_csv(io.StringIO(downloaded(page, page.get_by_role("button", name="CSV")))).dropna()
        assert list(table["language"]) == ["English", "Polish"]
        assert list(table["uuas"]) == list(table["published_adjacent"])
        expect(click_mark(page, ".subplot.x2y .trace:last-child .point", 0)).to_contain_text(
            "1,000 sentences"
        )
        page.keyboard.press("Escape")
        open_tab(page, "One sentence across languages")
        diagrams = page.get_by_label("Arc diagram of")
        expect(diagrams).to_have_count(2)
        page.get_by_role("combobox", name="Sentence").fill("n01003007")
        page.get_by_role("option", name="n01003007").click()
        expect(page.get_by_label(re.compile("Arc diagram of: (. 5,000|5 tys)"))).to_have_count(2)

        page.goto(f"{address}/languages?across=one&shown=German&shown=French")
        expect(page.get_by_role("combobox", name="Sentence")).to_have_value(re.compile("^w01080129: "))
