"""What every request passes before Streamlit sees it, whether for a page, its socket, an upload or a file."""

from html import escape
from urllib.parse import quote

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from engine.errors import CpmiError
from ui.runtime import owner, room, server_policy

# Streamlit hides its developer menu from visitors, but would still obey these commands of it.
DEVELOPER_COMMANDS = ("clear_cache", "load_git_info", "set_run_on_save")
COOKIE_S = 365 * 24 * 3600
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
        answer = self._app if scope["type"] == "lifespan" else self._answerer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answerer(self, request: HTTPConnection) -> ASGIApp:
        is_socket = request.scope["type"] == "websocket"
        if not is_host_allowed(request.headers.get("host")):  # Streamlit would check only the socket
            return WebSocketClose() if is_socket else PlainTextResponse(FOREIGN_HOST, 403)
        if "token" in request.query_params and not is_socket:
            return _let_in(
                request, owner().cookie if owner().has_token(request.query_params["token"]) else None
            )
        is_owner = owner().has_cookie(request.cookies)
        if server_policy().classroom and "join" in request.query_params and not is_socket:
            return _let_in(request, None) if is_owner or room().browser(request.cookies) else _join(request)
        if is_owner or request.scope["path"] == "/_stcore/health":
            return self._app
        if server_policy().has_one_user:
            return WebSocketClose() if is_socket else HTMLResponse(PRIVATE, 403)
        if not (browser := room().browser(request.cookies)):
            return WebSocketClose() if is_socket else _ask_for_code(request)
        if is_socket:  # counted here, since a chat's preview of the link opens none
            room().count(browser)
            return self._students_socket
        return self._app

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


def _join(request: HTTPConnection) -> Response:
    try:
        room().check_code(request.query_params["join"])
    except CpmiError as refusal:
        return _ask_for_code(request, str(refusal))
    return _let_in(request, room().new_cookie())


def _ask_for_code(request: HTTPConnection, refusal: str = "") -> Response:
    """The form keeps the link's settings, so that a student arrives where the link led."""
    kept = "".join(
        f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">'
        for name, value in request.query_params.multi_items()
        if name != "join"
    )
    form = JOIN.format(kept=kept, typed=escape(request.query_params.get("join", "")), refusal=escape(refusal))
    return HTMLResponse(PAGE + form, 403, NOT_KEPT)


def _let_in(request: HTTPConnection, cookie: tuple[str, str] | None) -> Response:
    """A token or a code becomes a cookie before any page is drawn, so no link that is copied can hold it."""
    query = request.url.remove_query_params(("token", "join")).query
    page = quote(request.scope["path"].rpartition("/")[2])
    # Relative, because a proxy's address is not known here.
    response = RedirectResponse(f"./{page}?{query}".rstrip("?"), 303, NOT_KEPT)
    if cookie:
        is_https = request.url.scheme == "https"
        response.set_cookie(*cookie, COOKIE_S, secure=is_https, httponly=True, samesite="lax")
    return response
