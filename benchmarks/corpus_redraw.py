"""Corpus analyses from a full cache: python -m benchmarks.corpus_redraw [engine] [browser] [sliders]

The sentences are English PUD's, repeated with a changed last word, and the tables are random: no model runs.

With five models and 1,000 sentences, a click on a decoding control takes 0.38 to 0.57 s to new numbers in
Chromium, on 2 cores of an Intel Xeon at 2.6 GHz. A move of a recipe's slider takes 0.44 to 0.60 s, on 2 cores
of an AMD EPYC with AVX2.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from engine.corpus.corpus import Scheme
from engine.corpus.selection import Selection
from engine.corpus.study import Analyst, Study
from engine.models.catalogue import ENGLISH_RECIPE
from engine.models.protocol import ScoreTable
from engine.models.recipe_file import recipe_json
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.scoring.cache import ScoreCache
from engine.scoring.disk_store import DiskStore, Entry
from engine.scoring.request import treebank_requests
from engine.scoring.service import ScoreService
from engine.tasks.evaluate.analyses.common.uuas import uuas_columns
from engine.tasks.evaluate.analyses.registry import analysis_named
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Treebank
from engine.treebank.writer import to_conllu
from engine.trees.decoding import Decoding

MODELS = tuple(map(resolve_model, ("distilbert", "bert-base", "mbert", "roberta", "distilgpt2")))
CHANGES: dict[str, dict] = {
    "symmetrize": {"decoding": Decoding(symmetrize="max")},
    "decoder": {"decoding": Decoding("prim")},
    "length filter": {"selection": Selection(max_words=25)},
    "scheme": {"scheme": Scheme(("case",))},
}
NUMBERS = "document.querySelector('.scores, .st-key-verdict').innerText"
TABS = ("recall_by_label", "perplexity_fit", "score_by_distance", "decoding_grid", "jaccard")


def cached_treebank(folder: Path, copies: int, models: tuple[ModelSpec, ...] = MODELS) -> Treebank:
    """It is written to `folder`, and the models' tables to the cache there."""
    path, pud = folder / "treebanks" / f"pud{copies}.conllu", load_treebank("UD_English-PUD").sentences
    path.parent.mkdir(exist_ok=True)
    sentences = [
        replace(each, words=(*each.words[:-1], f"{each.words[-1]}{copy}"), sent_id="", rows=(), comments=())
        for copy in range(copies)
        for each in pud
    ]
    path.write_text(to_conllu(sentences), encoding="utf-8")
    treebank, generator = load_treebank(path), np.random.default_rng(0)
    for spec in models:
        requests = treebank_requests(spec, treebank, range(len(treebank)))
        tables = (ScoreTable(-8 * generator.random(each.wanted.shape, np.float32)) for each in requests)
        entries = [
            Entry(each.key, each.identity, table) for each, table in zip(requests, tables, strict=True)
        ]
        DiskStore(folder / "cache").write(entries)
    return treebank


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def visit(folder: Path, treebank: Treebank) -> Iterator[tuple[str, float]]:
    """What the server does for a visitor who opens the page, then changes one thing at a time."""
    analyst, study = Analyst(ScoreService(ScoreCache(folder / "cache"))), Study(treebank, MODELS)

    def draw(name: str = "accuracy", **change: object) -> None:
        analysis = analysis_named(name)
        comparison = analyst.compare(analyst.survey(replace(study, **change)))  # type: ignore[arg-type]
        analysis.part(replace(comparison, chosen=comparison.chosen[: len(analysis.pickers) or None]))

    yield "first view, from disk", seconds(draw)
    yield from ((name, seconds(partial(draw, **change))) for name, change in CHANGES.items())
    yield from ((f"{analysis_named(name).tab.lower()} tab", seconds(partial(draw, name))) for name in TABS)


def measure(folder: Path, name: str) -> dict[str, float]:
    """To be run in a fresh process, so that neither size finds the other's memory."""
    treebank, process = load_treebank(folder / "treebanks" / name), psutil.Process()
    list(visit(folder, replace(treebank, sentences=treebank.sentences[:20])))  # loads numba and Plotly
    before, grown, times = process.memory_info().rss, 0, {}
    for step, taken in visit(folder, treebank):
        times[step], grown = taken, max(grown, process.memory_info().rss - before)
    if len(treebank) == 1000:
        one_model(folder, load_treebank(folder / "treebanks" / name))
    return times | {"all of these": sum(times.values()), "memory added, MB": grown / 1e6}


