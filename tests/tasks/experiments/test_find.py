import json
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cpmi_explorer
from engine.models.pool import ModelPool
from engine.report.tables import records
from engine.tasks.find.contrast import difference
from engine.treebank.load import load_treebank
from tests.support import INPUTS
from tests.tasks.experiments.support import same_numbers

ACROSS = "pattern { V -[nsubj]-> S; N [upos=NOUN]; S << N; N << V }"
OBLIQUE = "pattern { V -[obl]-> N; N -[case]-> P }"


def test_english_pud_gives_the_documented_figures(shared, cpmi, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    monkeypatch.delattr(ModelPool, "scorer")
    for pattern, pair, figures in (
        (ACROSS, "S,V", (198, 0.543, 0.101)),
        (OBLIQUE, "V,P", (1234, 2.427, 1.244)),
    ):
        flags = ("--pair", pair, "--whole", "--no-normalize", "--json")
        printed = json.loads(cpmi("find", "UD_English-PUD", pattern, *flags).out)
        [result] = printed["results"]
        assert (printed["pairs"], round(result["mean"], 3), round(result["control"], 3)) == figures
        assert result["difference_low"] < result["difference"] < result["difference_high"]


def test_the_result_and_its_interval_follow_their_definitions():
    finding, evaluation = cpmi_explorer.find("demo", ACROSS, whole=True), cpmi_explorer.evaluate("demo")
    found = set(finding.matches[["sent_id", "low", "high"]].itertuples(index=False, name=None))
    matches, controls, in_tree = [], defaultdict(list), []
    for row, sentence in enumerate(load_treebank("demo").sentences):
        scored = evaluation.sentence(sentence.sent_id)
        for (i, low), (j, high) in combinations(enumerate(sentence.scored), 2):
            kind = j - i, sentence.upos[low], sentence.upos[high]
            score = scored.cpmi[low, high] + scored.cpmi[high, low]
            if (sentence.sent_id, low, high) in found:
                matches.append((row, kind, score))
                in_tree.append((low, high) in scored.edges)
            elif (low, high) not in sentence.edges:
                controls[kind].append((row, score))

    def means(drawn):
        counted = []
        for row, kind, score in matches:
            if total := sum(drawn[at] for at, _ in controls[kind]):
                counted += [(score, sum(drawn[at] * s for at, s in controls[kind]) / total)] * drawn[row]
        return *np.mean(counted, axis=0), len(counted)

    data = means([1] * 120)
    kinds = {kind for _, kind, _ in matches if controls[kind]}
    rows = {row for row, kind, _ in matches if kind in kinds}
    units = rows | {row for kind in kinds for row, _ in controls[kind]}
    again = [np.subtract(*means([int(at != row) for at in range(120)])[:2]) for row in units]
    spread = stats.t(len(rows) - 1, data[0] - data[1], np.sqrt((len(again) - 1) * np.var(again)))
    [result] = records(finding.results)
    assert [result[key] for key in ("mean", "control", "with_controls")] == pytest.approx(data)
    assert [result["difference_low"], result["difference_high"]] == pytest.approx(spread.interval(0.95))
    assert result["p_value"] == result["p_holm"] == pytest.approx(2 * min(spread.cdf(0), spread.sf(0)))
    assert result["without_controls"] == finding.pairs - result["with_controls"] > 0
    assert result["in_tree"] == pytest.approx(np.mean(in_tree))


@pytest.mark.parametrize("sentences", [5, 12, 50])
def test_the_interval_of_the_difference_covers_the_truth(sentences):
    """Kinds have levels of their own, and a sentence lifts or lowers all of its pairs together."""
    chance, covered = np.random.default_rng(sentences), []

    def pairs(counts, lifts):
        sentence = np.repeat(np.arange(sentences), counts)
        kind = chance.choice(3, len(sentence), p=[0.6, 0.3, 0.1])
        score = 2.0 * kind + lifts[sentence] + chance.normal(size=len(sentence))
        return pd.DataFrame({"sentence": sentence, "kind": kind, "score": score})

    for _ in range(400):
        shared, own = chance.normal(0, 0.7, (2, sentences))
        matches = pairs(1 + chance.poisson(0.5, sentences), 1 + shared + own)
        ends = difference(matches, pairs(chance.poisson(3, sentences), shared)).interval("x")
        covered.append(ends["x_low"].item() <= 1 <= ends["x_high"].item())
    assert 0.92 <= np.mean(covered) < 0.995


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_only_the_entries_needed_are_computed(kind, tiny_model, monkeypatch):
    monkeypatch.setattr("engine.tasks.find.search.CONTROLS_A_MATCH", 1)
    question = ("demo", "pattern { V -[conj|obl]-> N }", tiny_model(kind))
    few = cpmi_explorer.find(*question, limit=14)
    [result] = records(few.results)
    assert result["sampled"] and result["in_tree"] is None and 0 < result["controls"] <= few.pairs
    with pytest.raises(cpmi_explorer.CpmiError, match="No fair sample of demo is scored yet"):
        cpmi_explorer.find(*question, limit=14, whole=True, cached=True)
    with monkeypatch.context() as patch:
        patch.delattr(ModelPool, "scorer")
        assert cpmi_explorer.find(*question, limit=14, cached=True).results.equals(few.results)

    whole = cpmi_explorer.find(*question, limit=14, whole=True)
    [full] = records(whole.results)
    assert not full["sampled"] and full["in_tree"] is not None and full["controls"] > result["controls"]
    assert full["mean"] == pytest.approx(result["mean"])


def test_the_json_is_the_same_from_an_empty_cache_and_a_full_one(cpmi, tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.tasks.find.search.CONTROLS_A_MATCH", 1)
    flags = ("--model", tiny_model(), "--limit", "14", "--json")
    command = ("find", "demo", "pattern { V -[conj|obl|det]-> N }", *flags)
    first = cpmi(*command).out
    assert json.loads(first)["results"][0]["sampled"]
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "full"))
    assert cpmi("eval", "demo", *flags).code == 0
    monkeypatch.delattr(ModelPool, "scorer")
    assert same_numbers(cpmi(*command).out, first)


