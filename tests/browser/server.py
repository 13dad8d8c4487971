"""The dashboard as a real process on loopback, and Chromium. The browser benchmarks use them too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import wraps
from pathlib import Path

from playwright.sync_api import Browser

from ui.server.owner import Owner
from ui.server.room import Room

OWNER, TEACHER = Owner("the-tests-own"), Owner("the-teachers-own")  # of private servers, and of classrooms
ROOM = Room(TEACHER)  # it has the code of every classroom here
CPMI = Path(sys.executable).with_name("cpmi")
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]
# With no GPU, Streamlit's animations take as much processor time as the rest of a page with charts.
LAPTOP = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}


def _as_owner(open_new):
    @wraps(open_new)
    def opened(*arguments, **options):
        new = open_new(*arguments, **options)
        for name, value in (OWNER.cookie, ROOM.new_cookie()):
            getattr(new, "context", new).add_cookies(
                [{"name": name, "value": value, "url": "http://127.0.0.1"}]
            )
        return new

    return opened


# Every browser owns the private servers, and is a student in classrooms. `clear_cookies` makes it a stranger.
Browser.new_context, Browser.new_page = _as_owner(Browser.new_context), _as_owner(Browser.new_page)


def chromium_path():
    names = (os.environ.get("CPMI_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, filter(None, names))), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_server(folder, *flags, command=(CPMI,), **environment):
    """Yields the address and the process. Its cache, its uploads and its log are in `folder`."""
    port = free_port()
    arguments = [*command, "--no-browser", "--port", port, *flags]
    with listening(arguments, port, folder, **environment) as process:
        yield f"http://127.0.0.1:{port}", process


@contextmanager
def listening(arguments, port, folder, **environment):
    log = Path(folder) / "server.log"
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("CPMI_", "_CPMI_"))
    }
    owner = TEACHER if {"--classroom", "--public-url"} & set(arguments) else OWNER
    own = {"CPMI_CACHE": Path(folder) / "cache", "CPMI_TOKEN": owner.token}
    environment = inherited | {name: str(value) for name, value in (own | environment).items()}
    with log.open("w") as output:
        process = subprocess.Popen(
            [*map(str, arguments)], cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 60
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.02)
        yield process
    finally:
        process.kill()
        process.wait()
