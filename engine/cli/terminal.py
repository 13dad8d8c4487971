"""Results go to standard output; progress and warnings go to standard error."""

import io
import json
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from engine.errors import log
from engine.files import as_bytes
from engine.files.destination import Destination


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        kind = "warning: " if record.levelno >= logging.WARNING else ""
        # Looked up on each call, because a live progress bar replaces the stream.
        print(f"cpmi: {kind}{record.getMessage()}", file=sys.stderr)


def report_warnings() -> None:
    log.handlers = [_ToStandardError()]
    log.setLevel(logging.INFO)


def write_results_as_utf8() -> None:
    """The locale's encoding may lack a treebank's letters. A file name's undecodable bytes become `?`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")


def save_or_print(content: bytes | str, destination: Destination | None) -> None:
    """The same bytes either way, so that CoNLL-U keeps its bare line feeds on every system."""
    if destination:
        destination.write(content)
    else:
        sys.stdout.buffer.write(as_bytes(content))


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from engine.report.tables import aligned

    print(aligned(header, rows))
