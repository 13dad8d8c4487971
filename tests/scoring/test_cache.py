import json
import os
import signal
import sqlite3
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from engine.errors import CpmiError
from engine.models.protocol import Parse, ScoreTable, Span
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.disk_store import DiskStore, Entry
from engine.scoring.packs import read_pack, write_pack
from engine.scoring.request import Request, Settings
from engine.scoring.service import ScoreService
from tests.support import REPOSITORY, sentence

MODEL = resolve_model("distilbert")
REQUEST = Request(MODEL, sentence("secret words here ."))


class CountingModel:
    """Stands in for the pool and its scorer. It yields a row at a time."""

    def __init__(self):
        self.asked = []

    def scorer(self, *_):
        return self

    def fill(self, passage, wanted):
        self.asked.append(int(wanted.sum()))
        values = np.full(wanted.shape, np.nan, np.float32)
        for row in range(len(wanted)):
            values[row, wanted[row]] = -1.5 - row
            yield ScoreTable(values.copy())


def service(**cache):
    return ScoreService(ScoreCache(**cache), CountingModel())


def test_a_second_process_finds_the_scores_and_punctuation_costs_only_the_rest():
    first, second = service(), service()
    expected = first.score(REQUEST).matrix
    np.testing.assert_array_equal(second.score(REQUEST).matrix, expected)
    second.score(replace(REQUEST, settings=Settings(punctuation=True)))
    assert (first.pool.asked, second.pool.asked) == ([10], [6])
    np.testing.assert_array_equal(second.score(REQUEST).matrix, expected)  # still blank at punctuation


def test_a_cancelled_sentence_resumes_where_it_stopped():
    steps = service().steps(REQUEST)
    assert not next(steps).complete
    steps.close()
    again = service()
    assert again.score(REQUEST).complete and again.pool.asked == [7]


def test_the_key_holds_all_that_matters_and_nothing_else(monkeypatch):
    spaced = replace(REQUEST.sentence, space_after=(True,) * 4)
    context = Span(("Hi",), (False,))
    different = [
        REQUEST,
        replace(REQUEST, sentence=spaced),
        replace(REQUEST, sentence=sentence("secret word here .")),
        replace(REQUEST, left=context),
        replace(REQUEST, right=context),
        replace(REQUEST, settings=Settings(precision="bfloat16")),
        replace(REQUEST, spec=replace(MODEL, revision="other")),
        replace(REQUEST, spec=replace(MODEL, weights_hash="probe")),
        *(
            replace(REQUEST, spec=resolve_model(f"distilbert:{s}"))
            for s in ("dist", "attention-1", "attention-2")
        ),
    ]
    assert len({request.key for request in different}) == len(different)
    same = [
        replace(REQUEST, spec=resolve_model(name)) for name in ("distilbert:prob", "distilbert-base-cased")
    ]
    assert {request.key for request in (*same, replace(REQUEST, settings=Settings(seed=3)))} == {REQUEST.key}


def test_a_damaged_entry_is_recomputed_with_a_warning(own_cache, caplog):
    service().score(REQUEST)
    with sqlite3.connect(own_cache / "scores.sqlite") as db:
        [data] = db.execute("SELECT data FROM tables").fetchone()
        db.execute("UPDATE tables SET data = ?", (data[:-5] + b"\x01" + data[-4:],))
    mended, after = service(), service()
    assert mended.score(REQUEST).complete and mended.pool.asked == [10]
    assert "Damaged entries" in caplog.text
    assert after.score(REQUEST).complete and after.pool.asked == []


def test_a_damaged_file_is_set_aside(own_cache, caplog):
    own_cache.mkdir()
    (own_cache / "scores.sqlite").write_bytes(b"not a database" * 100)
    assert service().score(REQUEST).complete
    assert "was damaged" in caplog.text and (own_cache / "scores.damaged").exists()
    assert sum(DiskStore(own_cache).counts().values()) == 1


@pytest.mark.parametrize(
    "fault", ["PRAGMA max_page_count = 1", "PRAGMA query_only = ON"], ids=["full", "read-only"]
)
def test_a_disk_that_takes_no_writes_warns_once_and_gives_the_result(fault, caplog):
    scoring = service()
    scoring.score(REQUEST)
    scoring.cache.disk._connection.execute(fault)
    assert all(scoring.score(Request(MODEL, sentence("w " * size))).complete for size in (60, 61))
    assert caplog.text.count("will not be saved") == 1


