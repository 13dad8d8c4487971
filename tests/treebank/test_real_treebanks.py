import csv
import re
from itertools import pairwise

import pytest

from engine.errors import CpmiError
from engine.treebank.catalogue import entries
from engine.treebank.load import list_treebanks, load_treebank, parallel_id
from engine.treebank.reader import read_treebank
from engine.treebank.summary import as_written
from engine.treebank.writer import to_conllu

PUD = [entry for entry in entries() if entry.release == "r2.7" and entry.code != "ja"]


@pytest.fixture(autouse=True)
def offline_catalogue(shared, own_cache, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))


@pytest.mark.parametrize("entry", PUD, ids=lambda entry: entry.language)
def test_pud_gives_the_published_counts_and_is_written_back_unchanged(entry, shared, caplog):
    with (shared / "reference" / "pud-published.csv").open() as file:
        published = next(row for row in csv.DictReader(file) if row["language"] == entry.language)
    sentences = load_treebank(entry.name, download=False).sentences
    assert sum(len(each.edges) for each in sentences) == int(published["gold_edges"])
    adjacent = sum(len(each.edges & set(pairwise(each.scored))) for each in sentences)
    assert adjacent == int(published["adjacent"])
    original = shared / "treebanks" / "r2.7" / entry.folder / entry.files["test"].name
    assert (to_conllu(sentences).encode() == original.read_bytes()) is True  # no diff of megabytes
    assert not caplog.records


def test_the_catalogue_has_the_published_checksums(shared):
    sums = dict(line.split()[::-1] for line in (shared / "treebanks" / "SHA256SUMS").read_text().splitlines())
    ours = {
        f"{entry.release}/{entry.folder}/{file.name}": file.checksum.removeprefix("sha256:")
        for entry in entries()
        for file in entry.files.values()
        if entry.name != "UD_Japanese-PUD"
    }
    assert ours == {path: digest for path, digest in sums.items() if not path.startswith("sud")}


def test_pud_languages_align_by_their_parallel_ids():
    english, polish, icelandic = (
        {parallel_id(each) for each in load_treebank(f"UD_{language}-PUD", download=False).sentences}
        for language in ("English", "Polish", "Icelandic")
    )
    assert len(english) == 1000
    assert english == polish == icelandic


def test_other_releases_and_schemes_are_offered():
    assert [listing.name for listing in list_treebanks() if not listing.on_disk] == ["UD_Japanese-PUD"]
    assert len(load_treebank("SUD_English-PUD")) == 1000
    assert load_treebank("UD_Kazakh-KTB", "dev", download=False).name == "UD_Kazakh-KTB@r1.3"
    assert load_treebank("UD_Japanese-PUD@r2.5", download=False).title == "UD_Japanese-PUD@r2.5 (test split)"
    with pytest.raises(CpmiError, match=r"not on this machine.*: UD_Japanese-PUD@r2\.5"):
        load_treebank("UD_Japanese-PUD", download=False)


def test_the_validators_files_load_correctly_or_are_refused(shared):
    paths = sorted((shared / "ud-validator").rglob("*.conllu"))
    assert len(paths) > 70
    for path in paths:
        rows = [line.split("\t") for line in path.read_text().splitlines() if re.match(r"\d+\t", line)]
        try:
            sentences = [as_written(each) for each in read_treebank(path).sentences]
        except CpmiError as error:
            assert path.parent.name != "valid" or not rows, error
            assert re.match(rf"{path.name}(, line \d+: | has no sentences)", str(error))
        else:
            found = [pair for each in sentences for pair in zip(each["words"], each["heads"], strict=True)]
            assert found == [(row[1].strip(), None if row[6] == "_" else int(row[6])) for row in rows], path
