import pytest

from engine.models.resolve import resolve_model
from engine.models.trained.weights_file import read_info
from engine.treebank.writer import to_conllu
from tests.training.toy import save_toy_encoder, toy_splits


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with a treebank of three splits in `toy`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy").mkdir()
    for split in ("train", "dev", "test"):
        (tmp_path / "toy" / f"xx_toy-ud-{split}.conllu").write_text(to_conllu(getattr(toy_splits(30), split)))
    return tmp_path


def test_word2vec_from_text_and_a_treebank(cpmi, folder):
    pytest.importorskip("gensim")
    (folder / "text.txt").write_text("Ships don't sail.\n" * 100)
    run = cpmi("train", "word2vec", "text.txt", "--treebank", "toy", "--vocabulary", "6", "-o", "out")
    assert run.code == 0 and "counted_pmi_correlation" in run.out
    assert set(read_info(folder / "out").vocabularies["words"]) == {"ships", "do", "n't", "sail", ".", "the"}


def test_word2vec_from_gensim(cpmi, folder):
    pytest.importorskip("gensim.models").Word2Vec([["a", "b"]] * 5, sg=1, vector_size=4).save("mine.model")
    assert cpmi("train", "word2vec", "--from-gensim", "mine.model", "-o", "out").code == 0
    assert read_info(folder / "out").parameters == 16


def test_lstm_on_a_single_file_holds_some_out(cpmi, folder):
    options = ("--cell", "onlstm", "--epochs", "2", "--checkpoints", "steps", "-o", "out.safetensors")
    run = cpmi("train", "lstm", "toy/xx_toy-ud-train.conllu", *options)
    assert run.code == 0 and "unigram_perplexity" in run.out and "every tenth" in run.err
    assert sorted(path.stem for path in (folder / "steps").iterdir()) == ["out-001", "out-002"]
    assert resolve_model("steps/out-001.safetensors").left_to_right


def test_lstm_on_text_as_well_with_predicted_trees_and_early_checkpoints(cpmi, folder, monkeypatch):
    monkeypatch.setattr("engine.training.lstm.TEXT_BATCH_WORDS", 30)
    (folder / "text.txt").write_text("Ships don't sail. Ships don't sail.\r\n1. 2.\r\nOld ships sail.\r\n")
    options = ("--cell", "onlstm-syd", "--epochs", "1", "--checkpoints", "steps", "--early-checkpoints", "2")
    text = ("--text", "text.txt", "--parse-every", "2")
    assert cpmi("train", "lstm", "toy", *text, *options, "-o", "out").code == 0
    info = read_info(folder / "out")
    assert info.settings["text_words"] == 9
    assert {"ships", "sail"} <= set(info.vocabularies["words"]) and "n't" not in info.vocabularies["words"]
    epochs = [read_info(path).settings["epoch"] for path in sorted((folder / "steps").iterdir())]
    assert epochs == pytest.approx([0.25, 0.5, 1], abs=0.1)


def test_probe_and_reference_give_files_that_name_a_model(cpmi, folder):
    save_toy_encoder(folder / "encoder")
    common = ("toy", "--model", "encoder", "--epochs", "1", "--precision", "bfloat16")
    assert (
        "dev_accuracy" in cpmi("train", "probe", *common, "--tagset", "xpos", "--bottleneck", "-o", "p").out
    )
    probe = resolve_model("encoder:pos=p")
    assert (probe.tagset, probe.score.name) == ("xpos", "pos-ib")
    assert "test_las" in cpmi("train", "reference", *common, "-o", "parser").out
    assert resolve_model("parser").is_parser


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("word2vec -o out", "either"),
        ("word2vec short.txt --from-gensim model -o out", "either"),
        ("word2vec absent.txt -o out", "absent.txt"),
        ("word2vec short.txt -o out", "too short"),
        ("word2vec latin.txt -o out", "not UTF-8"),
        ("word2vec short.txt --language zz -o out", "Unknown language"),
        ("word2vec short.txt -o ./short.txt", "overwrite"),
        ("lstm absent -o out", "absent"),
        ("lstm toy --text latin.txt -o out", "not UTF-8"),
        ("lstm toy --text short.txt --text short.txt -o out", "adds no sentence"),
        ("lstm toy --text short.txt -o short.txt", "overwrite"),
        ("lstm toy --early-checkpoints 2 -o out", "--checkpoints"),
        ("lstm toy -o toy", "is a folder"),
        ("lstm toy -o short.txt/out", "Cannot write"),
        ("lstm toy --checkpoints short.txt -o out", "Cannot write"),
        ("lstm toy --device abacus -o out", "Unknown device"),
        ("probe toy --model adjacent -o out", "not an encoder"),
        ("reference toy --model distilbert:dist -o out", "not an encoder"),
    ],
)
def test_refusals(cpmi, folder, arguments, cause):
    if arguments.startswith("word2vec"):
        pytest.importorskip("gensim")
    (folder / "short.txt").write_text("Too few words.")
    (folder / "latin.txt").write_bytes("café".encode("latin-1"))
    assert cause in cpmi("train", *arguments.split()).refusal()
    assert not (folder / "out").exists()
