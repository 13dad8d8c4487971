"""Around Streamlit's server, however it was started: no outside calls, and a classroom's limits."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config, net_util
from streamlit.proto.BackMsg_pb2 import BackMsg

from engine.server.policy import Policy, addresses, is_loopback
from ui.runtime import policy, warm_up

BROWSER_DELAY_S = 0.3
# Streamlit hides its developer menu from visitors, but would still obey these commands of it.
DEVELOPER_COMMANDS = ("clear_cache", "load_git_info", "set_run_on_save")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    rules, host, port = policy(), st.get_option("server.address"), st.get_option("server.port")
    secure(rules)
    print(announcement(rules, host, port), file=sys.stderr, flush=True)
    if rules.classroom:
        warm_up()
    if not st.get_option("server.headless"):
        here = addresses("127.0.0.1" if host in (None, "0.0.0.0") else host, port)[0]
        threading.Timer(BROWSER_DELAY_S, webbrowser.open, [here]).start()
    yield


def secure(rules: Policy) -> None:
    # To judge a request from another origin, Streamlit would ask an outside service for our address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    config.set_option("server.maxUploadSize", rules.max_upload_mb)
    if rules.classroom:
        from huggingface_hub import constants

        constants.HF_HUB_OFFLINE = True  # whatever road a visitor finds to a missing model
        config.set_option("server.maxWidgetStateSize", 1)
        config.set_option("client.showErrorDetails", "none")


def announcement(rules: Policy, host: str | None, port: int) -> str:
    first, *others = addresses(host, port)
    if not rules.classroom:
        return f"CPMI Explorer is at {first} (Ctrl+C stops it)."
    lines = [
        f"Classroom mode (Ctrl+C stops it). Models: {', '.join(rules.models)}.",
        f"Limits: {rules.describe_limits()}.",
        f"Students open {first}/lesson",
        *(f"  or, on another network, {other}/lesson" for other in others),
    ]
    if is_loopback(host or ""):
        lines.append("Only this machine can reach that address. For a room, add --host 0.0.0.0.")
    return "\n".join(lines)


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

        await self._app(
            scope, allowed if scope["type"] == "websocket" and policy().classroom else receive, send
        )
