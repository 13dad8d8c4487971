from dataclasses import replace

import pytest

from engine.errors import CpmiError
from engine.models.resolve import resolve_model
from engine.scoring.service import ScoreService
from engine.tasks.lesson.scene import Control
from engine.tasks.site import entries, pages
from engine.tasks.site.views import every_view
from engine.treebank.writer import to_conllu
from tests.support import sentence


@pytest.fixture
def write(monkeypatch):
    """With one demo sentence, and no lesson, which the browser tests cover."""
    short = replace(entries.demo(), sentences=entries.demo().sentences[:1])
    monkeypatch.setattr(entries, "demo", lambda: short)
    monkeypatch.setattr(pages, "lesson_data", lambda examples: {})
    return lambda folder, examples=None, models=(): pages.write_site(folder, examples, models, ScoreService())


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_every_answer_is_tried_and_later_controls_may_depend_on_earlier_ones():
    def view(ask):
        first = ask(Control("a", "", {1: "one", 2: "two"}, chosen=2))
        return first + (ask(Control("b", "", {10: "", 20: ""})) if first == 1 else 0)

    tree = every_view(view)
    assert (tree["control"]["chosen"], tree["branches"][1]) == ("2", {"view": 2})
    assert tree["branches"][0]["branches"] == [{"view": 11}, {"view": 21}]


def test_a_second_run_replaces_its_own_pages_and_nothing_else(write, tmp_path):
    others = {
        "notes.txt": b"mine",
        "record.json": b'{"format": 1, "command": "eval", "files": ["notes.txt"]}',
    }
    for name, content in others.items():
        (tmp_path / name).write_bytes(content)
    write(tmp_path)
    first = contents(tmp_path)
    write(tmp_path, models=[resolve_model("gpt2")])
    assert contents(tmp_path) != first
    write(tmp_path)
    assert contents(tmp_path) == first and others.items() < first.items() and len(first) == 4


@pytest.mark.parametrize("name", [pages.LESSON, pages.SENTENCES])
def test_someone_elses_page_is_never_replaced(write, tmp_path, name):
    (tmp_path / name).write_bytes(b"<h1>My course</h1>")
    with pytest.raises(CpmiError, match=f"{name}, which is not from an earlier"):
        write(tmp_path)
    assert contents(tmp_path) == {name: b"<h1>My course</h1>"}


def test_too_long_an_example_is_named_and_nothing_is_written(write, tmp_path):
    long = sentence(" ".join(["dog"] * 201))
    (file := tmp_path / "mine.conllu").write_text(to_conllu([sentence("Dogs bark"), long]), "utf-8")
    with pytest.raises(CpmiError, match="Example 2: The sentence has 201 words"):
        write(tmp_path / "site", file, [resolve_model("word2vec")])
    assert not (tmp_path / "site").exists()
