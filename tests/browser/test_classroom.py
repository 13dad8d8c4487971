"""A running classroom, asked through its URLs for all that it must refuse."""

import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from engine.tasks.sentence.edit import to_link
from engine.treebank.load import DEMO_FILE
from engine.treebank.writer import to_conllu
from tests.browser.corpus_pages import downloaded, see
from tests.browser.server import LAPTOP, ROOM, TEACHER, running_server
from tests.browser.visitor import in_own_thread, visit_page, visiting
from tests.support import REPOSITORY, sentence
from ui.shell import PAGES

LONG = " ".join(["dog"] * 17)
TEACHERS = "# phenomenon = pets\n# point = Mind the *stars* <b>here</b>.\n" + to_conllu(
    [sentence("the dog sat .", "2 3 0 3", "det nsubj root punct")]
)


@pytest.fixture(scope="module")
def room(tmp_path_factory, tiny_model):
    """It offers a tiny model, and GPT-2, which the stand-in hub failed to deliver at the start."""
    calls = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            calls.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    folder = tmp_path_factory.mktemp("room")
    (folder / "examples.conllu").write_text(TEACHERS)
    flags = ("--classroom", "--max-words", 16, "--max-upload-mb", 1, "--examples", "examples.conllu")
    models = ("--model", tiny_model(), "--model", "gpt2", "--model", f"{tiny_model()}:dist")
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        offline = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": folder / "hub"}
        with running_server(folder, *flags, *models, **offline) as (address, _):
            at_start = len(calls)
            yield SimpleNamespace(address=address, folder=folder)
        hub.shutdown()
    assert len(calls) == at_start, "a visitor made the server call the hub"


def visit(room, page="", **query):
    visitor = visit_page(room.address, None, page, **query)
    for secret in ("Something went wrong", "Traceback", str(REPOSITORY), str(room.folder)):
        assert secret not in " ".join(visitor.errors)
    return visitor


@pytest.mark.parametrize(
    ("query", "refusal"),
    [
        ({"model": "bert-base"}, "not offered"),
        ({"model": "gpt2:attention-1"}, "not offered"),
        ({"model": "some/model"}, "not offered"),
        ({"model": str(REPOSITORY)}, "not offered"),
        ({"model": "gpt2", "text": "A new dog."}, "GPT-2 (zeros) is not on this server"),
        ({"text": LONG}, "17 words; the limit in this classroom is 16"),
        ({"text": "A dog. " + LONG.title(), "part": 0}, "the limit in this classroom is 16"),
        ({"tree": to_link(sentence(LONG))}, "17 words"),
        ({"before": LONG}, "17 words"),
        ({"after": LONG}, "17 words"),
        ({"tab": "pair", "other": LONG}, "17 words"),
        ({"source": "UD_English-PUD"}, "no treebank called"),
        ({"text": "dog " * 6000}, "longer than 20,000 characters"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_a_link_past_a_limit_is_refused(room, query, refusal):
    assert refusal in " ".join(visit(room, **query).errors)


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("", {"parser": "spacy:en_core_web_sm"}),
        ("", {"context": "17"}),
        ("", {"tab": "models", "with": "mbert"}),
        ("corpus", {"corpus_models": "mbert"}),
        ("models", {"compared": "some/model"}),
        ("languages", {"language_model": "some/model"}),
    ],
)
def test_a_value_that_is_not_on_offer_gives_way_to_the_default(room, page, query):
    kept = visit(room, page, **query).settings
    assert [key for key, value in query.items() if key != "tab" and value in kept.get(key, ())] == []


@pytest.mark.parametrize(
    ("page", "key"), [("corpus", "treebank"), ("corpus", "second_gold"), ("", "source"), ("", "second_gold")]
)
def test_a_path_in_a_link_is_not_opened(room, page, key):
    visitor = visit(room, page, **{key: str(DEMO_FILE)})
    assert "no treebank called" in visitor.errors[0] and not visitor.shows("120 sentences")


@pytest.mark.parametrize(
    "name", [name for name in PAGES if (REPOSITORY / "pages" / f"{name}.py").exists()][1:]
)
def test_no_page_offers_a_run_or_a_download(room, name):
    buttons = [each.button.label for each in visit(room, name).elements.values() if each.HasField("button")]
    assert [
        label for label in buttons if re.match("Score the|Download|Run|Resume|Parse|Train|Clear", label)
    ] == []


def test_a_named_model_scores_and_guesses_and_a_missing_one_is_not_fetched(room):
    scored = visit(room, text="the dog sat", pair="0-1", parser="none")
    assert scored.shows("Top guesses") and not scored.errors
    assert "not on this server" in visit(room, text="the cat sat").errors[0]  # the parser's encoder


def test_a_visitor_cannot_clear_the_servers_caches(room):
    async def clear():
        async with visiting(room.address) as visitor:
            await visitor.open("lesson", step="hide")
            before = components(visitor)
            await visitor.socket.send(BackMsg(clear_cache=True).SerializeToString())
            await visitor.open("lesson", step="hide")
            return before, components(visitor)

    def components(visitor):
        return [each.bidi_component for each in visitor.elements.values() if each.HasField("bidi_component")]

    # The command also empties the session, which would then number its components' data anew.
    before, after = in_own_thread(clear())
    assert before and before == after


def test_the_class_sees_the_teachers_file_and_nobody_sees_an_upload(room, page):
    def upload(name, data):
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        page.locator("input[type=file]").set_input_files(file)

    page.goto(f"{room.address}/lesson?step=own")
    expect(page.get_by_text("Pets. Mind the *stars* <b>here</b>.")).to_be_visible()
    expect(page.locator("[data-tier=below-0] .arc")).to_have_count(2)
    page.get_by_role("button", name="Use a file of examples").click()
    upload("large.conllu", b"x" * (10**6 + 1))
    expect(page.get_by_text(re.compile("the limit here is 1 MB|must be 1.0MB or smaller"))).to_be_visible()
    upload("mine.conllu", to_conllu([sentence("Zanzibar sleeps", "2 0", "nsubj root")]).encode())
    expect(page.locator("[data-tier=below-0] .arc")).to_have_count(1)
    others = (
        visit(room, "lesson", step="own"),
        visit(room, source="mine.conllu (yours)"),
        visit(room, "corpus", treebank="mine.conllu (yours)"),
    )
    assert others[0].shows("Pets") and not any(b"Zanzibar" in other.received for other in others)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Explore").click()
    expect(page.get_by_text("from mine.conllu (yours)")).to_be_visible()


def test_an_upload_survives_a_reload_and_stays_with_its_browser(room, page, browser):
    data = to_conllu([sentence("Zanzibar sleeps soundly", "2 0 2")]).encode()
    page.goto(f"{room.address}/corpus?corpus_models=adjacent")
    page.get_by_role("button", name="Use your own data").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "ann.conllu", "mimeType": "text/plain", "buffer": data}
    )
    page.wait_for_url(re.compile("treebank=ann"))
    page.reload()
    see(page, "ann.conllu (yours): 1 sentence,")
    with browser.new_context() as other_browser:
        other = other_browser.new_page()
        other.goto(page.url)
        see(other, "ann.conllu is not among your uploads")
        assert "UUAS" not in other.inner_text("body") and "(yours)" not in other.inner_text("body")
    assert not (room.folder / "cache" / "library").exists()


