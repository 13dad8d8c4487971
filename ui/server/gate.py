"""What every request passes before Streamlit sees it, whether for a page, its socket, an upload or a file."""

import re
from html import escape
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from engine.errors import CpmiError
from engine.launch import is_loopback
from ui.runtime import owner, room, server_policy

# Streamlit hides its developer menu from visitors, but would still obey these commands of it.
DEVELOPER_COMMANDS = ("clear_cache", "load_git_info", "set_run_on_save")
OWNER_COOKIE_S = 365 * 24 * 3600
NOT_KEPT = {"cache-control": "no-store"}
FOREIGN_HOST = "CPMI Explorer does not answer to this name. Its owner can add it with --allow-host NAME.\n"
PAGE = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width"><title>CPMI Explorer</title>
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">
<body style="font-family: sans-serif; line-height: 1.5; max-width: 36em; margin: auto; padding: 1em">
"""
PRIVATE = f"""{PAGE}<h2>This CPMI Explorer is private</h2>
<p>If it is yours, open the link that it printed in the terminal where you started it.
That link ends in <code style="white-space: pre">?token=…</code>, and this browser needs it only once.</p>
"""
JOIN = """<h2>Join the class</h2>
<form>{kept}<p><label for="join">Type the code that your teacher shows, or scan the QR code.</label></p>
<input id="join" name="join" value="{typed}" required autofocus autocomplete="off" autocapitalize="characters"
 spellcheck="false" style="font: 1.3em monospace; width: 15ch; padding: .4em; text-transform: uppercase">
<button style="font-size: 1.3em; padding: .4em .8em">Join</button></form>
<p role="alert">{refusal}</p>
"""


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        # The sub-path ends here. Streamlit's pages find their files and their socket by their own address.
        base = unquote(urlsplit(server_policy().public_url).path)
        if base and scope["path"] == base:
            return await _redirect(HTTPConnection(scope), f"./{_last_part(base)}/")(scope, receive, send)
        if scope["path"].startswith(f"{base}/"):
            scope = {**scope, "path": scope["path"].removeprefix(base)}
        return await self._answerer(HTTPConnection(scope))(scope, receive, send)

    def _answerer(self, request: HTTPConnection) -> ASGIApp:
        is_socket, path = request.scope["type"] == "websocket", request.scope["path"]
        if not is_host_allowed(request.headers.get("host")):  # Streamlit would check only the socket
            return WebSocketClose() if is_socket else PlainTextResponse(FOREIGN_HOST, 403)
        is_owner = owner().has_cookie(request.cookies)
        browser = room().browser(request.cookies) if server_policy().classroom else ""
        if is_socket:
            if browser and not is_owner:
                room().count(browser)  # here, since a chat's preview of the link opens no socket
            return self._app if is_owner else self._students_socket if browser else WebSocketClose()
        if re.fullmatch("/[^/]+/", path):  # Streamlit's own redirect would leave the sub-path
            return _redirect(request, f"../{_last_part(path)}")
        if "token" in request.query_params:
            return _take_token(request)
        if "join" in request.query_params and server_policy().classroom:
            return _onward(request) if is_owner or browser else _take_code(request)
        if is_owner or browser or path == "/_stcore/health":
            return self._private_file if path.startswith("/media/") else self._app
        return _ask_for_code(request) if server_policy().classroom else HTMLResponse(PRIVATE, 403)

    async def _private_file(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Or a proxy could keep a download, and hand it to someone who has not joined."""

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["cache-control"] = "private"
            await send(message)

        await self._app(scope, receive, marked)

    async def _students_socket(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def without_commands() -> Message:
            while True:
                message = await receive()
                if (
                    BackMsg.FromString(message.get("bytes") or b"").WhichOneof("type")
                    not in DEVELOPER_COMMANDS
                ):
                    return message

        async def without_path(message: Message) -> None:
            if b"app.py" in (data := message.get("bytes") or b""):
                forward = ForwardMsg.FromString(data)
                if forward.HasField("new_session"):
                    forward.new_session.main_script_path = "app.py"
                    message = {**message, "bytes": forward.SerializeToString()}
            await send(message)

        await self._app(scope, without_commands, without_path)


def _take_token(request: HTTPConnection) -> Response:
    response = _onward(request)
    if owner().has_token(request.query_params["token"]):
        # The owner's link on the server itself is plain HTTP, whatever the students use.
        secure = (
            request.url.scheme == "https" if is_loopback(request.url.hostname or "") else _is_https(request)
        )
        response.set_cookie(*owner().cookie, OWNER_COOKIE_S, path=None, secure=secure, httponly=True)
    return response


def _take_code(request: HTTPConnection) -> Response:
    try:
        room().check_code(request.query_params["join"])
    except CpmiError as refusal:
        return _ask_for_code(request, str(refusal))
    response = _onward(request)
    # Without a path, a cookie is for the folder that the browser sees. This one ends when the browser closes.
    response.set_cookie(*room().new_cookie(), path=None, secure=_is_https(request), httponly=True)
    return response


def _ask_for_code(request: HTTPConnection, refusal: str = "") -> Response:
    """The form keeps the link's settings, so that a student arrives where the link led."""
    kept = "".join(
        f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">'
        for name, value in request.query_params.multi_items()
        if name != "join"
    )
    form = JOIN.format(kept=kept, typed=escape(request.query_params.get("join", "")), refusal=escape(refusal))
    return HTMLResponse(PAGE + form, 403, NOT_KEPT)


def _onward(request: HTTPConnection) -> Response:
    """A token or a code becomes a cookie before any page is drawn, so no link that is copied can hold it."""
    return _redirect(request, f"./{_last_part(request.scope['path'])}", without=("token", "join"))


def _redirect(request: HTTPConnection, place: str, without: tuple[str, ...] = ()) -> Response:
    """`place` is relative, because a proxy's address need not be known here."""
    query = request.url.remove_query_params(without).query
    return RedirectResponse(f"{place}?{query}".rstrip("?"), 303, NOT_KEPT)


def _last_part(path: str) -> str:
    return quote(path.rstrip("/").rpartition("/")[2])


def _is_https(request: HTTPConnection) -> bool:
    """HTTPS may have ended at a proxy that does not say so."""
    return request.url.scheme == "https" or server_policy().public_url.startswith("https:")
