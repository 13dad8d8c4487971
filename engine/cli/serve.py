"""`cpmi app`: start the dashboard."""

import runpy
import socket
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.cli import options
from engine.errors import CpmiError, log
from engine.paths import APP_ROOT
from engine.progress import progress_bar


def app(
    host: Annotated[
        str, typer.Option(help="Any address but loopback turns classroom mode on.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address that students use. It turns classroom mode on."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Also answer to this name, such as a proxy's.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    classroom: Annotated[bool, typer.Option("--classroom", help="Make it safe to open to a room.")] = False,
    models: options.Models = None,
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="CoNLL-U sentences that every visitor's lesson shows.")
    ] = None,
    max_words: Annotated[
        int | None, typer.Option(min=2, max=200, help="In a sentence. A classroom's default is 40.")
    ] = None,
    max_upload_mb: Annotated[int | None, typer.Option(min=1, help="A classroom's default is 5.")] = None,
    max_jobs: Annotated[
        int | None, typer.Option(min=2, help="Waiting jobs a visitor. A classroom's default is 4.")
    ] = None,
    device: options.Device = "auto",
    precision: options.Precision = "float32",
) -> None:
    """Start the dashboard. `cpmi` alone does the same."""
    from dataclasses import replace

    from engine.launch import FOR_A_CLASS, Launch, checked_public_url, fetch_models, is_loopback

    chosen: dict[str, Any] = {
        "named_models": tuple(models or ()),
        "max_words": max_words,
        "max_upload_mb": max_upload_mb,
        "max_jobs": max_jobs,
        "device": device,
        "precision": precision,
        "public_url": public_url is not None and checked_public_url(public_url),
    }
    launch = FOR_A_CLASS if classroom or public_url or not is_loopback(host) else Launch()
    launch = replace(launch, **{name: value for name, value in chosen.items() if value})
    if examples:
        _check_examples(examples, launch.max_words)
        launch = replace(launch, examples=str(examples.resolve()))
    _check_port(host, port)
    if launch.classroom:
        with progress_bar() as progress:
            fetch_models(launch, progress)
    launch.hand_over()
    settings = {"server.address": host, "server.port": port, "server.headless": no_browser}
    sys.argv = [
        "streamlit",
        "run",
        str(APP_ROOT / "app.py"),
        *(f"--{key}={value}" for key, value in settings.items()),
        *(f"--server.allowedHosts={name}" for name in allow_host or ()),
    ]
    runpy.run_module("streamlit", run_name="__main__")


def _check_examples(path: Path, max_words: int) -> None:
    from engine.treebank.reader import read_treebank

    if long := sum(len(sentence) > max_words for sentence in read_treebank(path).sentences):
        log.warning("%s: %d of its sentences are over the limit of %d words.", path.name, long, max_words)


def _check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise CpmiError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error