def test_a_folder_that_cannot_be_made_warns_and_gives_the_result(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert service(folder=tmp_path / "file" / "cache").score(REQUEST).complete
    assert "Cannot use the cache" in caplog.text


def test_a_newer_cache_is_left_alone(own_cache, caplog):
    service().score(REQUEST)
    sqlite3.connect(own_cache / "scores.sqlite").execute("PRAGMA user_version = 99").connection.close()
    before = (own_cache / "scores.sqlite").read_bytes()
    assert service().score(REQUEST).complete
    assert "newer" in caplog.text and (own_cache / "scores.sqlite").read_bytes() == before


CORPUS_RUN = """
import sys
from tests.scoring.test_cache import *
scoring = service()
for number in range(int(sys.argv[1]), int(sys.argv[2])):
    scoring.score_corpus([Request(MODEL, sentence(f"sentence {number}"))])
    print(number, flush=True)
"""


def corpus_run(start, stop):
    command = [sys.executable, "-c", CORPUS_RUN, str(start), str(stop)]
    return subprocess.Popen(
        command, cwd=REPOSITORY, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def test_kill_9_loses_at_most_the_sentence_in_hand():
    with corpus_run(0, 10**6) as run:
        finished = [run.stdout.readline() for _ in range(20)]
        os.kill(run.pid, signal.SIGKILL)
        finished += run.stdout.readlines()
    again = service()
    again.score_corpus(
        [Request(MODEL, sentence(f"sentence {number}")) for number in range(len(finished) + 5)]
    )
    assert len(again.pool.asked) in (4, 5)


def test_several_processes_write_at_once(own_cache):
    runs = [corpus_run(start, start + 60) for start in (0, 30, 60)]
    assert [run.communicate()[0].count("\n") for run in runs] == [60, 60, 60]  # and so no warning
    assert len(DiskStore(own_cache).everything()) == 120


def test_a_pack_moves_scores_to_another_machine_and_holds_no_text(cpmi, tmp_path, monkeypatch):
    expected, pack = service().score(REQUEST).matrix, tmp_path / "scores.cpmipack"
    assert "no score tables" in cpmi("cache", "export", pack, "--model", "gpt2").refusal()
    assert "Wrote 1 " in cpmi("cache", "export", pack, "--model", "distilbert").out
    with zipfile.ZipFile(pack) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert MODEL.revision.encode() in content and b"secret" not in content
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "other"))
    assert "Imported 1 " in cpmi("cache", "import", pack).out
    np.testing.assert_array_equal(service().lookup([REQUEST])[0].matrix, expected)
    assert MODEL.source in cpmi("cache", "info").out
    assert "Deleted 1 " in cpmi("cache", "clear").out
    assert not service().lookup([REQUEST])[0].complete
    assert service(packs=tmp_path).lookup([REQUEST])[0].complete  # read in place


def one_entry_pack(path):
    parse = Parse((-1,), ("root",), ("INTJ",), ("UH",))
    table = ScoreTable(np.float32([[-2.5]]), np.int32([[0, 0, 2]]), (0,), parse)
    write_pack(path, [Entry("key", REQUEST.identity, table)])
    return path


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("manifest.json", lambda data: json.dumps(json.loads(data) | {"version": 2}), "format 2, newer"),
        ("manifest.json", lambda data: "[]", "damaged or not a pack"),
        ("0.safetensors", lambda data: data[:-1] + b"\x07", "checksum"),
    ],
)
def test_a_bad_pack_is_refused_whole(member, change, cause, cpmi, tmp_path, own_cache):
    good, bad = one_entry_pack(tmp_path / "good.cpmipack"), tmp_path / "bad.cpmipack"
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == member else source.read(name))
    assert cause in cpmi("cache", "import", good, bad).refusal()
    assert DiskStore(own_cache).counts() == {}


def test_no_cut_or_flipped_byte_gives_wrong_numbers(tmp_path):
    pack = one_entry_pack(tmp_path / "scores.cpmipack")
    whole, refused = pack.read_bytes(), 0
    for at in range(0, len(whole), 3):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            pack.write_bytes(damaged)
            try:
                assert read_pack(pack)[0].table.values.tolist() == [[-2.5]]
            except CpmiError:
                refused += 1
    assert refused > len(whole) / 2
