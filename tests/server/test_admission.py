import threading
from dataclasses import replace

import pytest

from engine.corpus.study import Analyst, Study
from engine.jobs.estimates import status
from engine.jobs.job import Job, Lane, Priority
from engine.jobs.scoring import corpus_job, job_key, run_name
from engine.jobs.worker import Worker
from engine.models import hub
from engine.models.resolve import resolve_model
from engine.scoring.request import Request, Settings
from engine.treebank.sentence import Treebank
from engine.treebank.typed import from_words
from tests.support import sentence
from ui.server.admission import Admission
from ui.server.policy import CLASSROOM, Policy


@pytest.fixture
def not_downloaded(monkeypatch):
    monkeypatch.setattr(hub, "needs_download", lambda spec: True)
    return Request(resolve_model("bert-large"), from_words(["Otters", "juggle"]))


def test_a_long_download_is_asked_about_or_refused(not_downloaded):
    asked = Admission(Policy()).score(not_downloaded, "Ann", {})
    assert asked.job is None and asked.question.endswith("after a download of 1,339 MB.")
    refused = Admission(CLASSROOM).score(not_downloaded, "Ann", {job_key(not_downloaded): True})
    assert refused.job is None and "not on this server" in refused.error


def test_a_download_that_two_models_share_is_agreed_to_once(not_downloaded, monkeypatch):
    admission, answers = Admission(Policy()), {}
    monkeypatch.setattr(admission, "submit", lambda *job: job)
    first, second = (replace(not_downloaded, spec=resolve_model(name)) for name in ("mbert", "mbert:dist"))
    assert "714 MB" in admission.score(second, "Ann", answers).question
    answers[job_key(first)] = True
    assert admission.score(first, "Ann", answers).job and admission.score(second, "Ann", answers).job


def test_a_stopped_job_is_asked_about_however_short(not_downloaded):
    request = replace(not_downloaded, spec=resolve_model("distilbert"))
    assert Admission(Policy()).score(request, "Ann", {job_key(request): False}).question


def test_a_runs_time_left_comes_from_its_own_work_and_not_from_a_download():
    seen = []

    def work(progress):
        progress("Fetching", 9, 10)
        seen.append(status(Worker(), job))
        progress("Counting", 1, 4)
        yield

    job = Job("run", work, Priority.CORPUS, "title", 60)
    job.step()
    job.seconds_run = 10
    assert "90%, about 60 s left" in seen[0] and "25%, about 30 s left" in status(Worker(), job)


def test_an_equal_run_is_joined_whatever_its_file_is_called():
    admission, gate = Admission(Policy()), threading.Event()
    models = (resolve_model("distilbert"), resolve_model("bert-base"))

    def start(name, models, seed, words="a b"):
        study = Study(Treebank(name, (sentence(words, "2 0"),)), models, settings=Settings(seed=seed))
        work = run_name([Analyst(admission.service).survey(study)])
        return admission.submit(
            corpus_job(admission.service, work, [], name, finish=lambda: gate.wait(20)), name
        )

    first = start("mine", models, 0)
    assert start("copy", models[::-1], 7) is first and start("mine", models, 0, "a c") is not first
    assert len(admission.active_runs()) == 2
    gate.set()


def test_a_classroom_shows_no_run():
    admission, gate = Admission(CLASSROOM), threading.Event()
    teacher = admission.under(CLASSROOM.for_owner())
    run = teacher.submit(Job("Ann's", lambda _: iter([gate.wait(20)]), Priority.CORPUS, "title"), "Ann")
    assert teacher.active_runs() == [run] and not admission.active_runs() and not admission.find_run("Ann's")
    gate.set()


@pytest.mark.parametrize("lane", [Lane.TRAINING, Lane.DOWNLOADS])
def test_a_training_or_a_download_holds_up_no_sentence(lane):
    admission, began, gate = Admission(Policy()), threading.Event(), threading.Event()
    slow = Job("slow", lambda _: iter([began.set(), gate.wait()]), Priority.CORPUS, "title", lane=lane)
    assert admission.submit(slow, "Ann") and began.wait(20)
    assert admission.submit(Job("quick", lambda _: iter([1]), Priority.SENTENCE), "Ann").wait(20)
    assert slow.active and not admission.active_runs()
    gate.set()
