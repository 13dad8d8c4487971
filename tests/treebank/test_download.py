import hashlib
import json
import logging
from http.server import SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest

from engine.errors import CpmiError
from engine.treebank import download
from engine.treebank.catalogue import PublishedFile
from engine.treebank.load import available_splits, find_online, get_treebank, list_treebanks, load_treebank
from tests.treebank.toy import FILE, THREE, TOY, TWO, put


def test_a_git_blob_id_verifies_a_file():
    file = PublishedFile("hello", None, "git-blob:ce013625030ba8dba906f756967f9e9ca394464a")
    assert file.matches(b"hello\n") and not file.matches(b"hello")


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
