"""What a visitor does on the Corpus, Models and Languages pages."""

from playwright.sync_api import expect


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def settle(page):
    page.wait_for_timeout(300)
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def click_mark(page, selector, place):
    """Plotly takes a click only where it has seen the pointer hover. Returns the dialog that opens."""
    mark = page.locator(selector).nth(place)
    expect(mark).to_be_attached()
    settle(page)
    mark.evaluate("mark => mark.scrollIntoView({block: 'center'})")
    box = mark.bounding_box()
    x, y = box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.5
    page.mouse.move(x - 1, y)
    expect(page.locator(".hovertext")).to_be_attached()
    page.mouse.click(x, y)
    return page.get_by_role("dialog")


def upload(page, file, tab="Treebank file"):
    """The menu stays open."""
    if not page.get_by_role("tab", name=tab).is_visible():
        page.get_by_role("button", name="Use your own data").click()
    open_tab(page, tab)
    settle(page)
    page.get_by_role("tabpanel", name=tab).locator("input[type=file]").set_input_files(file)


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_text(encoding="utf-8")


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
