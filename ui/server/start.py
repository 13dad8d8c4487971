"""Streamlit's server, however it was started: our own names only, no outside calls, a classroom's limits."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import config, net_util

from ui.runtime import owner, room, server_policy, warm_up
from ui.server.addresses import own_address, own_names
from ui.server.policy import Policy, announcement

BROWSER_DELAY_S = 0.3


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    rules, host, port = server_policy(), st.get_option("server.address"), st.get_option("server.port")
    secure(rules)
    link = owner().link(own_address(host, port))
    print(announcement(rules, host, port, link, room()), file=sys.stderr, flush=True)
    if rules.prepares_at_start:
        warm_up()
    if not st.get_option("server.headless"):
        threading.Timer(BROWSER_DELAY_S, webbrowser.open, [link]).start()
    yield


def secure(rules: Policy) -> None:
    # To judge a request from another origin, Streamlit would ask an outside service for our address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    named = st.get_option("server.allowedHosts")
    config.set_option("server.allowedHosts", [*named, *own_names(st.get_option("server.address"))])
    # A proxy may change the Host or drop its port, and the page's origin then looks foreign.
    config.set_option("server.corsAllowedOrigins", [*st.get_option("server.corsAllowedOrigins"), *named])
    config.set_option("server.maxUploadSize", rules.max_upload_mb)
    if not rules.may_download:
        from huggingface_hub import constants

        constants.HF_HUB_OFFLINE = True  # whatever road a visitor finds to a missing model
    if not rules.may_command_server:
        config.set_option("server.maxWidgetStateSize", 1)
    if not rules.may_see_paths:
        config.set_option("client.showErrorDetails", "none")
