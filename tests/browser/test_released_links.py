"""A link that was copied from a release still opens its view."""

import time

import pytest

from engine.models import hub
from engine.models.resolve import resolve_model
from tests.browser.server import LAPTOP
from tests.release.links import dashboard, lacking
from tests.release.readings import RELEASES
from tests.release.retrained import recorded_in

PATIENCE_S = 90


@pytest.fixture(scope="module")
def release(request):
    return request.param


@pytest.fixture(scope="module")
def visit(release, browser, shared, tmp_path_factory):
    """Every visit is a new session. They share a window only so that the scripts load once."""
    for model in ("distilbert", "bert-base"):  # the recorded views have their top guesses
        hub.fetch(resolve_model(model))
    with (
        dashboard(release / "files", shared, tmp_path_factory.mktemp("released")) as address,
        browser.new_context(**LAPTOP) as context,
    ):
        page = context.new_page()

        def opened(link):
            page.goto(f"{address}/{link}")
            return page

        yield opened


@pytest.mark.parametrize(
    ("release", "link", "view"),
    [
        pytest.param(release, link, view, id=f"{release.name}/{link[:70]}")
        for release in RELEASES
        for link, view in recorded_in(release / "links.json").items()
    ],
    indirect=["release"],
    scope="module",
)
def test_a_released_link_shows_what_it_showed(visit, link, view):
    page, deadline = visit(link), time.monotonic() + PATIENCE_S
    while (absent := lacking(page, view)) and time.monotonic() < deadline:
        page.wait_for_timeout(150)
    assert absent == []
    assert page.get_by_text("Something went wrong").count() + page.get_by_test_id("stException").count() == 0
