import gzip
import lzma

import pytest

from engine.errors import CpmiError
from engine.treebank import local
from engine.treebank.catalogue import PublishedFile, find_entry
from engine.treebank.load import available_splits, list_treebanks, load_treebank
from engine.treebank.sentence import Origin
from tests.support import INPUTS
from tests.treebank.toy import FILE, THREE, TOY, TWO, put


def test_the_demo_is_model_labelled():
    demo = load_treebank("demo")
    assert (demo.name, demo.language, available_splits("demo")) == ("demo", "en", ())
    assert {demo.origin} | {each.origin for each in demo.sentences} == {Origin.MODEL_LABELLED}
    assert all(each.has_tree for each in demo.sentences)


@pytest.mark.parametrize(
    ("name", "folder", "release"),
    [
        ("UD_English-PUD", "UD_English-PUD", "r2.7"),
        ("ud_english-ewt", "UD_English-EWT", "r2.16"),
        ("UD_English-EWT@r1.3", "UD_English-EWT", "r1.3"),
        ("UD_Japanese-PUD", "UD_Japanese-PUD", "r2.7"),
        ("UD_Japanese-PUD@r2.5", "UD_Japanese-PUD", "r2.5"),
        ("UD_Latin-Perseus", "UD_Latin-Perseus", "r1.3"),
    ],
)
def test_catalogue_names(name, folder, release):
    assert (find_entry(name).folder, find_entry(name).release) == (folder, release)


@pytest.mark.parametrize("name", ["UD_English-PDU", "english-pud", "UD_English-PUD@r9"])
def test_unknown_names_suggest_close_ones(name):
    with pytest.raises(CpmiError, match="Did you mean UD_English-PUD"):
        load_treebank(name, download=False)


def test_a_ud_folder_has_splits(tmp_path):
    put(tmp_path / "UD_Mine" / "fr_mine-ud-test.conllu", TWO)
    put(tmp_path / "UD_Mine" / "fr_mine-ud-train.conllu.gz", gzip.compress(THREE))
    assert available_splits(tmp_path / "UD_Mine") == ("train", "test")
    train = load_treebank(tmp_path / "UD_Mine", "train")
    assert (train.name, train.language, len(train)) == ("UD_Mine", "fr", 3)
    assert len(load_treebank(tmp_path / "UD_Mine")) == 2
    with pytest.raises(CpmiError, match="no dev file, only train and test"):
        load_treebank(tmp_path / "UD_Mine", "dev")


def test_another_folder_must_hold_one_treebank(tmp_path):
    with pytest.raises(CpmiError, match="holds no"):
        load_treebank(tmp_path)
    assert available_splits(put(tmp_path / "a-test.conllu", TWO)) == ()
    put(tmp_path / "b-test.conllu", THREE)
    with pytest.raises(CpmiError, match="several treebank files"):
        load_treebank(tmp_path)


def test_the_published_copy_is_found_by_its_checksum(folder, caplog):
    put(folder / "a" / FILE, THREE)
    put(folder / "b" / "deep" / f"{FILE}.xz", lzma.compress(TWO))
    assert len(load_treebank(TOY.name)) == 2
    assert not caplog.records


@pytest.mark.parametrize(
    ("above", "file", "release"),
    [
        ("r2.1", FILE, "r2.1"),
        ("r2.1", "en-ud-test.conllu", "r2.1"),
        ("x", FILE, "local"),
        ("r2.7", FILE, "local"),
    ],
)
def test_another_release_or_an_edited_copy_never_stands_in(served, folder, above, file, release):
    put(folder / above / TOY.folder / file, THREE)
    other = f"{TOY.name}@{release}"
    assert {each.name: each.on_disk for each in list_treebanks()[1:]} == {TOY.name: False, other: True}
    assert (load_treebank(other).name, len(load_treebank(other))) == (other, 3)
    for download_it in (False, True):
        with pytest.raises(CpmiError, match=f"not the file of r2.7: {other}"):
            load_treebank(TOY.name, download=download_it)
    put(served, TWO)
    assert len(load_treebank(TOY.name)) == 2


def test_a_published_file_is_known_with_the_line_ends_of_windows(tmp_path):
    file = PublishedFile("hello", None, "git-blob:ce013625030ba8dba906f756967f9e9ca394464a")
    assert local.is_published(put(tmp_path / "hello", b"hello\r\n"), file)


def test_the_users_own_treebanks_are_offered_by_name(folder):
    assert [(each.name, each.on_disk) for each in list_treebanks()] == [("demo", True), (TOY.name, False)]
    put(folder / FILE, TWO)
    put(folder / "class.conll", TWO)
    put(folder / "demo.conllu", TWO)
    put(folder / "x" / "SUD_French" / "fr_x-sud-test.conllu", THREE)
    (folder / "x" / "loop").symlink_to(folder)
    sizes = {each.name: len(load_treebank(each.name)) for each in list_treebanks()[1:] if each.on_disk}
    assert sizes == {TOY.name: 2, "class": 2, "demo@local": 2, "SUD_French": 3}
    assert list_treebanks()[-1].language == "French"


@pytest.mark.parametrize(("above", "name"), [("ud-treebanks-v2.18", "r2.18"), ("clones", "local")])
def test_a_bare_name_outside_the_catalogue_means_one_release_too(folder, above, name):
    put(folder / above / "UD_German-GSD" / "de_gsd-ud-test.conllu", THREE)
    assert load_treebank(f"UD_German-GSD@{name}").title == f"UD_German-GSD@{name} (test split)"
    with pytest.raises(CpmiError, match=f"Cannot download UD_German-GSD@r2.16.* UD_German-GSD@{name}"):
        load_treebank("UD_German-GSD")


def test_a_folder_of_nltks_articles_is_one_treebank(tmp_path):
    for name in ("wsj_0002.dp", "wsj_0001.dp"):
        put(tmp_path / name, (INPUTS / "other-tools" / "malttab.dp").read_bytes().rstrip())
    ids = [sentence.sent_id for sentence in load_treebank(tmp_path).sentences]
    assert ids == ["wsj_0001-1", "wsj_0001-2", "wsj_0002-1", "wsj_0002-2"]
