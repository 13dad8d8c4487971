"""`make docs` takes the manual's pictures in Chromium: `python -m tools.screenshots [NAME ...]`."""

import io
import sys
import tempfile

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from engine.paths import APP_ROOT
from tests.browser.server import QUIET_BROWSER, chromium_path, running_server

FOLDER = APP_ROOT / "docs" / "pictures"
COLOURS = 128  # a page has few, and a palette makes the file a third of the size
PATIENCE_MS = 180_000
ARCS, CHART = "[data-tier^=below] [data-low]", ".js-plotly-plot .cartesianlayer"
# A picture's link, and what must be drawn before it is taken.
PICTURES = {
    "sentence": ("", ".why"),
    "corpus": ("corpus?analysis=length", CHART),
    "models": ("models", CHART),
    "schemes": ("schemes", ARCS),
}
HEIGHTS = {"sentence": 1000}


def take(page: Page, address: str, name: str) -> None:
    link, drawn = PICTURES[name]
    page.set_viewport_size({"width": 1280, "height": HEIGHTS.get(name, 760)})
    page.goto(f"{address}/{link}")
    page.locator(drawn).first.wait_for(state="attached")
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    last = b""
    while (picture := page.screenshot(animations="disabled")) != last:  # charts resize after they appear
        last = picture
        page.wait_for_timeout(1000)
    Image.open(io.BytesIO(picture)).quantize(COLOURS, Image.Quantize.FASTOCTREE).save(
        FOLDER / f"{name}.png", optimize=True
    )


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server(folder) as (address, _),
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_BROWSER).new_page()
        page.set_default_timeout(PATIENCE_MS)
        for name in sys.argv[1:] or PICTURES:
            take(page, address, name)


if __name__ == "__main__":
    main()