def one_model(folder: Path, treebank: Treebank) -> None:
    analyst = Analyst(ScoreService(ScoreCache(folder / "cache")))
    study = Study(treebank, MODELS[:1])
    reading = seconds(lambda: analyst.survey(study))
    comparison = analyst.compare(analyst.survey(study))
    scoring = seconds(lambda: uuas_columns(comparison, [comparison.edges(MODELS[0].name)]))
    print(
        f"One model, 1,000 sentences: {reading:.2f} s to read the cache, {scoring:.2f} s to decode and score"
    )


def engine(folder: Path, small: Treebank) -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        few = fresh.submit(measure, folder, small.name).result()
        many = fresh.submit(measure, folder, cached_treebank(folder, 10).name).result()
    print(f"{'Five models':24}{'1,000':>8}{'10,000':>8}{'ratio':>8}")
    for name in few:
        print(f"{name:24}{few[name]:8.2f}{many[name]:8.2f}{many[name] / few[name]:8.1f}")


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def browser(folder: Path, treebank: Treebank) -> None:
    def click(label: str, page: Any) -> None:
        page.get_by_text(label, exact=True).click()

    models = "&".join(f"corpus_models={spec.name}" for spec in MODELS)
    labels = ("Max", "Upper", "Prim", "Absolute value", "Eisner")
    in_chromium(folder, f"corpus?treebank={Path(treebank.name).stem}&{models}", labels, click)


def sliders(folder: Path, treebank: Treebank) -> None:
    """Those of the English recipe, without the fingerprints that would leave half of the sentences out."""

    def move(label: str, page: Any) -> None:
        page.get_by_role("slider", name=label).press("End")

    shipped = resolve_model(ENGLISH_RECIPE)
    cached_treebank(folder, 1, shipped.models)
    content = json.loads(recipe_json(shipped)) | {"fingerprints": ""}
    (path := folder / "recipe.json").write_text(json.dumps(content), encoding="utf-8")
    link = f"models?treebank={Path(treebank.name).stem}&compared={path}&comparison=recipe"
    in_chromium(
        folder, link, ("Rare head", "Neighbours", "Within a run", "Head ends a run", "Distance"), move
    )


def in_chromium(folder: Path, link: str, labels: Sequence[str], use: Callable[[str, Any], None]) -> None:
    """From the use of each control until the page shows other numbers."""
    from playwright.sync_api import sync_playwright

    from tests.browser.server import QUIET_BROWSER, chromium_path, running_server

    running = running_server(folder, CPMI_TREEBANKS=folder / "treebanks", HF_HOME=folder / "no models")
    with running as (address, process), sync_playwright() as playwright:
        server = psutil.Process(process.pid)
        page = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_BROWSER).new_page()
        page.goto(f"{address}/{link}")
        page.wait_for_selector(".scatterlayer .point", timeout=120_000)
        page.wait_for_timeout(5000)  # the server's warm-up
        for label in labels:
            shown = page.evaluate(NUMBERS)
            started, cpu = time.perf_counter(), cpu_seconds(server)
            use(label, page)
            page.wait_for_function(
                f"""shown => {NUMBERS} != shown && document.querySelector('.scatterlayer .point')
                    && document.querySelector('[data-test-script-state=notRunning]')""",
                arg=shown,
            )
            taken, used = time.perf_counter() - started, cpu_seconds(server) - cpu
            print(f"In Chromium, {label}: {taken:.2f} s; server CPU {used:.2f} s")
            page.wait_for_timeout(500)


def main() -> None:
    parts = {"engine": engine, "browser": browser, "sliders": sliders}
    with tempfile.TemporaryDirectory() as name:
        treebank = cached_treebank(Path(name), 1)
        for part in sys.argv[1:] or parts:
            parts[part](Path(name), treebank)


if __name__ == "__main__":
    main()
