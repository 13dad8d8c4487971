import io
import json

import numpy as np
import platformdirs
import pytest

from engine.errors import CpmiError
from engine.paths import library_folder
from engine.treebank.load import load_treebank
from engine.treebank.writer import to_conllu
from tests.support import sentence
from ui.server.library import CLASSROOM_HOURS, UPLOADS_A_BROWSER, ClassroomLibraries, DiskLibrary
from ui.server.policy import Policy
from ui.server.uploads import add_model, add_treebank, upload_of, uploaded_model, uploaded_treebank


@pytest.fixture(params=["disk", "memory"])
def library(request):
    return DiskLibrary(library_folder()) if request.param == "disk" else ClassroomLibraries().of("Ann")


def test_a_name_opens_one_content_for_good(library):
    first, second = (library.add("table", "mine.csv", data) for data in (b"one", b"two"))
    assert library.add("table", "mine.csv", b"one").name == first.name
    assert [each.title for each in library.uploads()] == ["mine.csv (yours)", "mine.csv (yours, 2)"]
    assert library.read(library.require("table", second.name)) == b"two"
    assert library.uploads("treebank") == [] and library.find("treebank", first.name) is None

    library.remove(first)
    library.add("table", "mine.csv", b"three")
    with pytest.raises(CpmiError, match=r"^mine\.csv is not among your uploads"):
        library.require("table", first.name)
    assert library.add("table", "mine.csv", b"one").name == first.name


@pytest.mark.parametrize("name", ["a/b: c?.csv", "..", "", "語" * 300 + ".csv"])
def test_any_file_name_will_do(library, name):
    upload = library.add("table", name, b"one")
    assert library.read(library.require("table", upload.name)) == b"one"


def test_uploads_outlast_a_restart_and_a_cleared_cache(cpmi):
    data = to_conllu([sentence("café noir", "0 1")]).encode("latin-1")
    upload = add_treebank(DiskLibrary(library_folder()), Policy(), "fr_x-ud-test.conllu", data, "latin-1")
    assert cpmi("cache", "clear").code == 0
    later = DiskLibrary(library_folder())
    assert later.uploads() == [upload] and later.path(upload).read_bytes() == data
    treebank = uploaded_treebank(later, upload.name)
    assert (treebank.sentences[0].words, treebank.language) == (("café", "noir"), "fr")
    later.remove(upload)
    assert list(library_folder().iterdir()) == []


def test_format_1_opens_and_a_damaged_or_later_record_harms_no_other(tmp_path, caplog):
    record = {"format": 1, "kind": "table", "file_name": "a.csv", "id": "d1dfc777", "size": 3}
    record |= {"added": "2026-12-26T10:00:00.000000+00:00", "number": 1, "encoding": "", "language": ""}
    (tmp_path / "d1dfc777").mkdir()
    (tmp_path / "d1dfc777" / "a.csv").write_text("one")
    (tmp_path / "d1dfc777.json").write_text(json.dumps(record))
    (tmp_path / "11111111.json").write_text(json.dumps(record | {"format": 2}))
    (tmp_path / "22222222.json").write_text("{")
    library = DiskLibrary(tmp_path)
    assert [library.read(each) for each in library.uploads()] == [b"one"]
    assert "has format 2" in caplog.text and "22222222.json is damaged" in caplog.text


@pytest.mark.parametrize("damaged", [b"on", b"two", b"one more"])
def test_a_file_that_is_no_longer_the_upload_is_refused_until_it_is_uploaded_again(tmp_path, damaged):
    library = DiskLibrary(tmp_path)
    upload = library.add("matrices", "a.npz", b"one")
    library.path(upload).write_bytes(damaged)
    for use in (lambda: library.read(upload), lambda: uploaded_model(library, upload.name)):
        with pytest.raises(CpmiError, match=r"^a\.npz \(yours\) has been cut short or changed on disk"):
            use()
    assert library.read(library.add("matrices", "a.npz", b"one")) == b"one"


@pytest.mark.parametrize("field", ["added", "kind", "file_name", "size", "number", "encoding", "language"])
@pytest.mark.parametrize("value", [None, [], 1.5])
def test_a_wrong_value_in_a_record_harms_no_other_and_a_lost_date_nothing(tmp_path, caplog, field, value):
    library = DiskLibrary(tmp_path)
    sound, other = (library.add("table", "a.csv", data) for data in (b"one", b"two"))
    record = tmp_path / f"{other.id}.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {field: value}))
    listed = {each.name for each in library.uploads()}
    assert listed == ({sound.name, other.name} if field == "added" else {sound.name})
    assert ("is damaged" in caplog.text) == (field != "added")


def test_the_folder_follows_the_environment(monkeypatch, own_cache, tmp_path):
    assert library_folder() == own_cache / "library"
    monkeypatch.delenv("CPMI_CACHE")
    assert library_folder() == platformdirs.user_data_path("cpmi-explorer") / "library"
    monkeypatch.setenv("CPMI_LIBRARY", str(tmp_path))
    assert library_folder() == tmp_path


def test_a_classroom_keeps_browsers_apart_within_bounds_until_they_stay_away():
    hours = [0.0]
    classroom = ClassroomLibraries(max_bytes=20, clock=lambda: hours[0] * 3600)
    ann, ben = classroom.of("Ann"), classroom.of("Ben")
    hers = [ann.add("table", f"{number}.csv", b"abc") for number in range(UPLOADS_A_BROWSER)]
    assert ben.uploads() == []
    with pytest.raises(CpmiError, match="not among your uploads"):
        ben.read(hers[0])
    with pytest.raises(CpmiError, match="Remove one first"):
        ann.add("table", "more.csv", b"a")
    with pytest.raises(CpmiError, match="no room"):
        ben.add("table", "his.csv", b"abcdef")
    for _ in range(2):  # each visit starts the time again
        hours[0] += CLASSROOM_HOURS - 1
        assert len(classroom.of("Ann").uploads()) == UPLOADS_A_BROWSER
    hours[0] += CLASSROOM_HOURS + 1
    assert ben.add("table", "his.csv", b"abcdef") and ann.uploads() == []
    assert not library_folder().exists()


def test_matrices_are_kept_only_if_they_fit():
    library, demo = DiskLibrary(library_folder()), load_treebank("demo")

    def add(size):
        np.savez(file := io.BytesIO(), **{"demo-001": np.eye(size)})
        return add_model(library, Policy(), "mine.npz", file.getvalue(), demo)

    with pytest.raises(CpmiError, match="3×3"):
        add(3)
    upload = add(10)
    spec = uploaded_model(library, upload.name)
    assert library.uploads() == [upload] == [upload_of(library, spec)] and spec.name == "mine.npz"
