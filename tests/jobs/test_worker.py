import threading
import time
from functools import cache

import pytest

from engine.errors import CpmiError
from engine.jobs.estimates import backlog
from engine.jobs.job import Job, Priority, State
from engine.jobs.worker import Worker


class Bench:
    """A worker that is held up until `release`, so that a test can fill its queue first."""

    def __init__(self, **limits):
        self.worker, self.steps, self.jobs = Worker(**limits), [], []
        self._gate, started = threading.Event(), threading.Event()
        self.worker.submit(
            Job("gate", lambda _: iter([started.set(), self._gate.wait()]), Priority.MOMENT), "gate"
        )
        started.wait()

    def add(self, name, visitor, priority=Priority.SENTENCE, then=lambda: None, seconds=2):
        def work(progress):
            for _ in range(2):
                self.steps.append(name)
                then()
                yield name

        self.jobs.append(self.worker.submit(Job(name, work, priority, seconds=seconds), visitor))
        return self.jobs[-1]

    def release(self):
        self._gate.set()
        assert all(job.wait(20) for job in self.jobs)
        return "".join(self.steps)


def test_visitors_take_turns_and_see_their_place():
    bench = Bench()
    jobs = [bench.add(name, visitor) for name, visitor in zip("abcxy", "11123", strict=True)]
    assert [bench.worker.place(job) for job in jobs] == [(1, 0), (4, 6), (5, 8), (2, 2), (3, 4)]
    assert bench.release() == "aaxxyybbcc"


def test_a_browsers_tabs_share_its_turns_and_its_limit_but_keep_their_own_jobs():
    bench = Bench(max_waiting=3)
    for name, tab in zip("abcxy", ("1/left", "1/left", "1/right", "2/left", "2/left"), strict=True):
        bench.add(name, tab)
    with pytest.raises(CpmiError, match="3 jobs waiting"):
        bench.add("d", "1/new")
    bench.worker.keep_only("1/right", {"c"})
    assert bench.release() == "aaxxccyybb"


def test_a_teachers_sentence_goes_first_and_the_backlog_counts_visitors():
    bench = Bench()
    bench.add("a", "1/x"), bench.add("b", "1/y"), bench.add("R", "2", Priority.CORPUS)
    teachers = bench.add("T", "owner")
    teachers.goes_first = True
    assert bench.worker.place(teachers) == (1, 0)
    assert backlog(bench.worker) == (3, 6)  # with the gate's visitor
    assert bench.release() == "TTaabbRR"


def test_equal_requests_share_a_job():
    bench = Bench()
    assert bench.add("a", "1") is bench.add("a", "2")
    assert bench.release() == "aa" and bench.jobs[0].result == "a"


def test_a_sentence_overtakes_a_corpus_run_between_two_batches():
    bench = Bench()
    bench.add("C", "1", Priority.CORPUS, then=lambda: bench.add("s", "2"))
    assert bench.release() == "CssC"


def test_a_short_corpus_run_overtakes_a_long_one():
    bench = Bench()
    bench.add("L", "1", Priority.CORPUS, cache(lambda: bench.add("s", "1", Priority.CORPUS)), seconds=3600)
    assert bench.release() == "LssL"


def test_new_text_cancels_the_old_job_unless_another_visitor_waits_for_it():
    bench = Bench()
    old = bench.add("a", "1")
    bench.add("b", "1"), bench.add("b", "2"), bench.add("c", "1"), bench.add("R", "1", Priority.CORPUS)
    bench.worker.keep_only("1", {"c"})
    assert bench.release() == "bbccRR" and old.state is State.CANCELLED


def test_a_cancelled_job_can_be_asked_for_again_at_once():
    bench = Bench()
    bench.add("a", "1").cancel()
    again = bench.add("a", "1")
    assert bench.release() == "aa" and again.state is State.DONE


def test_an_ended_sentence_still_answers_but_an_ended_run_starts_again():
    bench = Bench()
    sentence, run = bench.add("a", "1"), bench.add("R", "1", Priority.CORPUS)
    bench.release()
    assert bench.add("a", "1") is sentence and bench.add("R", "1", Priority.CORPUS) is not run
    assert bench.release() == "aaRRRR"


def test_work_for_a_closed_tab_is_dropped_but_a_corpus_run_goes_on():
    bench = Bench(patience=5)
    for job in (bench.add("a", "1"), bench.add("R", "1", Priority.CORPUS)):
        job.watchers["1"] = time.monotonic() - 6
    assert bench.release() == "RR"


@pytest.mark.parametrize(
    ("fault", "message"), [(CpmiError("Too odd."), "Too odd."), (KeyError("/a/path"), "KeyError")]
)
def test_one_failed_job_harms_no_other(fault, message):
    def fail():
        raise fault

    bench = Bench()
    failed, _ = bench.add("a", "1", then=fail), bench.add("b", "2")
    assert bench.release() == "abb"
    assert failed.state is State.FAILED and message in failed.error and "/a/path" not in failed.error


def test_a_visitor_has_only_a_few_waiting_jobs():
    bench = Bench(max_waiting=2)
    bench.add("a", "1"), bench.add("b", "1"), bench.add("c", "2")
    with pytest.raises(CpmiError, match="2 jobs waiting"):
        bench.add("d", "1")
    assert "d" not in bench.release()
