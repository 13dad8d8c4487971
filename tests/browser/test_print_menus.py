from playwright.sync_api import expect

from tests.browser.corpus_pages import downloaded, see, settle
from tests.report.printed import Printed


def test_a_chart_and_its_table_are_downloaded_for_print(page, server):
    page.goto(f"{server}/corpus?analysis=label&recall_by_mean_length=1&sample=30")
    see(page, "Mean length of a label's arcs (longer than 1)")
    settle(page)
    page.get_by_role("button", name="For print").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="PDF").click()
    figure = Printed(download.value.path().read_bytes())
    assert figure.fits_a_column() and "nsubj" in figure.text
    assert "DistilBERT" in downloaded(page, page.get_by_role("button", name="Compact table"))


def test_a_word_without_a_font_is_named_in_the_export_menu(page, server):
    page.goto(f"{server}/?text=Otters+a%CD%B8b+juggle&model=adjacent&parser=none")
    expect(page.locator(".word").first).to_have_text("Otters")
    settle(page)
    page.get_by_role("button", name="Export").click()
    see(page, "No font on this computer")
    expect(page.get_by_role("button", name="PDF", exact=True)).to_be_disabled()
    expect(page.get_by_role("button", name="Live page")).to_be_enabled()
