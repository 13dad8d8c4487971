import csv
import json
import shlex

import pandas as pd
import pytest

from engine.corpus.selection import Selection
from engine.corpus.study import Analyst
from engine.errors import TooLongError
from engine.models.pool import ModelPool
from engine.tasks.evaluate import task
from engine.tasks.evaluate.options import Options
from engine.tasks.replication.languages import PUBLISHED_FILE
from engine.treebank.load import load_treebank
from engine.treebank.writer import to_conllu
from tests.support import INPUTS, sentence
from tests.tasks.evaluate.worked import SENTENCES, write_models

PUBLISHED = pd.read_csv(PUBLISHED_FILE, comment="#").set_index("language")


@pytest.fixture
def save(tmp_path):
    def write(*sentences, name="my bank.conllu"):
        (tmp_path / name).write_text(to_conllu(sentences), encoding="utf-8")
        return tmp_path / name

    return write


def counts(run):
    assert run.code == 0, run.err
    return [(row["sentences"], row["gold_edges"], row["correct"]) for row in json.loads(run.out)["results"]]


@pytest.mark.parametrize("language", PUBLISHED.index.drop("Japanese"))
def test_adjacent_gives_the_published_counts(cpmi, shared, language):
    run = cpmi("eval", shared / "treebanks/r2.7" / f"UD_{language}-PUD", "--model", "adjacent", "--json")
    assert counts(run) == [(1000, *PUBLISHED.loc[language, ["gold_edges", "adjacent"]])]


def test_sud_stands_in_as_a_scheme(cpmi, shared):
    ud, sud = shared / "treebanks/r2.7/UD_English-PUD", shared / "treebanks/sud-2.12/SUD_English-PUD"
    [(_, gold, correct)] = counts(cpmi("eval", ud, "--scheme", sud, "--model", "adjacent", "--json"))
    assert correct / gold == pytest.approx(0.58, abs=0.01)


def test_results_keep_the_order_given_and_the_text_has_table_one(cpmi, save, tmp_path):
    one, _ = write_models(tmp_path)
    command = ("eval", save(*SENTENCES), "--model", "adjacent", "--model", one, "--model", "adjacent")
    assert counts(cpmi(*command, "--json")) == [(3, 5, 3), (3, 5, 4), (3, 5, 3)]
    lines = [" ".join(line.split()) for line in cpmi(*command).out.splitlines()]
    assert lines[0] == "my bank.conllu: 3 sentences, 5 gold arcs, decoding eisner/sum/signed."
    table_one = f"{one} 4 0.800 [0.000, 1.000] +0.200 [-1.000, +1.000] – – 0.750 | 1.000 1.000 | 0.500"
    assert lines[4] == table_one


def test_a_text_file_without_columns_is_parsed_first(cpmi, tmp_path):
    (path := tmp_path / "notes.txt").write_text(
        "The keys to the cabinet are on the table. The keys to the\ncabinet is on the table."
    )
    run = cpmi("eval", path, "--json")
    printed = json.loads(run.out)
    assert (printed["trees"], counts(run)[0][:2]) == ("predicted", (2, 16))
    assert "notes.txt is read as raw text" in run.err
    path.write_text("1 The _ DET _ _ 7 det _ _\n")
    assert "line 1" in cpmi("eval", path).refusal()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--limit 1", (1, 3, 2)),
        ("--ids s3,s2", (2, 2, 1)),
        ("--max-words 4 --min-words 4", (1, 3, 2)),
        ("--max-words 3 --limit 1", (1, 2, 1)),
        ("--sample 9", (3, 5, 3)),
    ],
)
def test_filters(cpmi, save, flags, expected):
    assert counts(cpmi("eval", save(*SENTENCES), "--model", "adjacent", "--json", *flags.split())) == [
        expected
    ]


def test_samples_are_seeded_and_nested():
    demo = load_treebank("demo")
    small, large, other = (Selection(sample=n).indices(demo, seed) for n, seed in ((9, 1), (30, 1), (9, 2)))
    assert len(small) == 9 and set(small) < set(large) and small != other


def test_the_demo_is_scored_from_its_pack_and_is_not_called_gold(cpmi, monkeypatch):
    monkeypatch.delattr(ModelPool, "scorer")
    out = cpmi("eval", "demo").out
    assert "distilbert" in out and "reference arcs (model-labelled)" in out and "gold" not in out


