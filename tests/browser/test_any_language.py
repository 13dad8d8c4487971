from playwright.sync_api import expect

from tests.browser.test_sentence import arcs, main_diagram, type_text, visit


def test_text_in_another_language_gets_an_offer_and_no_score(page, server):
    visit(page, server, model="word2vec", parser="none")
    type_text(page, "Der alte Hund schläft gern.")
    expect(page.get_by_text("This text looks like German, not English.")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue")).to_have_count(0)
    expect(main_diagram(page)).to_have_count(0)
    page.get_by_role("button", name="Score it as it is").click()
    expect(arcs(page)).to_have_count(4)
    page.wait_for_url("**anyway=1**")
    page.reload()
    expect(arcs(page)).to_have_count(4)
