import gzip
import lzma
import os
import stat

import pytest

from engine.errors import CpmiError
from engine.files.destination import Destination
from engine.paths import library_folder


def test_a_file_keeps_its_permissions_and_a_link_stays_a_link(tmp_path):
    (real := tmp_path / "real.txt").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link.txt").symlink_to("real.txt")
    Destination(link).write("new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o640)
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_a_link_to_a_file_that_is_not_there_yet_is_followed(tmp_path):
    (tmp_path / "link").symlink_to("later/real")
    Destination(tmp_path / "link").write("new")
    assert (tmp_path / "later" / "real").read_text() == "new"


@pytest.mark.parametrize(("name", "library"), [("a.conllu.gz", gzip), ("A.XZ", lzma)])
def test_the_name_says_how_to_pack(tmp_path, name, library):
    Destination(tmp_path / name).write("thé")
    assert library.decompress((tmp_path / name).read_bytes()).decode() == "thé"


def test_an_open_file_is_written_to_and_not_replaced(tmp_path):
    (log := tmp_path / "log").write_text("before ")
    with log.open("a") as file:
        Destination(type(log)(f"/dev/fd/{file.fileno()}")).write("after")
    assert log.read_text() == "before after"


def test_an_input_is_known_under_any_name(tmp_path):
    (source := tmp_path / "in").write_text("mine")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for name in ("in", "soft", "hard", "absent/../in"):
        with pytest.raises(CpmiError, match="which the command reads"):
            Destination(tmp_path / name, [source])


def test_the_cache_is_protected_but_its_folder_may_take_other_files(own_cache):
    (own_cache / "treebanks").mkdir(parents=True)
    (own_cache / "treebanks" / "a.conllu").touch()
    for name in ("scores.sqlite", "treebanks/a.conllu"):
        with pytest.raises(CpmiError, match="overwrite the cache"):
            Destination(own_cache / name)
    for _ in range(2):
        Destination(own_cache / "mine.cpmipack").write("pack")


def test_an_upload_is_protected():
    library_folder().mkdir(parents=True, exist_ok=True)
    (upload := library_folder() / "mine.conllu").touch()
    with pytest.raises(CpmiError, match="one of your uploads"):
        Destination(upload)


def test_what_cannot_be_written_is_refused_at_once_and_nothing_is_made(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    (tmp_path / "circle").symlink_to("circle")
    for name in (".", "file/under", "circle", "long" * 100):
        with pytest.raises(CpmiError, match="Cannot write"):
            Destination(tmp_path / name)
    Destination(tmp_path / "new" / "folder" / "file")
    assert not (tmp_path / "new").exists()
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(CpmiError, match="read-only"):
        Destination(tmp_path / "file")
