import pytest
import spacy
from spacy.training import Example

from engine.errors import CpmiError
from engine.models.families.spacy import SpacyScorer, installed_pipelines
from engine.treebank.sentence import ROOT
from tests.training.toy import table


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    tree = {"heads": [1, 2, 2, 2], "deps": ["det", "nsubj", "ROOT", "dobj"]}
    examples = [Example.from_dict(nlp.make_doc("the cat sees owls"), tree)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return SpacyScorer(str(folder))


def test_it_gives_the_pipelines_tree(pipeline):
    parsed = table(pipeline, "the cat sees owls")
    assert (parsed.parse.heads, parsed.parse.labels) == ((1, 2, ROOT, 2), ("det", "nsubj", "root", "dobj"))
    assert parsed.parse.upos == parsed.parse.xpos == ("_",) * 4
    assert parsed.values.tolist() == [[0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0], [0, 0, 2, 0]]


@pytest.mark.parametrize("words", ["cat", "the cat sees owls . (don't) the cat sees owls"])
def test_the_words_stay_as_given_under_one_root(pipeline, words):
    heads = table(pipeline, words).parse.heads
    assert (len(heads), heads.count(ROOT)) == (len(words.split()), 1)


@pytest.mark.parametrize(
    ("name", "cause"), [("blank:xx", "no dependency parser"), ("xx_absent", "Cannot load")]
)
def test_refusals(name, cause):
    with pytest.raises(CpmiError, match=cause):
        SpacyScorer(name)


def test_an_installed_pipeline_is_listed(tmp_path, monkeypatch):
    package = tmp_path / "xx_toy-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: xx_toy\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[spacy_models]\nxx_toy = xx_toy\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "xx_toy" in installed_pipelines()
