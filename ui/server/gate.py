"""What every request passes before Streamlit sees it, whether for a page, its socket, an upload or a file."""

import secrets
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from ui.runtime import BROWSER_COOKIE, owner, server_policy

# Streamlit hides its developer menu from visitors, but would still obey these commands of it.
DEVELOPER_COMMANDS = ("clear_cache", "load_git_info", "set_run_on_save")
OWNER_COOKIE_S = 365 * 24 * 3600
FOREIGN_HOST = "CPMI Explorer does not answer to this name. Its owner can add it with --allow-host NAME.\n"
PRIVATE = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width"><title>CPMI Explorer</title>
<body style="font-family: sans-serif; line-height: 1.5; max-width: 36em; margin: auto; padding: 1em">
<h2>This CPMI Explorer is private</h2>
<p>If it is yours, open the link that it printed in the terminal where you started it.
That link ends in <code style="white-space: pre">?token=…</code>, and this browser needs it only once.</p>
"""


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app if scope["type"] == "lifespan" else self._answerer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answerer(self, request: HTTPConnection) -> ASGIApp:
        is_socket = request.scope["type"] == "websocket"
        if not is_host_allowed(request.headers.get("host")):  # Streamlit would check only the socket
            return WebSocketClose() if is_socket else PlainTextResponse(FOREIGN_HOST, 403)
        if "token" in request.query_params and not is_socket:
            return _without_token(request)
        if owner().has_cookie(request.cookies) or request.scope["path"] == "/_stcore/health":
            return self._app
        if server_policy().has_one_user:
            return WebSocketClose() if is_socket else HTMLResponse(PRIVATE, 403)
        if is_socket:
            return self._students_socket
        return self._app if BROWSER_COOKIE in request.cookies else self._new_browser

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

    async def _new_browser(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Gives it a random name, by which it finds its uploads."""

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Only with the page itself: a proxy may hand one copy of a script to the whole room.
                if headers.get("content-type", "").startswith("text/html") or message["status"] == 304:
                    name = secrets.token_urlsafe()
                    headers.append("set-cookie", f"{BROWSER_COOKIE}={name}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        await self._app(scope, receive, with_cookie)


def _without_token(request: HTTPConnection) -> Response:
    """The token becomes a cookie before any page is drawn, so no link that is copied can hold it."""
    query = request.url.remove_query_params("token").query
    page = quote(request.scope["path"].rpartition("/")[2])
    # Relative, because a proxy's address is not known here.
    response = RedirectResponse(f"./{page}?{query}".rstrip("?"), 303, {"cache-control": "no-store"})
    if owner().has_token(request.query_params["token"]):
        is_https = request.url.scheme == "https"
        response.set_cookie(*owner().cookie, OWNER_COOKIE_S, secure=is_https, httponly=True, samesite="lax")
    return response
