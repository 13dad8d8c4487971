"""What a visitor of the Sentence page waits for, in Chromium, beside scoring and parsing alone.

python -m benchmarks.sentence_page [--short]

With --short it measures only what the page adds to a new sentence.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.plain_way import processor, timed
from engine.corpus.study import Analyst
from engine.scoring.cache import ScoreCache
from engine.scoring.service import ScoreService
from engine.tasks.sentence.options import Options
from engine.tasks.sentence.task import run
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
FIRST = "This one waits for the model to load."
SETTLE_S = 0.8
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


def typed(page: Page, text: str) -> None:
    page.get_by_label("Type a sentence").fill(text)
    time.sleep(SETTLE_S)


def enter(page: Page, text: str) -> tuple[float, float, str]:
    typed(page, text)
    return wait_for_arcs(page, text[:20], lambda: page.keyboard.press("Enter"))


def click(page: Page, label: str, before: str) -> tuple[float, float, str]:
    page.get_by_test_id("stPopoverBody").get_by_text(label, exact=True).hover()
    time.sleep(SETTLE_S)

    def press() -> None:
        page.mouse.down()
        page.mouse.up()

    return wait_for_arcs(page, "", press, before)


def processor_seconds(server: int) -> np.ndarray:
    """Of the server and of the browser, so far."""
    used = np.zeros(2)
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            used[int(process.pid != server)] += sum(process.cpu_times()[:2])
    return used


def compared(page: Page, server: int, alone: Callable[[str], object], text: str) -> dict[str, float]:
    """One sentence on the page, and at once without it, so that both meet the same load."""
    typed(page, text)
    before = processor_seconds(server)
    first, final, _ = wait_for_arcs(page, text[:20], lambda: page.keyboard.press("Enter"))
    in_server, in_browser = processor_seconds(server) - before
    time.sleep(SETTLE_S)
    started = time.process_time()
    seconds = timed(alone, text)[0]
    return {
        "20 words, first tree": first,
        "20 words, final": final,
        "20 words without the page": seconds,
        "processor time of the server": in_server,
        "processor time of the browser": in_browser,
        "processor time without the page": time.process_time() - started,
    }


def browser_times(folder: Path, is_short: bool) -> pd.DataFrame:
    """A column a step, and a row a repetition."""
    analyst = Analyst(ScoreService(ScoreCache(folder / "alone")))

    def alone(text: str) -> None:
        run(Options(text=text, model="distilbert", reference="reference"), analyst)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_BROWSER)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        launched = time.perf_counter()
        with running_server(folder) as (address, server):
            page.goto(address, wait_until="commit")
            page.get_by_label("Type a sentence").wait_for()
            rows = [{"launch to the first page": time.perf_counter() - launched}]
            wait_for_arcs(page, "", lambda: None)
            rows.append({"launch to its arcs": time.perf_counter() - launched})
            if (maps := Path(f"/proc/{server.pid}/maps")).exists():
                print("torch is loaded by then:", "libtorch" in maps.read_text())
            alone(FIRST)
            enter(page, FIRST)
            rows += (compared(page, server.pid, alone, text) for text in LONG)
            if is_short:
                return pd.DataFrame(rows)
            rows += ({"10 words, final": enter(page, text)[1]} for text in SHORT)
            shown = ""
            for text in LONG:
                _, seconds, shown = enter(page, text)
                rows.append({"20 words, cached": seconds})
            page.get_by_role("button", name="Settings").click()
            for label in ("Upper", "Absolute value", "Lower", "Absolute value", "Sum"):
                _, seconds, shown = click(page, label, shown)
                rows.append({"20 words, a switch": seconds})
    return pd.DataFrame(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        times = browser_times(Path(scratch), "--short" in sys.argv)
    print(processor())
    for what, seconds in times.items():
        print(f"{what}: {seconds.median():.2f} s ({seconds.min():.2f} to {seconds.max():.2f})")
    work = times.filter(like="processor time of").sum(axis=1, min_count=1)
    for what, added in {
        "the wait": times["20 words, final"] / times["20 words without the page"] - 1,
        "the processor time": work / times["processor time without the page"] - 1,
    }.items():
        print(f"The page adds {added.median():.0%} to {what} ({added.min():.0%} to {added.max():.0%})")
