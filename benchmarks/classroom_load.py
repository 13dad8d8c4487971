"""A large class on one server: all join, follow the lesson, draw a tree and type a sentence of their own.

python -m benchmarks.classroom_load [STUDENTS [SPEED]]

docs/performance.md has the method and the figures. A SPEED of 2 halves every pause, for a quick trial.
"""

import asyncio
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Sequence
from contextlib import AsyncExitStack
from itertools import cycle, product
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.classroom_queue import NAMES, WARM_UP
from engine.tasks.lesson.text import steps
from tests.browser.server import QUIET_BROWSER, TEACHER, chromium_path, running_server
from tests.browser.visitor import Visitor, join, visiting
from ui.classroom.notice import ASK_EVERY_S

SURNAMES = "Jensen Murphy Patel Rossi Schmidt Silva Suzuki Turner Weber Novak"
DEEDS = (
    "carried the heavy boxes up the stairs yesterday",
    "found a silver coin under the kitchen table",
    "wants to buy fresh bread at the market",
)
SET_SENTENCE, ITS_WORDS = "The farmer sold his old tractor.", 6
JOINING_S, READING_S, LINKING_S = 60, (5, 15), (2, 6)
SLOWEST_PAGE_S, MOST_GB = 2.0, 3.0
CONNECTIONS = 6  # of a browser
LESSON_PAGES = ("joining", "a lesson step", "drawing a link", "the reveal")


def prepare(address: str) -> list[list[str]]:
    """The teacher sets a sentence in Chromium. Returns the files that the lesson, then a sentence, loads."""
    requested: list[str] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_BROWSER).new_page()
        page.set_default_timeout(90_000)
        page.on("request", lambda request: requested.append(urlsplit(request.url).path))
        files = []
        for link in (f"lesson?token={TEACHER.token}&step=draw", f"?text={WARM_UP}"):
            page.goto(f"{address}/{link}")
            page.locator("[data-word='0']").first.wait_for()
            page.wait_for_selector("[data-test-script-state=notRunning]")
            files.append({path for path in requested if path.startswith("/static/")})
        page.goto(f"{address}/classroom")
        page.get_by_role("button", name="Set a sentence").click()
        page.get_by_label("Or type one").fill(SET_SENTENCE)
        page.get_by_role("button", name="Set it for everyone").click()
        page.get_by_role("radio", name="Compare").click()
        page.get_by_role("img", name="DistilBERT: ").wait_for()
    return [sorted(files[0]), sorted(files[1] - files[0])]


class Class:
    """All students are in this one process, which shares the machine with the server."""

    def __init__(self, address: str, files: list[list[str]], speed: float) -> None:
        self.address, self.files, self.speed = address, files, speed
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.tabs, self.background = AsyncExitStack(), list[asyncio.Task[None]]()

    async def student(self, text: str, arrival: float) -> Visitor:
        chance = random.Random(text)

        async def after(pause: tuple[float, float], name: str, action: Awaitable[None]) -> None:
            await asyncio.sleep(chance.uniform(*pause) / self.speed)
            await self.timed(name, action)

        await asyncio.sleep(arrival / self.speed)
        started = time.perf_counter()
        cookie = await asyncio.to_thread(join, self.address)
        await self.fetch(["/lesson", *self.files[0]], cookie)
        student = await self.tabs.enter_async_context(visiting(self.address, cookie=cookie))
        await student.open("lesson")
        self.seconds["joining"].append(time.perf_counter() - started)
        self.background.append(asyncio.create_task(self.listen_to_teacher(cookie)))
        for step in list(steps())[1:]:
            await after(READING_S, "a lesson step", student.open("lesson", step=step))
            if step == "draw":
                for word in range(1, ITS_WORDS):
                    await after(LINKING_S, "drawing a link", student.link(chance.randrange(word), word))
                await after(LINKING_S, "the reveal", student.press("Reveal"))
                assert student.shows("The model found") and student.shows(">tractor<")
        await self.fetch(self.files[1], cookie)
        await after(LINKING_S, "the Sentence page", student.open())
        student.patience = 600
        await after(READING_S, "their own sentence", student.type(text))
        return student

    async def timed(self, name: str, action: Awaitable[None]) -> None:
        started = time.perf_counter()
        await action
        self.seconds[name].append(time.perf_counter() - started)

    async def fetch(self, paths: Sequence[str], cookie: str) -> None:
        server = urlsplit(self.address)

        async def in_turn(some: Sequence[str]) -> None:
            for path in some:
                reader, writer = await asyncio.open_connection(server.hostname, server.port, limit=2**20)
                headers = f"Host: {server.netloc}\r\nCookie: {cookie}\r\nAccept-Encoding: gzip"
                writer.write(f"GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n".encode())
                answer = await reader.read()
                writer.close()
                assert answer.startswith(b"HTTP/1.1 200"), (path, answer[:100])

        await asyncio.gather(*(in_turn(paths[at::CONNECTIONS]) for at in range(min(CONNECTIONS, len(paths)))))

    async def listen_to_teacher(self, cookie: str) -> None:
        while True:
            await asyncio.sleep(ASK_EVERY_S)
            await self.fetch(["/set-sentence"], cookie)

    async def read_on(self, reader: Visitor) -> None:
        """So that lesson pages are timed until the last sentence is served."""
        for step in cycle(steps()):
            await self.timed("a lesson step", reader.open("lesson", step=step))
            await asyncio.sleep(1)