def test_long_and_headless_sentences_are_skipped_counted_and_reported(cpmi, save):
    long = sentence("word " * 201, " ".join(map(str, range(201))))
    run = cpmi("eval", save(*SENTENCES, long, sentence("no heads")), "--model", "adjacent", "--json")
    assert counts(run) == [(3, 5, 3)]
    assert json.loads(run.out)["left_out"] == {"no heads": 1, "over 200 words": 1}
    assert "1 (over 200 words)" in run.err


def test_a_sentence_past_the_window_is_left_out_for_every_model(cpmi, save, monkeypatch):
    class Narrow:
        def fill(self, passage, wanted):
            raise TooLongError("too long")

    monkeypatch.setattr(ModelPool, "scorer", lambda *_: Narrow())
    file = save(load_treebank("demo").sentences[0], SENTENCES[0])
    run = cpmi("eval", file, "--model", "distilbert", "--model", "adjacent", "--json")
    assert [row[0] for row in counts(run)] == [1, 1]
    assert "1 (longer than the window of DistilBERT)" in run.err
    assert "1 (not scored yet)" in cpmi("eval", file, "--cached").err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--ids s1,nine", "no sentence 'nine'"),
        ("--ids s3", "no arcs"),
        ("--min-words 50", "they have 1 to 4 words"),
        ("--limit 0", "limit must be 1 or more"),
        ("--scheme kase", "case, mark, det"),
        ("--scheme demo", "has other words"),
        ("--model distilbert --cached", "3 (not scored yet)"),
    ],
)
def test_refusals(cpmi, save, flags, cause):
    assert cause in cpmi("eval", save(*SENTENCES), "--model", "adjacent", *flags.split()).refusal()


def test_no_heads_and_mismatched_matrices_are_refused(cpmi, save, tmp_path):
    assert "no heads" in cpmi("eval", save(sentence("no heads")), "--model", "adjacent").refusal()
    other = save(sentence("two words", "2 0", sent_id="s2"))
    assert (
        "sentence s2: the matrix is 3×3"
        in cpmi("eval", other, "--model", write_models(tmp_path)[0]).refusal()
    )


def test_out_holds_sentences_pairs_matrices_and_a_record(cpmi, save, tmp_path):
    file, out = save(*SENTENCES), tmp_path / "out"
    one, two = write_models(tmp_path)
    first = cpmi("eval", file, "--model", one, "--model", two, "--out", out, "--json")
    assert list(pd.read_csv(out / "sentences.csv")["correct"]) == [2, 2, 0, 3, 1, 0]
    pairs = pd.read_csv(out / "pairs.csv").set_index(["model", "sent_id", "low", "high"])
    assert len(pairs) == 2 * (6 + 3)
    assert list(pairs.loc[one, "s1", 1, 3])[:9] == ["b", "c", "NOUN", "AUX", 1, 2, 0, True, False]
    assert list(pairs.loc[one, "s1", 1, 4])[7:10] == [False, True, "nsubj"]
    record = json.loads((out / "record.json").read_text())
    assert record["results"] == json.loads(first.out)["results"]
    assert {"torch", "method"} <= set(record["versions"])
    again = cpmi("eval", file, "--model", out / record["models"][0]["matrices"], "--json")
    assert counts(again) == counts(first)[:1]


def test_words_in_csv_stay_text(cpmi, tmp_path):
    cpmi("eval", INPUTS / "formula_words.conllu", "--model", "random", "--out", tmp_path)
    with (tmp_path / "pairs.csv").open(encoding="utf-8") as file:
        words = {row[column] for row in csv.DictReader(file) for column in ("low_word", "high_word")}
    assert any(word.startswith("'=") for word in words) and not any(word[0] in "=+-@" for word in words)


def test_the_reproduce_line_gives_the_same_numbers(cpmi, save):
    file = save(*load_treebank("demo").sentences, name="it's $mine.conllu")
    options = Options(
        treebank=file,
        models=["distilbert", "random"],
        **{"decoder": "prim", "symmetrize": "upper", "absolute": True, "seed": 7, "normalize": False},
        **{"min_words": 6, "max_words": 12, "sample": 20, "scheme": ["cop", "case"]},
    )
    printed = cpmi(*shlex.split(options.command())[1:], "--json").out
    assert printed == json.dumps(task.run(options, Analyst()).json(), ensure_ascii=False) + "\n"
