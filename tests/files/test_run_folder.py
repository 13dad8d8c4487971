import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from engine.errors import CpmiError
from engine.files.run_folder import RunFolder

OLD, NEW = ("a.csv", "b.csv", "figures/old.svg"), ("a.csv", "c.csv")


def run(folder, names, text):
    RunFolder(folder, names).write(dict.fromkeys(names, text).items(), {"format": 1, "command": text})


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


class Killed(BaseException):
    pass


def kill_at(step, patch):
    """From that change to the disk on, none happens, as if the process were gone."""
    steps = count()

    def dying(method):
        def call(*arguments, **more):
            if next(steps) >= step:
                raise Killed
            return method(*arguments, **more)

        return call

    for name in ("write_bytes", "replace", "unlink"):
        patch.setattr(Path, name, dying(getattr(Path, name)))
    patch.setattr("shutil.rmtree", lambda *_, **__: None)


def test_a_kill_at_any_step_never_mixes_two_runs_and_the_next_run_clears_up(tmp_path, monkeypatch):
    for step in count():
        run(folder := tmp_path / str(step), OLD, "old")
        (folder / "notes.txt").write_text("mine")
        with monkeypatch.context() as patch:
            kill_at(step, patch)
            try:
                run(folder, NEW, "new")
                break
            except Killed:
                pass
        found = {name: text for name, text in contents(folder).items() if name[0] != "."}
        assert found.pop("notes.txt") == "mine"
        if "record.json" in found:
            record = json.loads(found.pop("record.json"))
            assert found == dict.fromkeys(record["files"], record["command"])
        assert len(set(found.values())) <= 1
        run(folder, ["d.csv"], "next")
        assert set(contents(folder)) == {"d.csv", "notes.txt", "record.json"}
    assert step > 10


def test_runs_at_the_same_moment_take_turns_and_one_is_left_whole(tmp_path):
    def at_once(folder, text):
        start.wait()
        run(folder, ["a.csv", f"{text}.csv"], text)

    start = threading.Barrier(3)
    with ThreadPoolExecutor(3) as pool:
        for trial in range(30):
            list(pool.map(partial(at_once, folder := tmp_path / str(trial)), "xyz"))
            found = contents(folder)
            record = json.loads(found.pop("record.json"))
            assert found == dict.fromkeys(record["files"], record["command"])


@pytest.mark.parametrize("name", ["a.csv", "record.json"])
def test_somebody_elses_file_of_the_same_name_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(CpmiError, match="not from an earlier run"):
        RunFolder(tmp_path, NEW)


def test_a_record_cannot_name_files_outside_its_folder(tmp_path):
    (outside := tmp_path / "outside").touch()
    (folder := tmp_path / "out").mkdir()
    record = {"format": 1, "command": "", "files": ["../outside", str(outside), "", 3]}
    (folder / "record.json").write_text(json.dumps(record))
    run(folder, NEW, "new")
    assert outside.exists()