def test_a_class_draws_the_teachers_sentence_on_a_phone(room, page, browser):
    def set_sentence(typed=""):
        teacher.get_by_role("button", name="Set a sentence").click()
        teacher.get_by_label("Or type one").fill(typed)
        teacher.get_by_role("button", name="Set it for everyone").click()

    def link(student, *words):
        for word in words:
            student.locator(f"[data-word='{word}']").click()

    assert not visit(room, "classroom").shows("Set a sentence")
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{room.address}/lesson")
    with browser.new_context(**LAPTOP) as teachers:
        teacher = teachers.new_page()
        teacher.goto(f"{room.address}/classroom?token={TEACHER.token}")
        see(teacher, ROOM.invitation(room.address).code)
        set_sentence()  # the first of the examples
        page.get_by_role("link", name="Draw it").click()
        link(page, 0, 2)
        expect(page.locator(".arc")).to_have_count(1)
        second_tab = page.context.new_page()
        second_tab.goto(f"{room.address}/lesson?step=draw")
        expect(second_tab.locator(".arc")).to_have_count(1)
        link(second_tab, 0, 1)
        teacher.get_by_role("radio", name="Compare").click()
        for title in (
            "The class: 1.0 of 2: the – dog (100%, in the gold tree), the – sat (100%",
            "Gold tree: dog → the",
        ):
            expect(teacher.get_by_role("img", name=title)).to_be_visible()
        expect(teacher.locator("[data-tier=below-0] .arc")).to_have_count(2)
        second_tab.close()

        set_sentence("<b>the</b> *cat*")
        see(page, "<b>the</b> *cat*")
        teacher.get_by_role("button", name="Answers").click()
        rows = downloaded(teacher, teacher.get_by_role("button", name="Each student's links")).splitlines()
        assert [row.split(",")[2:8] for row in rows[1:]] == [
            ["1", "0", "1", "the", "dog", "True"],
            ["1", "0", "2", "the", "sat", "False"],
        ]
        teacher.get_by_text("I no longer need these answers").click()
        teacher.get_by_role("button", name="Clear them").click()
        expect(teacher.get_by_role("radio", name="Compare")).to_have_count(0)
