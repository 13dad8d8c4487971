import gzip
import hashlib
import json
import logging
import lzma
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest

from engine.errors import CpmiError
from engine.treebank import catalogue, download, load, local
from engine.treebank.catalogue import Entry, PublishedFile, find_entry
from engine.treebank.load import available_splits, find_online, get_treebank, list_treebanks, load_treebank
from engine.treebank.sentence import Origin
from tests.support import INPUTS

TWO = (INPUTS / "crlf.conllu").read_bytes()
THREE = (INPUTS / "multiword_tokens.conllu").read_bytes()
ADDRESSES = ("SOURCE", "FOLDER_LISTS")
FILE = "en_toy-ud-test.conllu"
PUBLISHED = PublishedFile(FILE, len(TWO), "sha256:" + hashlib.sha256(TWO).hexdigest())
TOY = Entry("UD_English-Toy", "r2.7", "English", "en", "CC BY-SA 4.0", {"test": PUBLISHED})


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """CPMI_TREEBANKS, with a catalogue of one treebank and a source that refuses connections."""
    for module in (catalogue, load, local):
        monkeypatch.setattr(module, "entries", lambda: (TOY,))
    monkeypatch.setenv("CPMI_TREEBANKS", str(tmp_path / "mine"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "RETRY_WAITS_S", (0, 0))
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for address in ADDRESSES:
            monkeypatch.setattr(download, address, f"http://127.0.0.1:{unheard.getsockname()[1]}")
        yield tmp_path / "mine"


@pytest.fixture
def served(folder, tmp_path, monkeypatch):
    """Where a server on loopback looks for the toy treebank."""
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for address in ADDRESSES:
            monkeypatch.setattr(download, address, f"http://127.0.0.1:{server.server_port}")
        yield tmp_path / "site" / TOY.folder / TOY.release / FILE
        server.shutdown()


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


def test_a_git_blob_id_verifies_a_file():
    file = PublishedFile("hello", None, "git-blob:ce013625030ba8dba906f756967f9e9ca394464a")
    assert file.matches(b"hello\n") and not file.matches(b"hello")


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


def test_a_download_shows_progress_and_the_licence_and_happens_once(served, caplog):
    put(served, TWO)
    reports = []
    with caplog.at_level(logging.INFO, "cpmi"):
        assert len(load_treebank(TOY.name, progress=lambda *report: reports.append(report))) == 2
    assert reports[-1] == (f"Downloading {FILE}", len(TWO), len(TWO))
    assert TOY.licence in caplog.text
    served.unlink()
    assert len(load_treebank(TOY.name)) == 2
    assert list_treebanks()[1].on_disk


def test_get_replaces_a_damaged_download_and_passes_over_other_releases(served, folder):
    put(served, TWO)
    put(folder / "r2.5" / FILE, THREE)
    kept = put(download.downloaded_path(TOY, "test"), TWO[:50])
    assert get_treebank(TOY.name) == [kept]
    assert kept.read_bytes() == TWO


@pytest.mark.parametrize(
    ("content", "cause"), [(TWO[:-9], "checksum"), (TWO * 2, "more than"), (None, "404")]
)
def test_a_bad_download_is_not_kept(served, own_cache, content, cause):
    if content:
        put(served, content)
    with pytest.raises(CpmiError, match=cause):
        load_treebank(TOY.name)
    assert not own_cache.exists()


def test_a_cut_connection_keeps_nothing(served, own_cache, monkeypatch):
    put(served, TWO)
    monkeypatch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, file, out: out.write(file.read(50)))
    with pytest.raises(CpmiError, match="the connection failed"):
        load_treebank(TOY.name)
    assert not own_cache.exists()


def test_offline_the_message_says_which_file_to_put_where(folder):
    place = download.downloaded_path(TOY, "test")
    with pytest.raises(CpmiError) as refusal:
        load_treebank(TOY.name)
    assert f"/UD_English-Toy/r2.7/{FILE} in {place.parent}," in str(refusal.value)
    put(place, TWO)
    assert len(load_treebank(TOY.name)) == 2


