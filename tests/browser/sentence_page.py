"""What a visitor does and sees on the Sentence page."""

from urllib.parse import urlencode


def visit(page, server, **settings):
    page.goto(f"{server}/?{urlencode(settings, doseq=True)}")


def main_diagram(page):
    return page.locator(".st-key-_arcs")


def arcs(page, tier="below-0"):
    return main_diagram(page).locator(f"[data-tier={tier}] .arc")


def drawn(page, tier="below-0"):
    return sorted(
        arcs(page, tier).evaluate_all("arcs => arcs.map(arc => [+arc.dataset.low, +arc.dataset.high])")
    )


def word(page, index):
    return main_diagram(page).locator(f"[data-word='{index}']")


def uuas(page):
    return page.get_by_test_id("stMetricValue").first


def type_text(page, text):
    box = page.get_by_label("Type a sentence")
    box.fill(text)
    box.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name)


def chips(page):
    return page.locator("[class*=st-key-chip-] p")