def test_cached_counts_a_fair_sample_and_names_it(cpmi, tiny_model):
    model = ("--model", tiny_model())
    cpmi("eval", "demo", *model, "--sample", "8")
    cpmi("eval", "demo", *model, "--max-words", "6")
    command = ("find", "demo", "pattern { V -> N }", *model, "--json")
    partial = json.loads(cpmi(*command, "--cached").out)
    assert 8 <= partial["sentences"] == partial["selection"]["sample"] < 11
    assert "scored, but outside the fair sample" in partial["left_out"]
    assert (
        json.loads(cpmi(*command, "--sample", str(partial["sentences"])).out)["results"] == partial["results"]
    )


@pytest.mark.full
def test_the_model_follows_the_language_and_words_are_respelled(cpmi, tmp_path):
    words = ["Geht’s", "gut"]
    rows = (f"{n}\t{word}\t_\tX\t_\t_\t{n - 1}\tdep\t_\t_\n" for n, word in enumerate(words, 1))
    (path := tmp_path / "de_x-ud-test.conllu").write_text("".join(rows), encoding="utf-8")
    pattern = 'pattern { A -> B; A [form="Geht’s"] }'
    assert json.loads(cpmi("find", path, pattern, "--json").out)["results"][0]["model"] == "mbert"
    assert cpmi_explorer.find(path, pattern).matches.loc[0, ["model", "low_word"]].tolist() == [
        "mbert",
        "Geht's",
    ]
    as_written = cpmi_explorer.find(path, pattern, "distilbert", normalize=False)
    assert as_written.matches["low_word"].item() == "Geht’s" and "in German" in as_written.notes[0]


def test_a_parser_is_not_scored_on_what_it_was_trained_on(monkeypatch):
    monkeypatch.setattr("engine.corpus.ledger.trained_on", lambda spec, treebank: frozenset({0, 2}))
    finding = cpmi_explorer.find(
        INPUTS / "reports" / "trees.conllu", "pattern { V -[nsubj]-> S }", "adjacent"
    )
    assert list(finding.matches["sent_id"]) == ["s2"] and "trained on them" in finding.notes[0]


def test_matches_without_controls_still_show_their_mean(cpmi):
    finding = cpmi_explorer.find("demo", "pattern { V -[nsubj]-> S }", limit=1)
    shown = cpmi("find", "demo", "pattern { V -[nsubj]-> S }", "--limit", "1").out
    assert finding.results["controls"].item() == 0 and f"{finding.matches['score'].item():.3f}" in shown


def test_nothing_found_says_why(cpmi):
    run = cpmi("find", "demo", "pattern { V -[dobj]-> O; O [Number=Plur] }", "--json")
    printed = json.loads(run.out)
    assert (printed["pairs"], printed["results"][0]["mean"], printed["results"][0]["in_tree"]) == (
        0,
        None,
        None,
    )
    assert "the label “dobj”" in run.err and "the Number “Plur”" in run.err
    assert "punctuation is not scored" in cpmi("find", "demo", "pattern { V -[punct]-> P }").err
    assert "column 13" in cpmi("find", "demo", "pattern { V > P }").refusal()


def test_command_and_function_agree(cpmi):
    flags = ["--pair", "V,P", "--model", "distilbert", "--model", "gpt2", "--seed", "3"]
    finding = cpmi_explorer.find("demo", OBLIQUE, ["distilbert", "gpt2"], pair=("V", "P"), seed=np.int64(3))
    assert json.loads(cpmi("find", "demo", OBLIQUE, *flags, "--json").out)["results"] == records(
        finding.results
    )
    assert f"{finding.results['difference'][1]:+.3f} [" in cpmi("find", "demo", OBLIQUE, *flags).out
    assert finding.matches["sentence"][0] == "The little girl [found] a shell [on] the beach."
    assert "V–P pairs" in finding._repr_html_()


@pytest.mark.parametrize(
    "wrong",
    [
        {"treebank": 3},
        {"pattern": None},
        {"models": [1]},
        {"pair": 2},
        {"limit": 0},
        {"seed": "1"},
        {"whole": "no"},
    ],
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(cpmi_explorer.CpmiError, match=f"^{next(iter(wrong))} must be"):
        cpmi_explorer.find(**{"treebank": "demo", "pattern": OBLIQUE} | wrong)


def test_out_holds_every_match_in_a_form_that_stimuli_reads(cpmi, tmp_path):
    command = ("find", "demo", "pattern { N -[amod]-> A; A [lemma=little|old] }", "--out", tmp_path / "out")
    printed = json.loads(cpmi(*command, "--json").out)
    record = json.loads((tmp_path / "out" / "record.json").read_text(encoding="utf-8"))
    assert record["results"] == printed["results"] and {"results.csv", "matches.csv"} < set(record["files"])
    rows = cpmi_explorer.stimuli(tmp_path / "out" / "matches.csv").rows
    assert len(rows) == printed["pairs"] > 1
    assert rows["cpmi"].tolist() == pytest.approx(rows["score"].tolist())
