"""Around Streamlit's server, however it was started: no outside calls, and a classroom's limits."""

import secrets
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config, net_util
from streamlit.proto.BackMsg_pb2 import BackMsg

from engine.server.addresses import addresses
from engine.server.policy import Policy, announcement
from ui.runtime import BROWSER_COOKIE, policy, warm_up

BROWSER_DELAY_S = 0.3
# Streamlit hides its developer menu from visitors, but would still obey these commands of it.
DEVELOPER_COMMANDS = ("clear_cache", "load_git_info", "set_run_on_save")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    rules, host, port = policy(), st.get_option("server.address"), st.get_option("server.port")
    secure(rules)
    print(announcement(rules, host, port), file=sys.stderr, flush=True)
    if rules.prepares_at_start:
        warm_up()
    if not st.get_option("server.headless"):
        here = addresses("127.0.0.1" if host in (None, "0.0.0.0") else host, port)[0]
        threading.Timer(BROWSER_DELAY_S, webbrowser.open, [here]).start()
    yield


def secure(rules: Policy) -> None:
    # To judge a request from another origin, Streamlit would ask an outside service for our address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    config.set_option("server.maxUploadSize", rules.max_upload_mb)
    if not rules.may_download:
        from huggingface_hub import constants

        constants.HF_HUB_OFFLINE = True  # whatever road a visitor finds to a missing model
    if not rules.may_command_server:
        config.set_option("server.maxWidgetStateSize", 1)
    if not rules.may_see_paths:
        config.set_option("client.showErrorDetails", "none")


class VisitorsOnly:
    """Middleware that drops developer commands in a classroom."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def allowed() -> Message:
            while True:
                message = await receive()
                if (
                    BackMsg.FromString(message.get("bytes") or b"").WhichOneof("type")
                    not in DEVELOPER_COMMANDS
                ):
                    return message

        is_guarded = scope["type"] == "websocket" and not policy().may_command_server
        await self._app(scope, allowed if is_guarded else receive, send)


class BrowserCookie:
    """Middleware that gives each browser of a classroom a random name, by which it finds its uploads."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Only with the page itself: a proxy may hand one copy of a script to the whole room.
                if headers.get("content-type", "").startswith("text/html") or message["status"] == 304:
                    name = secrets.token_urlsafe()
                    headers.append("set-cookie", f"{BROWSER_COOKIE}={name}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        is_new = scope["type"] == "http" and BROWSER_COOKIE not in HTTPConnection(scope).cookies
        await self._app(scope, receive, with_cookie if is_new and not policy().has_one_user else send)
