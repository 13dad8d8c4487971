"""The dashboard as a real process on loopback, and Chromium. The browser benchmarks use them too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

CPMI = Path(sys.executable).with_name("cpmi")
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]
# With no GPU, Streamlit's animations take as much processor time as the rest of a page with charts.
LAPTOP = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}


def chromium_path():
    names = (os.environ.get("CPMI_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, filter(None, names))), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_server(folder, *flags, command=(CPMI,), **environment):
    """Yields the address and the process. Its cache, its uploads and its log are in `folder`."""
    port, log = free_port(), Path(folder) / "server.log"
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("CPMI_", "_CPMI_"))
    }
    environment = (
        inherited | {"CPMI_CACHE": str(Path(folder) / "cache")} | {k: str(v) for k, v in environment.items()}
    )
    with log.open("w") as output:
        arguments = [*command, "--no-browser", "--port", str(port), *map(str, flags)]
        process = subprocess.Popen(arguments, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 60
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()
