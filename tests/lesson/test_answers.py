import io
import re

import pandas as pd
import pytest

from engine.errors import CpmiError
from engine.report.svg import to_svg
from engine.report.tables import to_csv
from engine.tasks.lesson.answers import answers_table, class_diagram, shares_table
from engine.tasks.sentence.input import Choice
from tests.support import sentence
from ui.server.board import Board

DOG = sentence("the =dog sat .", "2 3 0 3", "det nsubj root punct")
RIGHT, WRONG = [(0, 1), (1, 2)], [(0, 1), (0, 2)]


def asked(board, asking=DOG, **drawings):
    board.ask(Choice(asking))
    question = board.questions[board.current]
    for student, links in drawings.items():
        question.answer(student, links)
    return question


def test_an_arc_is_as_thick_as_its_share_of_those_who_drew():
    question = asked(Board(), ann=RIGHT, bob=RIGHT, cy=WRONG, di=[(0, 1)], idle=[])
    assert question.shares() == {(0, 1): 1, (0, 2): 0.25, (1, 2): 0.5}
    assert (len(question.answers), question.finished) == (4, 3)
    drawn = re.findall(r'class="line" [^>]*stroke-width="([\d.]+)"', to_svg(class_diagram(question)))
    quarter, half, whole = sorted(map(float, drawn))
    assert whole - half == pytest.approx(2 * (half - quarter), abs=0.02) and whole > 2.5 * quarter


def test_the_reference_tree_shows_only_when_judged():
    question = asked(Board(), ann=RIGHT, cy=WRONG)
    plain, judged = class_diagram(question).above, class_diagram(question, judged=True).above
    assert (plain.title, {arc.kind for arc in plain.arcs}) == ("The class", {"plain"})
    assert judged.title == "The class: 1.5 of 2"
    assert [arc.kind for arc in judged.arcs] == ["match", "miss", "match"]


def test_a_rare_arc_is_in_the_table_alone():
    question = asked(Board(), odd=WRONG, **{f"s{n}": RIGHT for n in range(24)})
    assert [arc.edge for arc in class_diagram(question).above.arcs] == RIGHT
    assert list(shares_table([question])["share"]) == [1, 0.04, 0.96]


def test_only_a_finished_tree_is_handed_in():
    question = asked(Board(), ann=WRONG, di=[(0, 1)])
    question.hand_in("ann"), question.hand_in("di")
    question.answer("di", RIGHT)
    with pytest.raises(CpmiError, match="handed in"):
        question.answer("ann", RIGHT)
    assert question.answers == {"ann": tuple(WRONG), "di": tuple(RIGHT)}


def test_earlier_answers_stay_and_the_table_names_nobody():
    board = Board()
    first = asked(board, zoe=WRONG, ann=[(1, 2)])
    asked(board, sentence("cats sleep"), zoe=[(0, 1)])
    assert asked(board) is first and board.notice()["name"] == "class-1"
    text = to_csv(answers_table(list(board.questions.values())))
    table = pd.read_csv(io.StringIO(text), keep_default_na=False)
    assert table[["sentence", "student", "low_word", "in_reference"]].to_numpy().tolist() == [
        [1, 1, "'=dog", "True"],
        [1, 2, "the", "True"],
        [1, 2, "the", "False"],
        [2, 2, "cats", ""],
    ]
    assert "zoe" not in text and "ann" not in text


def test_each_setting_calls_the_class_anew_until_it_is_cleared():
    board = Board()
    asked(board)
    board.note_opened("class-1", "ann")
    assert board.heard_by("ann") == board.notice()["call"] != board.heard_by("bob")
    asked(board)
    assert board.heard_by("ann") != board.notice()["call"]
    with pytest.raises(CpmiError, match="nothing to link"):
        asked(board, sentence("cats"))
    board.clear()
    assert (board.notice(), board.questions) == ({}, {})
