import socket

import pytest

from tests.browser.server import LAPTOP, QUIET_BROWSER, chromium_path, running_server
from tests.support import unavailable

PATIENCE_MS = 90_000  # the first typed sentence waits for torch, and perhaps for a download


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (path := chromium_path()):
        unavailable("needs Chromium on PATH, or its path in CPMI_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The address of one dashboard that tests share. For other flags, use `running_server`."""
    with running_server(tmp_path_factory.mktemp("server")) as (address, _):
        yield address


@pytest.fixture(scope="session")
def no_models(tmp_path_factory):
    """The variables of a server with no model on disk and no hub to ask: it has only the scores that ship."""
    folder = tmp_path_factory.mktemp("hub")
    with socket.socket() as deaf:  # bound but not listening, so it refuses every call
        deaf.bind(("127.0.0.1", 0))
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "HF_HUB_CACHE": folder}
    assert not list(folder.rglob("*.*"))


@pytest.fixture(scope="session")
def offline(browser, tmp_path_factory, no_models):
    with running_server(tmp_path_factory.mktemp("offline"), **no_models) as (address, _):
        yield address


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if their page calls anything but loopback, or ends on a fault."""
    context = browser.new_context(**LAPTOP)
    context.set_default_timeout(PATIENCE_MS)
    outside = []
    context.on(
        "request",
        lambda call: call.url.startswith(("http://127.0.0.1", "data:", "blob:")) or outside.append(call.url),
    )
    page = context.new_page()
    yield page
    faults = page.get_by_text("Something went wrong").count() + page.get_by_test_id("stException").count()
    context.close()
    assert (outside, faults) == ([], 0)
