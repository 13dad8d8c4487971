"""A program written against a release keeps working, and what its users stored opens whole."""

import shutil

import pytest

from tests.release.questions import QUESTIONS
from tests.release.readings import RELEASES, missing, plain
from tests.release.retrained import recorded_in

RECORDED = [
    pytest.param(release, question, answer, id=f"{release.name}-{question}")
    for release in RELEASES
    for question, answer in recorded_in(release / "answers.json").items()
]


@pytest.mark.parametrize(("release", "question", "answer"), RECORDED)
def test_todays_answer_contains_the_released_one(release, question, answer, tmp_path, monkeypatch):
    shutil.copytree(release / "files", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    assert list(missing(answer, plain(QUESTIONS[question]()))) == []


def test_an_answer_may_gain_keys_but_not_lose_or_change_them():
    recorded = {"rows": [{"uuas": 0.5, "correct": 3}]}
    assert not list(missing(recorded, {"rows": [{"uuas": 0.50001, "correct": 3, "las": 0.4}], "new": 1}))
    for rows in ([], [{"uuas": 0.5}], [{"uuas": 0.51, "correct": 3}], [{"uuas": None, "correct": 3}]):
        assert len(list(missing(recorded, {"rows": rows}))) == 1
