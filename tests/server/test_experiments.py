import json

import pandas as pd
import pytest

from engine.errors import CpmiError
from engine.jobs.job import Priority, State
from engine.jobs.scoring import corpus_job
from engine.models.resolve import resolve_model
from engine.tasks.stimuli.design import Form
from engine.tasks.stimuli.measures import look
from tests.tasks.experiments.support import suite
from ui.server import stimuli as experiments
from ui.server.admission import Admission
from ui.server.library import ClassroomLibraries
from ui.server.policy import CLASSROOM, Policy


def test_a_classroom_keeps_only_stimuli_within_its_limits_and_only_for_their_owner():
    libraries = ClassroomLibraries()
    mine = libraries.of("me")
    for content, cause in (("a\n" * 101, "the limit here is 100"), ("a " * 41, "the limit here is 40")):
        with pytest.raises(CpmiError, match=cause):
            experiments.add_stimuli(mine, CLASSROOM, "s.txt", content.encode(), Form())
    assert mine.uploads() == []
    table = pd.DataFrame({"item": ["x", None], "sentence": ['"Yes," he [said].', None]})
    name = experiments.add_edited(mine, CLASSROOM, "s.csv", table, "en").name
    assert experiments.open_stimuli(mine, CLASSROOM, name, "en").marked[0].text == '"Yes," he said.'
    with pytest.raises(CpmiError, match="not among your uploads"):
        experiments.open_stimuli(libraries.of("you"), CLASSROOM, name, "en")


def test_a_classroom_scores_stimuli_in_turn_and_downloads_nothing(tiny_model, monkeypatch):
    admission, spec = Admission(CLASSROOM), resolve_model(tiny_model())
    stimuli = experiments.open_stimuli(ClassroomLibraries().of("me"), CLASSROOM, "agreement", "en")
    pending = look(admission.service, stimuli, [spec]).pending
    job = corpus_job(admission.service, "stimuli", pending, "Scoring", Priority.SENTENCE)
    assert admission.may_start_unasked(job)
    assert admission.submit(job, "me").wait(60) and job.state is State.DONE
    assert look(admission.service, stimuli, [spec]).rows["cpmi"].notna().all()

    monkeypatch.setattr("engine.models.hub.needs_download", lambda spec: True)
    assert not Admission(Policy()).may_start_unasked(job)
    with pytest.raises(CpmiError, match="not on this server"):
        admission.submit(job, "me")


def test_a_classrooms_limits_hold_for_suites_together_and_for_regions():
    mine = ClassroomLibraries().of("me")
    files = {f"{name}.json": json.dumps(suite(name, items=20)).encode() for name in "abc"}
    with pytest.raises(CpmiError, match="120 sentences; the limit here is 100"):
        experiments.add_suites(mine, CLASSROOM, files, "en")
    for content, form in (
        ("x,y\n" + "a " * 21 + "," + "a " * 20, Form(regions=("x", "y"))),
        ("a/" * 41, Form(separator="/")),
    ):
        with pytest.raises(CpmiError, match="the limit here is 40"):
            experiments.add_stimuli(mine, CLASSROOM, "s.txt", content.encode(), form)
    assert mine.uploads() == []
    del files["c.json"]
    name = experiments.add_suites(mine, CLASSROOM, files, "en").name
    assert [each.name for each in experiments.open_stimuli(mine, CLASSROOM, name, "en").suites] == ["a", "b"]
