import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from engine.treebank import catalogue, download, load, local
from tests.treebank.toy import FILE, TOY

ADDRESSES = ("SOURCE", "FOLDER_LISTS")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """CPMI_TREEBANKS, with a catalogue of one treebank and a source that refuses connections."""
    for module in (catalogue, load, local):
        monkeypatch.setattr(module, "entries", lambda: (TOY,))
    monkeypatch.setenv("CPMI_TREEBANKS", str(tmp_path / "mine"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "RETRY_WAITS_S", (0, 0))
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for address in ADDRESSES:
            monkeypatch.setattr(download, address, f"http://127.0.0.1:{unheard.getsockname()[1]}")
        yield tmp_path / "mine"


@pytest.fixture
def served(folder, tmp_path, monkeypatch):
    """Where a server on loopback looks for the toy treebank."""
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for address in ADDRESSES:
            monkeypatch.setattr(download, address, f"http://127.0.0.1:{server.server_port}")
        yield tmp_path / "site" / TOY.folder / TOY.release / FILE
        server.shutdown()
