"""`cpmi app`: start the dashboard."""

import runpy
import socket
import sys
from typing import Annotated

import typer

from engine.cli import options
from engine.errors import CpmiError, log
from engine.paths import APP_ROOT


def app(
    host: Annotated[
        str, typer.Option(help="Any address but loopback turns classroom mode on.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    classroom: Annotated[bool, typer.Option("--classroom", help="Make it safe to open to a room.")] = False,
    models: options.Models = None,
    device: options.Device = "auto",
    precision: options.Precision = "float32",
) -> None:
    """Start the dashboard. `cpmi` alone does the same."""
    from dataclasses import replace

    from engine.classroom import is_loopback, policy_for

    policy = policy_for("" if classroom or not is_loopback(host) else host)
    policy = replace(policy, models=tuple(models or policy.models), device=device, precision=precision)
    _check_port(host, port)
    policy.hand_over()
    log.info(
        "CPMI Explorer is at http://%s:%d (Ctrl+C stops it).", f"[{host}]" if ":" in host else host, port
    )
    settings = {
        "server.address": host,
        "server.port": port,
        "server.headless": no_browser,
        "server.maxUploadSize": policy.max_upload_mb,
        "logger.hideWelcomeMessage": True,  # writing it asks an outside service for this machine's address
    }
    sys.argv = [
        "streamlit",
        "run",
        str(APP_ROOT / "app.py"),
        *(f"--{key}={value}" for key, value in settings.items()),
    ]
    runpy.run_module("streamlit", run_name="__main__")


def _check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise CpmiError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error