async def measure(room: Class, server: psutil.Process, texts: Sequence[str]) -> bool:
    memory, started = 0, time.perf_counter()
    async with room.tabs:
        teacher, reader = [await room.tabs.enter_async_context(visiting(room.address, TEACHER)) for _ in "12"]
        teacher.patience = None  # this page polls for ever
        room.background += map(
            asyncio.create_task, (teacher.open("classroom", show="compare"), room.read_on(reader))
        )
        arrivals = np.random.default_rng(0).uniform(0, JOINING_S, len(texts))
        served = asyncio.gather(*map(room.student, texts, arrivals))
        while not served.done():
            memory = max(memory, server.memory_info().rss)
            await asyncio.wait([served], timeout=0.25)
        for task in room.background:
            if not task.cancel():
                task.result()
    students = served.result()
    print(
        f"{len(texts)} students in {time.perf_counter() - started:.0f} s; peak memory {memory / 1e9:.2f} GB"
    )
    for name, seconds in room.seconds.items():
        middle, most, worst = np.percentile(seconds, (50, 99, 100))
        print(f"  {name}, {len(seconds)} times: median {middle:.2f} s, 99% {most:.2f}, slowest {worst:.2f}")
    counts = {each.label: each.body for each in teacher.all("metric")}
    faults = {
        "errors": sum(len(each.errors) for each in (*students, teacher, reader)),
        "uncounted": sum(abs(len(texts) - int(counts[label])) for label in ("Joined", "Finished")),
        "without both trees": sum(not has_trees(*pair) for pair in zip(students, texts, strict=True)),
        "sent another's text": sum(map(saw_others, (*students, teacher, reader), (*texts, "", ""))),
        "slow lesson pages": sum(
            each > SLOWEST_PAGE_S for name in LESSON_PAGES for each in room.seconds[name]
        ),
    }
    print("  " + ", ".join(f"{count} {fault}" for fault, count in faults.items()))
    return memory < MOST_GB * 1e9 and not any(faults.values())


def has_trees(student: Visitor, text: str) -> bool:
    return all(map(student.shows, (f">{text.split()[0]}<", "DistilBERT: ", "Reference tree (predicted)")))


def saw_others(visitor: Visitor, text: str) -> bool:
    """No two students have the same two names, and nothing else on the server has any of them."""
    seen = {word.decode() for word in re.findall(rb"[A-Z][a-z]+", bytes(visitor.received))}
    return not seen.intersection(f"{NAMES} {SURNAMES}".split()) <= set(text.split())


def main(students: int = 300, speed: int = 1) -> None:
    names = list(product(SURNAMES.split(), NAMES.split()))[:students]
    texts = [f"{first} {last} {deed}." for (last, first), deed in zip(names, cycle(DEEDS), strict=False)]
    with TemporaryDirectory() as folder, running_server(folder, "--classroom") as (address, process):
        room = Class(address, prepare(address), speed)
        holds = asyncio.run(measure(room, psutil.Process(process.pid), texts))
    if not holds:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
