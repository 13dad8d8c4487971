import json
import subprocess
import sys

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

from engine.errors import CpmiError
from engine.models.trained.probe import load_probe
from engine.models.trained.weights_file import WeightsInfo, read_info, read_weights, write_weights
from engine.models.trained.word2vec import Word2VecScorer

INFO = WeightsInfo("word2vec", {"width": 3}, {"words": ["a", "ż\n"]}, {"figure": 0.5}, "some/encoder", "abc")
TENSORS = {"target": np.arange(6).reshape(3, 2).T / 3, "context": np.ones((2, 3))}


@pytest.fixture
def path(tmp_path):
    write_weights(tmp_path / "model.safetensors", INFO, TENSORS)
    return tmp_path / "model.safetensors"


def rewrite(path, tensors=None, **changes):
    with safe_open(path, "numpy") as file:
        record = json.loads(file.metadata()["cpmi"]) | changes
    halves = {name: values.astype(np.float16, order="C") for name, values in TENSORS.items()}
    save_file(tensors or halves, path, {"cpmi": json.dumps(record)})


def test_round_trip_in_float16(path):
    info, tensors = read_weights(path, "word2vec")
    assert vars(info) == vars(read_info(path)) == vars(INFO) | {"parameters": 12}
    np.testing.assert_array_equal(tensors["target"], TENSORS["target"].astype(np.float16))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-2]), "damaged"),
        (lambda path: save_file({"weight": np.ones(2)}, path), "not made by `cpmi train`"),
        (lambda path: rewrite(path, format_version=2, new_field=1), "format 2.*upgrade"),
        (lambda path: rewrite(path, kind="tree"), "incomplete"),
        (lambda path: rewrite(path, settings={"width": "3"}), "incomplete"),
        (lambda path: rewrite(path, vocabularies={"words": []}), "incomplete"),
        (lambda path: rewrite(path, {"target": np.ones(2)}), "not float16"),
    ],
)
def test_a_foreign_damaged_or_newer_file_is_refused(path, spoil, cause):
    spoil(path)
    with pytest.raises(CpmiError, match=cause):
        read_info(path)


def test_weights_that_do_not_fit_are_refused(path, cpu):
    with pytest.raises(CpmiError, match="'word2vec', not 'probe'"):
        load_probe(path, cpu)
    rewrite(path, {"target": np.full(2, np.nan, np.float16)})
    with pytest.raises(CpmiError, match="undefined"):
        Word2VecScorer(path)
    rewrite(path, settings={"width": 4})
    with pytest.raises(CpmiError, match="do not fit"):
        Word2VecScorer(path)
    settings = {"tagset": "upos", "bottleneck": False, "encoder_width": 3}
    rewrite(path, kind="probe", settings=settings, vocabularies={"tags": ["X"]})
    with pytest.raises(CpmiError, match="do not fit"):
        load_probe(path, cpu)


def test_an_overflow_leaves_the_old_file(path):
    before = path.read_bytes()
    with pytest.raises(CpmiError, match="infinite"):
        write_weights(path, INFO, {"target": np.array([1e6])})
    assert path.read_bytes() == before


def test_light_modules_import_no_model_library():
    code = (
        "import sys; from engine.models.families import spacy as spacy_parser;"
        "spacy_parser.installed_pipelines(); print({'torch', 'gensim', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
