import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import transformers as hf

from engine.errors import CpmiError
from engine.models.hub import needed_files
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model, score_suffixes, title_of
from tests.browser.server import CPMI, free_port
from tests.tiny_models import save_tiny_model


def copy_of(folder, tmp_path, **config):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "config.json").write_text(json.dumps(json.loads((copy / "config.json").read_text()) | config))
    return copy


def load(name):
    return ModelPool("cpu").scorer(resolve_model(str(name)))


def test_a_hub_id_of_the_catalogue_is_the_same_model():
    names = ("distilbert", "distilbert-base-cased", "distilbert/distilbert-base-cased")
    assert len({(spec.source, spec.revision) for spec in map(resolve_model, names)}) == 1


def test_suffixes():
    assert (resolve_model("bert-base:attention-10").layer, resolve_model("gpt2:prob").score.name) == (
        10,
        "prob",
    )
    for name in ("bert-base", "gpt2"):
        assert all(resolve_model(f"{name}:{suffix}") for suffix in score_suffixes(resolve_model(name)))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "empty"),
        ("bert-base:nonsense", "the suffixes are"),
        ("distilbert:attention-7", "attention-1 to attention-6"),
        ("gpt2:dist", "has no Dist score"),
        ("adjacent:prob", "has no Prob score"),
        ("roberta:pos", "cpmi train probe"),
        ("./no/such/folder", "Unknown model"),
        ("missing.npz", "Unknown model"),
        ("two words\0", "Unknown model"),
        ("spacy:absent", "not installed"),
    ],
)
def test_a_wrong_name_is_refused_with_its_cause(name, cause):
    with pytest.raises(CpmiError, match=cause):
        resolve_model(name)


def test_a_folder_is_known_by_its_content(tiny_model, tmp_path):
    copy = shutil.copytree(tiny_model(), tmp_path / "copy")
    assert resolve_model(str(copy)).revision == resolve_model(tiny_model()).revision
    save_tiny_model("bert", copy, seed=1)
    assert resolve_model(str(copy)).revision != resolve_model(tiny_model()).revision


@pytest.mark.parametrize("kind", ["bert", "gpt2", "bart"])
def test_a_classifier_is_refused_by_name(kind, tiny_model, tmp_path):
    copy = copy_of(tiny_model(kind), tmp_path)
    hf.AutoModelForSequenceClassification.from_pretrained(copy).save_pretrained(copy)
    with pytest.raises(CpmiError, match=r"copy has no language-model head.*ForSequenceClassification"):
        load(copy)


def test_a_sentence_encoder_is_refused_by_name(tiny_model, tmp_path):
    copy = copy_of(tiny_model(), tmp_path)
    hf.AutoModel.from_pretrained(copy).save_pretrained(copy)
    with pytest.raises(CpmiError, match="copy has no language-model head"):
        load(copy)


def test_remote_code_is_refused(tiny_model, tmp_path):
    with pytest.raises(CpmiError, match="remote code"):
        load(copy_of(tiny_model(), tmp_path, auto_map={"AutoModelForMaskedLM": "own.OwnForMaskedLM"}))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", None, "no config.json"),
        ("config.json", "{", "cannot be read"),
        ("model.safetensors", None, "no weights"),
        ("model.safetensors", "cut off", "Cannot load"),
        ("tokenizer.json", None, "no tokenizer"),
    ],
)
def test_an_incomplete_folder_is_refused(file, content, cause, tiny_model, tmp_path):
    copy = copy_of(tiny_model(), tmp_path)
    (copy / file).unlink() if content is None else (copy / file).write_text(content)
    with pytest.raises(CpmiError, match=cause):
        load(copy)


def test_only_one_copy_of_the_weights_is_downloaded():
    files = [
        "README.md",
        "config.json",
        "model.safetensors",
        "onnx/model.onnx",
        "pytorch_model.bin",
        "vocab.txt",
    ]
    assert needed_files(files) == ["config.json", "vocab.txt", "model.safetensors"]


def test_an_unreachable_hub_is_one_line_and_packs_still_answer(tmp_path):
    environment = os.environ | {
        "HF_HUB_CACHE": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
    }

    def parse(*arguments):
        return subprocess.run([CPMI, "parse", *arguments], env=environment, capture_output=True, text=True)

    refused = parse("--words", "Otters juggle", "--model", "someone/model")
    assert (refused.returncode, refused.stderr.count("\n")) == (
        2,
        1,
    ) and "cannot be reached" in refused.stderr
    assert "little – girl" in parse("The little girl found a shell on the beach.").stdout


def test_the_pool_keeps_within_its_budget(tiny_model):
    first, second = (resolve_model(tiny_model(kind)) for kind in ("bert", "roberta"))
    roomy, tight = ModelPool("cpu"), ModelPool("cpu", budget_gb=1e-6)
    for pool in (roomy, tight):
        pool.scorer(first), pool.scorer(second)
    assert [pool.is_loaded(spec) for pool in (roomy, tight) for spec in (first, second)] == [
        True,
        True,
        False,
        True,
    ]
    assert roomy.scorer(resolve_model(tiny_model() + ":dist")).pretrained is roomy.scorer(first).pretrained


def test_naming_a_model_and_asking_for_help_import_no_heavy_library():
    code = (
        "import sys, engine.cli.main; assert 'numpy' not in sys.modules;"
        "from engine.scoring.service import *; resolve_model('distilbert');"
        "assert not {'torch', 'transformers', 'spacy', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent).returncode == 0


def test_families_are_read_from_the_config(tiny_model):
    families = [resolve_model(tiny_model(kind)).family.name for kind in ("xlm", "xlnet", "bart", "gpt_neox")]
    assert families == ["masked", "permutation", "encoder_decoder", "causal"]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("gpt2", "GPT-2 (zeros)"),
        ("gpt2:cpmi", "GPT-2 (zeros)"),
        ("gpt2:delete", "GPT-2 (deletion)"),
        ("gpt2:marginal", "GPT-2 (marginal)"),
        ("gpt2:kl", "GPT-2 KL (zeros)"),
        ("lstm", "LSTM (zeros)"),
        ("lstm:prob", "LSTM Prob (zeros)"),
        ("distilbert:kl", "DistilBERT KL"),
    ],
)
def test_a_title_names_the_way_of_hiding_from_a_left_to_right_model(name, title):
    spec = resolve_model(name)
    assert (spec.name, spec.title, title_of(name)) == (name, title, title)


def test_a_folder_names_it_too_but_attention_hides_nothing(tiny_model):
    assert resolve_model(tiny_model("gpt2")).title.endswith(" (zeros)")
    assert resolve_model("gpt2:attention-2").title == "GPT-2 attention 2"


def test_the_methods_text_names_the_way_of_hiding(cpmi, tmp_path):
    assert cpmi("eval", "demo", "--model", "gpt2", "--limit", "3", "--out", tmp_path / "run").code == 0
    assert "way of hiding a word: zeros" in cpmi("cite", tmp_path / "run").out
