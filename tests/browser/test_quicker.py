"""Beside a wait, a page offers int8, and then shows what was chosen."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from engine.models.transformer.int8.processor import has_fast_int8

pytestmark = pytest.mark.skipif(not has_fast_int8(), reason="needs an x86 processor with AVX2")
LONG = " and ".join(["the heron stood in the cold river all day"] * 10)


def test_a_long_sentence_offers_int8_which_stays_in_the_link(page, server):
    page.goto(f"{server}/?{urlencode({'text': LONG, 'parser': 'none'})}")
    expect(page.get_by_text("Scoring this with DistilBERT will take about")).to_be_visible()
    page.get_by_role("button", name=re.compile(r"In int8 \(about")).first.click()
    expect(page).to_have_url(re.compile("precision=int8"))
    expect(page.get_by_role("button", name="Stop").last).to_be_visible()
    box = page.get_by_label("Type a sentence")
    box.fill("Nine herons stood in the cold river all day.")
    box.press("Enter")
    title = page.locator(".st-key-_arcs .title").last
    expect(title).to_have_text("DistilBERT in int8")
    page.get_by_role("button", name="Precision: int8").click()
    expect(title).to_have_text("DistilBERT")


def test_a_corpus_run_can_be_started_in_int8(page, server):
    page.goto(f"{server}/corpus?context=450")
    expect(page.get_by_role("button", name=re.compile(r"Score the rest \(about"))).to_be_visible()
    page.get_by_role("button", name=re.compile(r"In int8 \(about")).first.click()
    expect(page).to_have_url(re.compile("precision=int8"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(page.get_by_role("button", name="Precision: int8").first).to_be_visible()
