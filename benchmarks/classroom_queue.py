"""A class on one server: all type a sentence at once, and then many visit in a row.

python -m benchmarks.classroom_queue [VISITORS [VISITS]]

Thirty WebSocket clients each type a 10-word sentence for DistilBERT, and share 2 cores of an Intel Xeon at
2.6 GHz with the server. The first waits 1.5 s and the last 8.4 s, against 7.5 s for the same work with no
server. Meanwhile a page that needs no model takes 0.57 s at most. There are no errors, and nobody gets
another's text. Memory peaks at 1.36 GB, and stays at 1.3 GB through 300 more visits. A browser's drawing is
not timed.
"""

import asyncio
import re
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from engine.models.defaults import DEFAULT_MODEL
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.tasks.lesson.text import steps
from engine.tasks.sentence.input import choose, demo
from tests.browser.server import running_server
from tests.browser.visitor import Visitor, visiting

# Each visitor's sentence has a name that nothing else on the server has.
NAMES = (
    "Alice Bernard Carlos Daniel Edward Fiona Gordon Helen Isaac Julia Kevin Laura Martin Nancy Oliver "
    "Patrick Quinn Rachel Simon Teresa Vincent Walter Xavier Yuri Zoe Arthur Bruno Cecilia Dennis Emily"
)
DEEDS = (
    "carried the heavy boxes up the stairs last night",
    "found a small silver coin under the kitchen table",
    "often reads old letters from her friends in winter",
    "painted the garden fence before the first snow fell",
    "wants to buy fresh bread at the village market",
)
WARM_UP = "This sentence only loads the model and the parser."
LARGEST_RATIO, SLOWEST_PAGE_S, MOST_GB, MOST_GROWTH_MB = 1.3, 2.0, 3.0, 25
BYSTANDER_PAUSE_S = 1.0


def in_a_row(texts: Sequence[str]) -> float:
    """Seconds for the work that the server does for these texts, with no server: score, and parse."""
    folder = TemporaryDirectory()
    service, spec = ScoreService(ScoreCache(Path(folder.name))), resolve_model(DEFAULT_MODEL)
    seconds = []
    for text in (WARM_UP, *texts):
        request, started = Request(spec, choose(text, "en", []).sentence), time.perf_counter()
        service.score(request)
        scored = time.perf_counter()
        service.score(Request(resolve_model("reference"), request.sentence))
        seconds.append((scored - started, time.perf_counter() - scored))
    folder.cleanup()
    scoring, parsing = map(sum, zip(*seconds[1:], strict=True))
    print(f"{len(texts)} sentences in a row: {scoring:.1f} s to score and {parsing:.1f} s to parse")
    return scoring + parsing


async def cached_visit(address: str, number: int) -> float:
    """Seconds for a new visitor to get a lesson step or, every other time, a demo sentence."""
    started, names, sentences = time.perf_counter(), list(steps()), demo().sentences
    async with visiting(address) as visitor:
        if number % 2:
            await visitor.open("lesson", step=names[number // 2 % len(names)])
        else:
            await visitor.open(text=sentences[number // 2 % len(sentences)].text)
        if visitor.errors:
            raise SystemExit(f"A cached page failed: {visitor.errors}")
        return time.perf_counter() - started


async def submit(visitor: Visitor, text: str, started: float) -> float:
    await visitor.type(text)
    return time.perf_counter() - started


async def class_at_once(address: str, server: psutil.Process, texts: Sequence[str]) -> bool:
    pages: list[float] = []
    memory: list[int] = []

    async def stand_by() -> None:
        while True:
            pages.append(await cached_visit(address, len(pages)))
            await asyncio.sleep(BYSTANDER_PAUSE_S)

    before = in_a_row(texts)
    async with AsyncExitStack() as tabs:
        visitors = [await tabs.enter_async_context(visiting(address)) for _ in texts]
        await asyncio.gather(*(visitor.open() for visitor in visitors))
        started = time.perf_counter()
        served = asyncio.gather(*(submit(*pair, started) for pair in zip(visitors, texts, strict=True)))
        bystander = asyncio.create_task(stand_by())
        while not served.done():
            memory.append(server.memory_info().rss)
            await asyncio.wait([served], timeout=0.1)
        if not bystander.cancel():
            bystander.result()
    alone = (before + in_a_row(texts)) / 2  # the speed of a machine drifts
    waits, names = sorted(served.result()), [text.split()[0] for text in texts]
    errors = sum(len(visitor.errors) for visitor in visitors)
    unserved = leaks = 0
    for visitor, name in zip(visitors, names, strict=True):
        unserved += not all(map(visitor.shows, (f">{name}<", "DistilBERT: ", "Reference tree (predicted)")))
        leaks += any(
            re.search(rf"\b{other}\b".encode(), visitor.received) for other in names if other != name
        )
    told = sum(b"in the queue" in visitor.received for visitor in visitors)
    ratio, peak = waits[-1] / alone, max(memory) / 1e9
    print(f"All at once: first served after {waits[0]:.1f} s, the last after {waits[-1]:.1f} s: {ratio:.2f}×")
    print(
        f"  {errors} errors, {unserved} without both trees, {leaks} sent another's text; {told} saw a place"
    )
    print(
        f"  {len(pages)} cached pages meanwhile, the slowest in {max(pages):.2f} s; peak memory {peak:.2f} GB"
    )
    is_quick = ratio <= LARGEST_RATIO and max(pages) <= SLOWEST_PAGE_S
    return is_quick and peak < MOST_GB and not (errors or unserved or leaks)


async def many_visits(address: str, server: psutil.Process, count: int) -> bool:
    """Streamlit keeps the last 128 closed sessions for a reconnection, so growth counts from halfway."""
    megabytes = [server.memory_info().rss / 1e6]
    for number in range(count):
        await cached_visit(address, number)
        megabytes.append(server.memory_info().rss / 1e6)
    marks = ", ".join(f"{megabytes[count * part // 4]:,.0f}" for part in range(5))
    print(f"{count} visits in a row, memory at each quarter: {marks} MB")
    return megabytes[-1] - megabytes[count // 2] < MOST_GROWTH_MB


async def measure(address: str, server: psutil.Process, texts: Sequence[str], visits: int) -> bool:
    async with visiting(address) as teacher:
        await teacher.open(text=WARM_UP)
    await cached_visit(address, 1)
    return await class_at_once(address, server, texts) & await many_visits(address, server, visits)


def main(visitors: int = 30, visits: int = 300) -> None:
    texts = [f"{name} {deed}." for name, deed in zip(NAMES.split()[:visitors], cycle(DEEDS), strict=False)]
    with TemporaryDirectory() as folder, running_server(folder, "--classroom") as (address, process):
        holds = asyncio.run(measure(address, psutil.Process(process.pid), texts, visits))
    if not holds:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
