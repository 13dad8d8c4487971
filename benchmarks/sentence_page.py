"""What a visitor of the Sentence page waits for, in Chromium, beside scoring and parsing alone.

python -m benchmarks.sentence_page
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.plain_way import processor, timed
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.service import ScoreService
from engine.tasks.sentence.input import choose
from engine.tasks.sentence.result import Setup, examine_now
from tests.browser.server import QUIET_BROWSER, chromium_path, running_server

SHORT = (
    "Our neighbour painted the old garden gate on Sunday morning.",
    "Several students waited outside the library during the heavy rain.",
    "Her brother repairs antique clocks in a very small shop.",
)
LONG = (
    "After the storm had passed the farmers walked along the river "
    "and counted the sheep that were still missing there.",
    "When the museum opened its new wing last spring many visitors "
    "came from abroad to see the famous marble statues.",
    "The doctor who treated my uncle said that he should rest for a week before going back to the factory.",
)
SETTLE_S = 1.5
# The page notes the time itself, so that no polling takes the processor from the model.
_WATCH = """([word, wanted]) => new Promise((resolve) => {
  const started = performance.now(), seen = {};
  const timer = setInterval(() => {
    const host = [...document.querySelectorAll(".st-key-_arcs *")].find((element) => element.shadowRoot);
    const label = host?.shadowRoot.querySelector("svg")?.getAttribute("aria-label") ?? "";
    if (!label.includes(word) || !label.includes("DistilBERT") || label === wanted) return;
    seen.first ??= performance.now() - started;
    if (label.includes("provisional") || !label.includes("Reference tree")) return;
    clearInterval(timer);
    resolve([seen.first / 1000, (performance.now() - started) / 1000, label]);
  }, 20);
})"""


def wait_for_arcs(
    page: Page, word: str, act: Callable[[], None], unlike: str = ""
) -> tuple[float, float, str]:
    """Seconds to the first tree and to the final one, and the diagram's description."""
    page.evaluate(f"(given) => {{ window.arcs = ({_WATCH})(given) }}", [word, unlike])
    act()
    return page.evaluate("window.arcs")


def enter(page: Page, text: str) -> tuple[float, float, str]:
    box = page.get_by_label("Type a sentence")
    box.fill(text)
    time.sleep(SETTLE_S)
    return wait_for_arcs(page, text[:20], lambda: page.keyboard.press("Enter"))


def click(page: Page, label: str, before: str) -> tuple[float, float, str]:
    page.get_by_test_id("stPopoverBody").get_by_text(label, exact=True).hover()
    time.sleep(SETTLE_S)

    def press() -> None:
        page.mouse.down()
        page.mouse.up()

    return wait_for_arcs(page, "", press, before)


def browser_times(folder: Path) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_BROWSER)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        launched = time.perf_counter()
        with running_server(folder) as (address, server):
            page.goto(address, wait_until="commit")
            page.get_by_label("Type a sentence").wait_for()
            times = {"launch to the first page": time.perf_counter() - launched}
            wait_for_arcs(page, "", lambda: None)
            times["launch to its arcs"] = time.perf_counter() - launched
            if (maps := Path(f"/proc/{server.pid}/maps")).exists():
                print("torch is loaded by then:", "libtorch" in maps.read_text())
            enter(page, "This one waits for the model to load.")
            times["10 words, final"] = statistics.median(enter(page, text)[1] for text in SHORT)
            longs = [enter(page, text) for text in LONG]
            times["20 words, first tree"] = statistics.median(first for first, _, _ in longs)
            times["20 words, final"] = statistics.median(final for _, final, _ in longs)
            cached = [enter(page, text) for text in LONG]
            times["20 words, cached"] = statistics.median(final for _, final, _ in cached)
            switches = [cached[-1]]
            page.get_by_role("button", name="Settings").click()
            for label in ("Upper", "Absolute value", "Lower", "Absolute value", "Sum"):
                switches.append(click(page, label, switches[-1][2]))
            times["20 words, a switch"] = statistics.median(final for _, final, _ in switches[1:])
    return times


def alone_seconds(folder: Path) -> float:
    """Scoring and parsing the same 20-word sentences, with no page."""
    service, setup = ScoreService(ScoreCache(folder)), Setup(resolve_model("distilbert"))
    _, *seconds = (
        timed(examine_now, service, choose(text, "en", []), setup, "reference")[0]
        for text in (SHORT[0], *LONG)
    )
    return statistics.median(seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measured = browser_times(Path(scratch))
        alone = alone_seconds(Path(scratch, "alone"))
    print(processor())
    for what, seconds in measured.items():
        print(f"{what}: {seconds:.2f} s")
    added = measured["20 words, final"] / alone - 1
    print(f"20 words without the page: {alone:.2f} s; the page adds {added:.0%}")
