"""Only the token makes the owner: directly, after a restart, and through nginx with its default settings."""

import re
import sys
from functools import partial

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from engine.treebank.writer import to_conllu
from tests.browser.corpus_pages import see, settle
from tests.browser.proxy import ROUTES, ask, nginx
from tests.browser.server import OWNER, TEACHER, free_port, listening, running_server
from tests.browser.visitor import visit_page
from tests.support import REPOSITORY, sentence
from ui.server.gate import FOREIGN_HOST, PRIVATE
from ui.shell import PAGES


def printed_token(folder, address):
    assert ask(address, "/_stcore/health").text == "ok"  # the port opens before the link is printed
    return re.search(r"http://127\.0\.0\.1:\d+/\?token=(\w{48})", (folder / "server.log").read_text())[1]


def upload_and_run(page, address, token, model):
    """As the owner. The run takes minutes, so it is still going when a visitor comes."""
    words = [f"Zanzibar {number}" + " dog" * 38 for number in range(800)]  # nginx takes 1 MB
    data = to_conllu([sentence(each, " ".join(map(str, range(40)))) for each in words]).encode()
    page.goto(f"{address}/corpus?token={token}&corpus_models={model}")
    page.get_by_role("button", name="Use your own data").click()
    file = {"name": "fieldwork.conllu", "mimeType": "text/plain", "buffer": data}
    page.locator("input[type=file]").first.set_input_files(file)
    see(page, "0 of 800")
    page.keyboard.press("Escape")
    settle(page)
    page.get_by_role("button", name=re.compile("Score the rest")).first.click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    assert "token" not in page.url and token not in page.content()


def test_through_nginx_a_visitor_gets_nothing_of_a_private_start(tmp_path, page, browser, tiny_model):
    with running_server(tmp_path, CPMI_TOKEN="") as (direct, _), nginx(tmp_path / "nginx", direct) as proxy:
        upload_and_run(page, proxy, printed_token(tmp_path, direct), tiny_model())
        with browser.new_context() as stranger:
            other = stranger.new_page()
            for link in (proxy, page.url, f"{proxy}/?token=a-guess"):
                assert (answer := other.goto(link)).status == 403 and answer.text() == PRIVATE
        for path in ROUTES:
            assert {ask(proxy, path, method).text for method in ("GET", "PUT", "DELETE")} == {PRIVATE}
        with pytest.raises(InvalidStatus, match="403"):
            visit_page(proxy, None)
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()


def test_through_nginx_a_visitor_to_a_classroom_is_a_student(tmp_path, page, tiny_model, no_models):
    with (
        running_server(tmp_path, "--classroom", **no_models) as (direct, _),
        nginx(tmp_path / "nginx", direct) as proxy,
    ):
        upload_and_run(page, proxy, TEACHER.token, tiny_model())
        [record] = (tmp_path / "cache" / "library").glob("*.json")
        for name in list(PAGES)[1:]:
            seen = visit_page(proxy, None, name).received
            secrets = ("fieldwork", "Zanzibar", "_cancel", tiny_model(), str(tmp_path), str(REPOSITORY))
            assert [secret for secret in secrets if secret.encode() in seen] == [], name
        copied = visit_page(proxy, None, "corpus", treebank=f"fieldwork.conllu~{record.stem}")
        assert "not among your uploads" in copied.errors[0] and b"Zanzibar" not in copied.received
        assert "not offered" in visit_page(proxy, None, model=tiny_model()).errors[0]
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        page.goto(f"{proxy}/lesson")
        page.get_by_role("button", name="Teach").click()
        see(page, "This classroom allows 40 words a sentence")


def test_the_cookie_outlasts_a_restart_and_streamlit_run_is_as_safe(tmp_path, page):
    with running_server(tmp_path, CPMI_TOKEN="") as (address, _):
        page.goto(f"{address}/?token={printed_token(tmp_path, address)}")
        expect(page.locator("[data-tier=below-0] .arc")).to_have_count(8)
        assert page.url == f"{address}/"
    [cookie] = (each for each in page.context.cookies() if "owner" in each["name"] and each["expires"] > 0)
    assert cookie["httpOnly"] and cookie["sameSite"] == "Lax"
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", REPOSITORY / "app.py", "--server.headless=true"]
    with listening([*command, f"--server.port={port}"], port, tmp_path, CPMI_TOKEN=""):
        address = f"http://127.0.0.1:{port}"
        assert printed_token(tmp_path, address) and ask(address).text == PRIVATE
        assert ask(address, Host="other.example").text == FOREIGN_HOST
        page.goto(address)
        expect(page.locator("[data-tier=below-0] .arc")).to_have_count(8)


@pytest.mark.parametrize(("flags", "owner"), [((), OWNER), (("--classroom",), TEACHER)])
def test_a_foreign_host_is_refused_even_with_the_token(tmp_path, no_models, flags, owner):
    with running_server(tmp_path, *flags, "--allow-host", "proxy.example", **no_models) as (address, _):
        cookie = "=".join(owner.cookie)
        for path in (*ROUTES, "/_stcore/health", f"/?token={owner.token}"):
            assert ask(address, path, Host="other.example", Cookie=cookie).status == 403
        for host in ("localhost:9000", "[::1]:80", "proxy.example"):
            assert ask(address, Host=host, Cookie=cookie).status == 200
        # nginx passes on the origin that the browser sees, with the server's own address as the Host.
        stream = f"ws{address[4:]}/_stcore/stream"
        socket = partial(connect, stream, additional_headers={"Cookie": cookie}, proxy=None)
        with socket(origin="https://proxy.example") as accepted:
            assert accepted.response.status_code == 101
        with pytest.raises(InvalidStatus, match="403"), socket(origin="https://other.example"):
            pass
        right = ask(address, f"//corpus?a=1&token={owner.token}&a=b+c")
        assert right.getheader("location") == "./corpus?a=1&a=b+c" and cookie in right.getheader("set-cookie")
        assert ask(address, "/?token=%C3%A9").getheader("set-cookie") is None
