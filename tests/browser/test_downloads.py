"""A first download from the pages, from a stand-in on loopback that fails, hangs and at last answers."""

import hashlib
import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from engine.errors import DownloadError
from engine.treebank import download
from engine.treebank.catalogue import find_entry
from tests.browser.corpus_pages import see, settle
from tests.browser.server import running_server

COMMIT, MODEL, TREEBANK = "c" * 40, "someone/tiny", "UD_English-PUD"
LARGE_FILES = ("model.safetensors", "en_pud-ud-test.conllu")
CPMI_WITH_SOURCE = """
import os
from engine.cli.main import main
from engine.treebank import download
download.SOURCE = os.environ["HF_ENDPOINT"]
main()
"""


class StandIn(BaseHTTPRequestHandler):
    """For the hub and for UD. A large file is refused, or stops halfway until the server is `flowing`."""

    def do_GET(self):
        server, name = self.server, self.path.partition("?")[0].rpartition("/")[2]
        body, is_large = server.files.get(name, b""), name in LARGE_FILES and self.command == "GET"
        if self.path.startswith("/api/models/"):
            siblings = [{"rfilename": file} for file in server.files]
            body = json.dumps({"id": MODEL, "sha": COMMIT, "siblings": siblings}).encode()
        if is_large and server.fails:
            self.send_error(500)
            return
        self.send_response(200 if body else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2])
            if is_large:
                server.hanging.set()
                server.flowing.wait()
            self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(shared, tiny_model):
    paths = [*Path(tiny_model()).iterdir(), shared / "treebanks/r2.7" / TREEBANK / LARGE_FILES[1]]
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files = {path.name: path.read_bytes() for path in paths}
        server.handle_error = lambda *_: None  # a cancelled download hangs up
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def stand_in(site):
    site.fails, site.hanging, site.flowing = True, threading.Event(), threading.Event()
    yield site
    site.flowing.set()


@pytest.fixture(scope="module")
def dashboard(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    hub = {"HF_ENDPOINT": site.url, "HF_HOME": folder, "HF_HUB_CACHE": folder / "hub", "HF_TOKEN": ""}
    patient = {"HF_HUB_DOWNLOAD_TIMEOUT": 3600, "no_proxy": "127.0.0.1"}  # so that only Cancel ends a hang
    command = [sys.executable, "-c", CPMI_WITH_SOURCE]
    with running_server(folder, command=command, **hub, **patient) as (address, _):
        yield address, folder


def press(page, label):
    page.get_by_role("main").get_by_role("button", name=re.compile(label)).first.click()


def test_a_treebanks_download_fails_hangs_is_cancelled_and_then_arrives(page, stand_in, dashboard):
    address, folder = dashboard
    page.goto(f"{address}/corpus?treebank={TREEBANK}&corpus_models=adjacent&sample=10")
    press(page, f"Download {TREEBANK}")
    see(page, f"Cannot download {TREEBANK}: the server answered 500.")
    expect(page.get_by_role("progressbar")).to_have_count(0)

    stand_in.fails = False
    press(page, f"Download {TREEBANK}")
    assert stand_in.hanging.wait(60)
    press(page, "Cancel")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    settle(page)
    assert not list(folder.rglob("*.conllu"))

    stand_in.flowing.set()
    press(page, f"Download {TREEBANK}")
    expect(page.get_by_role("button", name="Export")).to_be_visible()
    assert [path.read_bytes() for path in folder.rglob("*.conllu")] == [stand_in.files[LARGE_FILES[1]]]


def test_a_treebanks_download_that_hangs_ends_by_itself(stand_in, monkeypatch, own_cache):
    stand_in.fails = False
    for name, value in {"SOURCE": stand_in.url, "TIMEOUT_S": 0.1, "RETRY_WAITS_S": (0,)}.items():
        monkeypatch.setattr(download, name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(DownloadError, match="the connection failed"):
        download.download_file(find_entry(TREEBANK), "test", lambda *_: None)
    assert not own_cache.exists()


def test_a_models_download_fails_hangs_is_cancelled_and_then_arrives(page, stand_in, dashboard):
    address, folder = dashboard
    page.goto(f"{address}/?model={MODEL}")
    see(page, "after a download of")
    assert not list(folder.rglob("*.safetensors"))
    press(page, "Go ahead")
    see(page, f"Cannot download {MODEL}")

    stand_in.fails = False
    press(page, "Try again")
    assert stand_in.hanging.wait(60)
    see(page, f"Downloading {MODEL}")
    press(page, "^Stop")
    expect(page.get_by_role("button", name="Go ahead")).to_be_visible()

    # The run starts only if Stop has freed the worker, and Resume shows only once Cancel has.
    page.goto(f"{address}/corpus?corpus_models={MODEL}&sample=10")
    press(page, "after a download of")
    see(page, f"Downloading {MODEL}")
    press(page, "Cancel")
    expect(page.get_by_role("button", name=re.compile("Resume"))).to_be_visible()
    assert not list(folder.rglob("*.safetensors"))

    stand_in.flowing.set()
    press(page, "Resume")
    expect(page.get_by_role("button", name="Export")).to_be_visible()
    assert [path.read_bytes() for path in folder.rglob("*.safetensors")] == [stand_in.files[LARGE_FILES[0]]]
