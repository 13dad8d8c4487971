"""Streamlit's own scripts and fonts, packed once and sent from memory.

It would read them from disk for each browser, in small pieces and unpacked, which stalls a class that joins.
"""

import gzip
import mimetypes
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.file_util import get_static_dir

FOR_EVER = {"cache-control": "public, immutable, max-age=31536000", "vary": "accept-encoding"}


class StaticFiles:
    def __init__(self, app: ASGIApp) -> None:
        folder = Path(get_static_dir())
        self._app = app
        self._files = {f"/{path.relative_to(folder).as_posix()}": path for path in folder.glob("static/*/*")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = self._files.get(scope["path"]) if scope.get("method") == "GET" else None
        await (_response(path, Headers(scope=scope)) if path else self._app)(scope, receive, send)


def _response(path: Path, asked: Headers) -> Response:
    packed = path.suffix in (".js", ".css") and "gzip" in asked.get("accept-encoding", "")
    headers = FOR_EVER | ({"content-encoding": "gzip"} if packed else {})
    return Response(_content(path, packed), headers=headers, media_type=mimetypes.guess_type(path)[0])


@cache
def _content(path: Path, packed: bool) -> bytes:
    return gzip.compress(path.read_bytes(), 6) if packed else path.read_bytes()
