"""A class behind nginx with HTTPS and a sub-path, set up by the manual's own recipe."""

import re
import subprocess
from functools import partial
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus

from engine.treebank.writer import to_conllu
from tests.browser.conftest import PATIENCE_MS
from tests.browser.corpus_pages import see, settle
from tests.browser.proxy import ROUTES, ask, nginx
from tests.browser.server import LAPTOP, ROOM, TEACHER, free_port, running_server
from tests.browser.visitor import in_own_thread, visiting
from tests.support import REPOSITORY, sentence

[RECIPE] = re.findall(r"(?s)```nginx\n(.*?)```", (REPOSITORY / "docs/hosting.md").read_text("utf-8"))
HTTPS = "ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;"
CERTIFICATE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=class.localhost -keyout key.pem -out cert.pem"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory, no_models):
    folder, port = tmp_path_factory.mktemp("hosted"), free_port()
    public = f"https://class.localhost:{port}/cpmi"  # Chromium takes any such name for loopback
    (proxys := folder / "nginx").mkdir()
    subprocess.run(CERTIFICATE.split(), cwd=proxys, check=True, capture_output=True)
    with running_server(folder, "--public-url", public, **no_models) as (direct, _):
        assert ask(direct, "/cpmi/_stcore/health").text == "ok"  # by now the invitation is printed
        proxy = partial(nginx, proxys, direct, HTTPS + RECIPE, port)
        yield SimpleNamespace(
            public=public, direct=direct, proxy=proxy, log=(folder / "server.log").read_text()
        )


@pytest.fixture
def page(browser, site):
    """A stranger at that name. The test fails if it asks for anything outside the sub-path."""
    asked = []
    with browser.new_context(**LAPTOP, ignore_https_errors=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda call: asked.append(call.url))
        yield context.new_page()
    assert [url for url in asked if not url.startswith((site.public, "data:", "blob:"))] == []


def test_a_student_joins_uploads_downloads_and_outlasts_a_dropped_connection(site, page):
    code = re.search(f"type the code (\\S+) at {site.public}/lesson", site.log)[1]
    padding = f"# note = {'x' * 20_000}\n"
    data = (padding + to_conllu([sentence("Zanzibar sleeps soundly", "2 0 2")])).encode() * 100
    assert len(data) > 2 * 10**6
    with site.proxy():
        page.goto(f"{site.public}/corpus/?corpus_models=adjacent")
        page.get_by_label("Type the code").fill('"><b>')
        page.keyboard.press("Enter")
        see(page, "That is not the code")
        expect(page.get_by_label("Type the code")).to_have_value('"><b>')
        page.get_by_label("Type the code").fill(code.lower())
        page.get_by_role("button", name="Join").click()
        page.get_by_role("button", name="Use your own data").click()
        assert page.url == f"{site.public}/corpus?corpus_models=adjacent"
        [cookie] = (each for each in page.context.cookies(page.url) if each["name"].startswith("cpmi"))
        assert [cookie[key] for key in ("path", "secure", "httpOnly", "sameSite")] == [
            "/cpmi",
            True,
            True,
            "Lax",
        ]
        page.locator("input[type=file]").set_input_files(
            {"name": "ann.conllu", "mimeType": "text/plain", "buffer": data}
        )
        see(page, "ann.conllu (yours): 100 sentences")
        page.keyboard.press("Escape")
        # The browser fetches a widget's script after the run has ended, and never tries a second time.
        expect(page.get_by_role("button", name="CSV").first).to_be_visible()
        settle(page)
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with site.proxy():
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").first.click()
        assert b"ann.conllu" in download.value.path().read_bytes()
        file = urlsplit(download.value.url).path
        assert file.startswith("/cpmi/media/") and ask(site.direct, file).status == 403
        own = ask(site.direct, file, Cookie=f"{cookie['name']}={cookie['value']}")
        assert own.getheader("cache-control") == "private"

        long_code = re.search(r"or open \S+\?(join=\S+)", site.log)[1]
        page.goto(f"{page.url}&{long_code}")  # joining again leaves it the same visitor
        see(page, "ann.conllu (yours): 100 sentences")
        page.get_by_role("link", name="Sentence", exact=True).click()
        expect(page.locator("[data-tier=below-0] .arc")).to_have_count(8)
        assert page.url.startswith(f"{site.public}/")


def test_the_teacher_shows_the_public_address_and_the_code(site, page):
    with site.proxy():
        page.goto(f"{site.public}/lesson?present=1&token={TEACHER.token}")
        see(page, f"{site.public}/lesson with the code {ROOM.invitation('').code}")
    [cookie] = (each for each in page.context.cookies(page.url) if each["name"].startswith("cpmi"))
    assert cookie["secure"] and cookie["path"] == "/cpmi"
    local = ask(site.direct, f"/cpmi/?token={TEACHER.token}")
    assert f"{site.direct}/cpmi/?token=" in site.log and "Secure" not in local.getheader("set-cookie")


@pytest.mark.parametrize("cookie", ["", f"{ROOM.new_cookie()[0]}=made.up"])
def test_without_the_code_no_route_answers(site, cookie):
    for path in (*ROUTES, "/favicon.png", "/lesson?join=", "/lesson?join=AAAA-AAAA"):
        for base, method in (("/cpmi", "GET"), ("/cpmi", "PUT"), ("", "GET")):
            answer = ask(site.direct, base + path, method, Cookie=cookie)
            assert (answer.status, answer.getheader("set-cookie")) == (403, None)
            assert "Join the class" in answer.text

    async def connect():
        async with visiting(f"{site.direct}/cpmi", cookie=cookie):
            pass

    with pytest.raises(InvalidStatus, match="403"):
        in_own_thread(connect())
    assert ask(site.direct, "/cpmi?a=1").getheader("location") == "./cpmi/?a=1"
