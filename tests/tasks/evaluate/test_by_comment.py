from dataclasses import replace

from engine.tasks.evaluate.analyses.by_comment import by_comment, groupings, in_group
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Treebank
from tests.tasks.evaluate.worked import SENTENCES, compare, write_models


def test_sentences_are_grouped_by_any_comment_that_some_share(tmp_path):
    lines = (
        ("# genre = news", "# level=easy", "# all = same", "# own = 1"),
        ("# level = easy", "# all = same", "# own = 2"),
        ("# genre = news", "# level = hard", "# all = same", "# own = 3"),
    )
    treebank = Treebank("t", tuple(replace(s, comments=c) for s, c in zip(SENTENCES, lines, strict=True)))
    comparison = compare(write_models(tmp_path)[:1], treebank)
    table = by_comment(comparison).query("model == @comparison.chosen[0]")
    assert table[["comment", "group", "gold_edges", "correct"]].to_numpy().tolist() == [
        ["genre", "news", 3, 2],
        ["genre", "(none)", 2, 2],
        ["level", "easy", 5, 4],
    ]
    assert set(by_comment(replace(comparison, comment="level"))["comment"]) == {"level"}
    focus = in_group(comparison, comparison.chosen[0], "genre", "(none)")
    assert focus.sentences()[["sent_id", "uuas"]].to_numpy().tolist() == [["s2", 1.0]]


def test_the_demo_is_grouped_by_phenomenon():
    assert list(groupings(load_treebank("demo"))) == ["phenomenon"]
