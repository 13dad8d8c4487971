"""What the users of each release stored still opens whole, and gives the values that it gave then."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import cpmi_explorer
from engine.files.run_folder import RunFolder
from engine.scoring.disk_store import DiskStore
from engine.scoring.packs import read_pack
from engine.treebank.load import list_treebanks
from ui.server.library import DiskLibrary
from ui.server.uploads import uploaded_model, uploaded_treebank

# One model of each family and score, and its correct edges of 13 in the first two sentences. XLNet's stored
# tables open too, but answer no request: it read each sentence without the padding that it now gets.
CORRECT = {
    "bert": 7,
    "bart": 6,
    "gpt2": 9,
    "lstm.safetensors": 6,
    "onlstm.safetensors": 5,
    "onlstm-syd.safetensors": 5,
    "word2vec.safetensors": 8,
    "reference.safetensors": 3,
    "bert:prob": 2,
    "bert:dist": 4,
    "bert:attention-2": 3,
    "gpt2:attention-1": 4,
    "bert:pos=probe.safetensors": 4,
    "bert:pos-ib=bottleneck.safetensors": 2,
}


@pytest.fixture
def among(tmp_path, monkeypatch):
    def enter(release):
        shutil.copytree(Path(__file__).parent / release / "files", tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)

    return enter


def tables(entries):
    return {entry.key: entry.table for entry in entries}


def correct(models, limit=2):
    accuracy = cpmi_explorer.evaluate("own.conllu", list(models), limit=limit, context=0).table("accuracy")
    return accuracy["correct"].tolist()[: len(models)]


@pytest.mark.parametrize(("release", "folder", "count"), [("0.1.0", ".", 36), ("0.2.0", "stored-cache", 5)])
def test_a_cache_and_its_pack_open_whole(among, caplog, release, folder, count):
    among(release)
    cached, packed = tables(DiskStore(Path(folder)).everything()), tables(read_pack(Path("scores.cpmipack")))
    assert (len(cached), cached.keys(), caplog.records) == (count, packed.keys(), [])
    for key, table in cached.items():
        np.testing.assert_array_equal(table.values, packed[key].values)
        np.testing.assert_array_equal(table.rounded, packed[key].rounded)
    assert sum(table.rounded is not None for table in cached.values()) == (release == "0.2.0")


def test_stored_scores_are_found_and_not_computed_again(among, cpmi, own_cache):
    among("0.1.0")
    assert cpmi("cache", "import", "scores.cpmipack").code == 0
    assert correct(CORRECT) == list(CORRECT.values())
    assert len(DiskStore(own_cache).everything()) == 36


def test_stored_weights_give_the_scores_that_they_gave(among, own_cache):
    among("0.1.0")
    models = [model for model in CORRECT if model.endswith(".safetensors")]
    correct(models)
    stored, fresh = tables(read_pack(Path("scores.cpmipack"))), tables(DiskStore(own_cache).everything())
    assert len(fresh) == 2 * len(models)
    for key, table in fresh.items():
        np.testing.assert_allclose(table.values, stored[key].values, atol=1e-4)


def test_exported_matrices_stand_in_for_their_model(among):
    among("0.1.0")
    assert correct(["matrices.npz"], limit=3) == [12]


def test_finished_parser_trainings_are_not_run_again(among, cpmi, own_cache):
    among("0.1.0")
    folder = shutil.copytree("schemes", own_cache / "schemes")
    before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    run = cpmi("schemes", "own.conllu", "--rule=case", "--rule=det", "--runs=2", "--seed=1", "--json")
    scores = [row[key] for row in json.loads(run.out)["results"] for key in ("uas_ud", "uas_transformed")]
    assert scores == pytest.approx([11 / 18, 17 / 18, 11 / 18, 10 / 18])
    assert {path: path.stat().st_mtime_ns for path in folder.iterdir()} == before


def test_uploads_open_by_the_names_in_their_links(among):
    among("0.2.0")
    library = DiskLibrary(Path("library"))
    first, second = (uploaded_treebank(library, f"own.conllu~{id}") for id in ("5c8cdbfc", "655ffa64"))
    assert (len(library.uploads()), len(first), first.language) == (4, 12, "en")
    assert (second.name, second.sentences[0].words) == ("own.conllu (yours, 2)", ("café",))
    assert library.read(library.require("stimuli", "items.csv~b284812e")).startswith(b"item,condition")
    assert uploaded_model(library, "matrices.npz~71350338").is_imported


def test_a_recorded_evaluation_gives_its_methods(among, cpmi):
    among("0.2.0")
    methods = cpmi("cite", "eval").out
    assert "CPMI Explorer 0.2.0" in methods and "4 sentences of own.conllu" in methods
    assert "26 arcs" in methods and "revision 6ea8117246" in methods and "first 4" in methods
    assert "14 pairs of V and S" in cpmi("cite", "find").out
    assert "bootstrap resamples of items" in cpmi("cite", "stimuli").out
    assert "cpmi eval own.conllu --limit 4" in cpmi("rerun", "eval").refusal()


@pytest.mark.parametrize("command", ["eval", "find", "stimuli"])
def test_a_new_run_replaces_the_files_that_a_record_lists(among, command):
    among("0.2.0")
    folder = Path(command)
    for name in (*json.loads((folder / "record.json").read_bytes())["files"], "notes.txt"):
        (folder / name).touch()
    RunFolder(folder, ["new.csv"]).write([("new.csv", "a\n")], {"format": 1, "command": command})
    assert {path.name for path in folder.glob("[!.]*")} == {"new.csv", "notes.txt", "record.json"}


def test_a_treebank_that_was_looked_up_is_still_listed(among, own_cache):
    among("0.2.0")
    shutil.copytree("stored-cache", own_cache)
    listing = list_treebanks()[-1]
    assert (listing.name, listing.licence) == ("UD_Welsh-CCG@r2.16", "CC BY-SA 4.0")