@pytest.fixture
def welsh(served):
    """A treebank outside the catalogue, with no train file."""
    site = served.parents[2] / "UD_Welsh-CCG" / "r2.16"
    put(site / "README.md", b"# Welsh\n\nLicense: CC BY-SA 4.0\nIncludes text: yes\n")
    put(site / "cy_ccg-ud-dev.conllu", TWO)
    put(site.parent / "contents", b"[]")
    return put(site / "cy_ccg-ud-test.conllu", THREE)


def test_any_ud_treebank_downloads_by_name_and_then_needs_no_server(welsh, caplog):
    reports = []
    with caplog.at_level(logging.INFO, "cpmi"):
        treebank = load_treebank("UD_Welsh-CCG", progress=lambda *report: reports.append(report))
    assert (treebank.name, treebank.language, len(treebank)) == ("UD_Welsh-CCG@r2.16", "cy", 3)
    assert reports[-1] == (f"Downloading {welsh.name}", len(THREE), len(THREE))
    assert "Licence: CC BY-SA 4.0. We hold no checksum" in caplog.text
    assert [path.read_bytes() for path in get_treebank("UD_Welsh-CCG@2.16")] == [TWO, THREE]
    welsh.unlink()
    assert len(load_treebank(treebank.name)) == 3
    assert available_splits(treebank.name) == ("dev", "test")
    with pytest.raises(CpmiError, match="no train file, only dev and test"):
        load_treebank(treebank.name, "train")


def test_a_name_is_listed_with_its_licence_before_it_is_downloaded(welsh):
    name = find_online("UD_Welsh-CCG")
    listing = list_treebanks()[-1]
    assert (listing.name, listing.licence, listing.on_disk) == (name, "CC BY-SA 4.0", False)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("UD_Welsh-CCG@r2.3", "r2.3 has no treebank UD_Welsh-CCG"),
        ("UD_English-Toz", "no treebank UD_English-Toz .* @r2.18.. Did you mean UD_English-Toy"),
        ("UD_Welsh-CCG@r1.4", "from release r2.2 on"),
        ("UD_Welsh-../CCG", "no file or treebank"),
    ],
)
def test_a_name_that_ud_lacks_is_refused(welsh, own_cache, name, message):
    with pytest.raises(CpmiError, match=message):
        load_treebank(name)
    assert not own_cache.exists()


@pytest.mark.parametrize("cuts", [2, 3])
def test_a_cut_connection_is_tried_twice_more(welsh, own_cache, monkeypatch, cuts):
    name, sizes = find_online("UD_Welsh-CCG"), iter([*[50] * cuts, -1])
    monkeypatch.setattr(
        SimpleHTTPRequestHandler, "copyfile", lambda _, file, out: out.write(file.read(next(sizes)))
    )
    if cuts == 2:
        assert len(load_treebank(name)) == 3
    else:
        with pytest.raises(CpmiError, match="the connection failed"):
            load_treebank(name)
        assert not list(own_cache.rglob("*.conllu"))


def test_without_a_checksum_a_page_that_is_no_treebank_is_not_kept(welsh, own_cache):
    welsh.write_text("<html>Sign in to use this network</html>\n")
    with pytest.raises(CpmiError, match="does not end as a treebank does"):
        load_treebank("UD_Welsh-CCG")
    assert not list(own_cache.rglob("*.conllu"))


def test_offline_any_name_says_which_file_to_put_where(folder, own_cache):
    place = own_cache / "treebanks" / "r2.16" / "UD_German-GSD" / "de_gsd-ud-test.conllu"
    with pytest.raises(CpmiError) as refusal:
        load_treebank("UD_German-GSD")
    assert f"/UD_German-GSD/r2.16/{place.name} in {place.parent}," in str(refusal.value)
    put(place, TWO)
    put(folder / "r2.9" / "UD_German-GSD" / place.name, THREE)
    assert (len(load_treebank("UD_German-GSD@r2.16")), len(load_treebank("UD_German-GSD@r2.9"))) == (2, 3)
    assert available_splits("UD_German-GSD@r2.16") == ("test",)
    with pytest.raises(CpmiError, match="Cannot download"):  # nothing says that the test file is all of it
        load_treebank("UD_German-GSD:all")


