import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import pytest

from engine.errors import CpmiError
from engine.tasks.parser_study.results import ParserStudy
from engine.tasks.parser_study.splits import load_splits
from engine.tasks.parser_study.study import run_study
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Treebank
from engine.treebank.writer import to_conllu
from tests.schemes.trees import tree
from tests.support import sentence

DEMO = load_treebank("demo")


def study(source=DEMO, rules=("case",), **more):
    return run_study(source, rules, **{"runs": 2, "epochs": 3, **more})


class Recording(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(1)
        self.tasks = []

    def submit(self, function, task):
        self.tasks.append(task)
        return super().submit(function, task)


def tasks_run(**more):
    with Recording() as executor:
        study(executor=executor, **more)
    return executor.tasks


def test_only_missing_tasks_run_and_the_costliest_go_first():
    costs = [task.cost for task in tasks_run()]
    assert len(costs) == 2 * (2 + 1) and costs == sorted(costs, reverse=True)
    assert tasks_run() == []
    assert [task.seed for task in tasks_run(runs=3)] == [2, 2]
    assert len(tasks_run(rules=("case", "det", "det"))) == 3
    assert len(tasks_run(epochs=2)) == 4
    assert len(tasks_run(source=replace(DEMO, sentences=DEMO.sentences[1:]))) == 6


def test_threads_other_processes_and_the_cache_agree(monkeypatch, tmp_path):
    in_threads = study()
    assert study() == in_threads == ParserStudy.from_json(json.loads(json.dumps(in_threads.to_json())))
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "other"))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert study(executor=executor) == in_threads


def test_progress_ends_at_the_total():
    reports = []
    study(progress=lambda *report: reports.append(report))
    done = [done for task, done, _ in reports if task == "Training parsers on demo"]
    assert done == sorted(done) and (done[0], done[-1]) == (0, reports[-1][2])


def test_a_cancelled_study_stops_and_resumes(own_cache):
    def cancel(task, done, total):
        if any(own_cache.glob("schemes/*.json")):
            raise KeyboardInterrupt

    many = {"runs": 20, "epochs": 10}
    with pytest.raises(KeyboardInterrupt):
        study(workers=1, progress=cancel, **many)
    finished = len(list(own_cache.glob("schemes/*.json")))
    assert 0 < finished < 42
    assert len(tasks_run(**many)) == 42 - finished


@pytest.mark.parametrize(
    "damage", [lambda text: text[:20], lambda text: "[]", lambda text: text.replace("0", "1")]
)
def test_a_damaged_result_is_computed_again(own_cache, caplog, damage):
    first = study()
    path = min(own_cache.glob("schemes/*.json"))
    path.write_text(damage(path.read_text()))
    assert study() == first
    assert caplog.text.count("is damaged") == 1
    assert tasks_run() == []


def test_a_newer_cache_format_is_refused(own_cache):
    study()
    min(own_cache.glob("schemes/*.json")).write_text('{"version": 2}')
    with pytest.raises(CpmiError, match="has format 2"):
        study()


def test_an_unwritable_cache_only_warns(own_cache, caplog):
    own_cache.write_text("a file where the folder should be")
    assert len(study().ud.runs) == 2
    assert caplog.text.count("cannot resume") == 1 and "damaged" not in caplog.text


def test_rules_that_change_nothing_are_left_out():
    treebank = Treebank("small", (tree("2 0", "case root"),) * 3)
    found = study(treebank, ("det", "case", "cc"))
    assert ([scheme.rule for scheme in found.transformed], found.unchanged) == (["case"], ("det", "cc"))
    assert (found.ud.uas, found.transformed[0].uas, found.transformed[0].changed_heads) == (1, 1, 2)
    assert "change nothing in small: det, cc" in found.notes[-1]


def test_other_labels_are_reported():
    found = study(Treebank("stanford", (tree("0 1 2", "root prep pobj"),) * 3))
    assert found.to_json()["results"] == []
    assert "not UD (prep, pobj)" in " ".join(found.notes)


@pytest.mark.parametrize("wrong", [{"runs": 0}, {"workers": 0}, {"epochs": 0}, {"seed": -1}, {"seed": 2**32}])
def test_impossible_numbers_are_refused(wrong):
    with pytest.raises(CpmiError, match=next(iter(wrong))):
        study(**wrong)


def test_a_treebank_with_no_training_split_is_split_by_the_seed():
    numbered = [replace(tree("0"), sent_id=str(number)) for number in range(50)]
    treebank = Treebank("upload", (*numbered, sentence("no heads")))
    splits = load_splits(treebank, seed=7)
    assert [len(part) for part in (splits.train, splits.dev, splits.test)] == [40, 5, 5]
    assert set(splits.train + splits.dev + splits.test) == set(numbered)
    assert splits == load_splits(treebank, seed=7) and splits.test != load_splits(treebank, seed=8).test
    assert "left out of the study: 1 in upload" in splits.notes[0]
    assert "no training split" in splits.notes[1] and "seed 7" in splits.notes[1]


@pytest.mark.parametrize("sentences", [(tree("0"),), (sentence("no heads"),) * 5, (sentence(".", "0"),) * 5])
def test_too_few_trees_are_refused(sentences):
    with pytest.raises(CpmiError, match="at least 2 sentences with heads"):
        load_splits(Treebank("few", sentences))


def test_a_folder_keeps_its_own_splits(tmp_path):
    (tmp_path / "xx-ud-train.conllu").write_text(to_conllu(DEMO.sentences[:20]), encoding="utf-8")
    assert "no test split" in load_splits(tmp_path).notes[0]
    (tmp_path / "xx-ud-test.conllu").write_text(to_conllu(DEMO.sentences[20:25]), encoding="utf-8")
    splits = load_splits(tmp_path)
    assert [len(part) for part in (splits.train, splits.dev, splits.test)] == [20, 0, 5]
    assert "no development split" in splits.notes[0]
    (tmp_path / "xx-ud-test.conllu").write_text(to_conllu([sentence("no heads")]))
    with pytest.raises(CpmiError, match=r"test split of .* has no word with a head"):
        load_splits(tmp_path)
