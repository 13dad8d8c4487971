"""Streamlit's server, however it was started: our own names only, no outside calls, a classroom's limits."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import streamlit as st
from rich.console import Console
from streamlit import config, net_util

from engine.launch import is_loopback
from ui.runtime import owner, room, server_policy, warm_up
from ui.server.addresses import own_address, own_names, students_addresses
from ui.server.policy import Policy

BROWSER_DELAY_S = 0.3


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    rules, host, port = server_policy(), st.get_option("server.address"), st.get_option("server.port")
    secure(rules)
    link = owner().link(own_address(host, port) + urlsplit(rules.public_url).path)
    announce(rules, host, port, link)
    if rules.prepares_at_start:
        warm_up()
    if not st.get_option("server.headless"):
        threading.Timer(BROWSER_DELAY_S, webbrowser.open, [link]).start()
    yield


def announce(rules: Policy, host: str | None, port: int, owners_link: str) -> None:
    say = Console(stderr=True, highlight=False).out
    if not rules.classroom:
        say(f"CPMI Explorer is at {owners_link} (Ctrl+C stops it).")
        return
    say(f"Classroom mode (Ctrl+C stops it). Models: {', '.join(rules.models)}.")
    say(f"Limits: {rules.describe_limits()}.")
    say(f"Your own link, which students must not see: {owners_link}")
    if rules.public_url.startswith("https:"):
        say(f"  or, on another computer, {owner().link(rules.public_url)}")
    first, *others = map(room().invitation, students_addresses(rules.public_url, host, port))
    say(first.blocks, style="bright_white on black", end="")
    say(f"Students scan that, or open {first.link}")
    say(f"Or they type the code {first.code} at {first.address}")
    for other in others:
        say(f"  or, on another network, at {other.address}")
    if is_loopback(host or "") and not rules.public_url:
        say("Only this machine can reach that address. For a room, add --host 0.0.0.0 or --public-url.")


def secure(rules: Policy) -> None:
    # To judge a request from another origin, Streamlit would ask an outside service for our address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    named = [*st.get_option("server.allowedHosts"), *filter(None, [urlsplit(rules.public_url).hostname])]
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