@pytest.mark.parametrize(("above", "name"), [("ud-treebanks-v2.18", "r2.18"), ("clones", "local")])
def test_a_bare_name_outside_the_catalogue_means_one_release_too(folder, above, name):
    put(folder / above / "UD_German-GSD" / "de_gsd-ud-test.conllu", THREE)
    assert load_treebank(f"UD_German-GSD@{name}").title == f"UD_German-GSD@{name} (test split)"
    with pytest.raises(CpmiError, match=f"Cannot download UD_German-GSD@r2.16.* UD_German-GSD@{name}"):
        load_treebank("UD_German-GSD")


@pytest.mark.parametrize(
    ("name", "release"), [("UD_Sicilian-STB@r2.17", "r2.17"), ("UD_Sicilian-STB", "r2.18")]
)
def test_the_languages_of_later_releases_have_names(served, name, release):
    put(served.parents[2] / "UD_Sicilian-STB" / release / "scn_stb-ud-test.conllu", THREE)
    treebank = load_treebank(name)
    assert (treebank.name, treebank.language) == (f"UD_Sicilian-STB@{release}", "scn")


@pytest.fixture
def in_parts(welsh):
    """The same treebank with a training file in two parts."""
    listed = []
    for part, word in (("b-1", "dau"), ("a", "un")):
        content = f"1\t{word}\t_\tX\t_\t_\t0\troot\t_\t_\n\n".encode()
        sha = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        path = put(welsh.with_name(f"cy_ccg-ud-train-{part}.conllu"), content)
        listed.append({"name": path.name, "size": len(content), "sha": sha})
    put(welsh.parents[1] / "contents", json.dumps(listed).encode())
    return welsh.parent


@pytest.mark.parametrize("source", ["name", "name looked up by 0.2.0", "folder"])
def test_a_training_file_in_parts_is_read_whole(in_parts, own_cache, source):
    if "0.2.0" in source:
        about = {"format": 1, "licence": "CC BY-SA 4.0", "splits": ["dev", "test"]}
        put(own_cache / "treebanks/r2.16/UD_Welsh-CCG/about.json", json.dumps(about).encode())
    name = in_parts if source == "folder" else "UD_Welsh-CCG"
    assert len(load_treebank(f"{name}:all")) == 2 + 2 + 3
    train = load_treebank(f"{name}:train")
    assert [(each.sent_id, *each.words) for each in train.sentences] == [
        ("train-a-1", "un"),
        ("train-b-1-1", "dau"),
    ]
    assert (train.split, available_splits(name)) == ("train", ("train", "dev", "test"))


def test_parts_are_never_dropped_for_want_of_their_list(in_parts):
    (in_parts.parent / "contents").unlink()
    with pytest.raises(CpmiError, match="no list of its files"):
        load_treebank("UD_Welsh-CCG:all")


@pytest.mark.parametrize(("asked", "waits"), [("7", [0, 7]), ("soon", [0, 0]), ("3600", [0])])
def test_too_many_requests_are_tried_again_when_the_server_says(served, monkeypatch, asked, waits):
    put(served, TWO)
    slept, serve = [], SimpleHTTPRequestHandler.do_GET

    def refuse_once(handler):
        monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", serve)
        handler.send_response(429)
        handler.send_header("Retry-After", asked)
        handler.end_headers()

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", refuse_once)
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=slept.append))
    if asked == "3600":
        with pytest.raises(CpmiError, match="answered 429, and asks to wait 3,600 seconds"):
            load_treebank(TOY.name)
    else:
        assert len(load_treebank(TOY.name)) == 2
    assert slept == waits


def test_a_folder_of_nltks_articles_is_one_treebank(tmp_path):
    for name in ("wsj_0002.dp", "wsj_0001.dp"):
        put(tmp_path / name, (INPUTS / "other-tools" / "malttab.dp").read_bytes().rstrip())
    ids = [sentence.sent_id for sentence in load_treebank(tmp_path).sentences]
    assert ids == ["wsj_0001-1", "wsj_0001-2", "wsj_0002-1", "wsj_0002-2"]
