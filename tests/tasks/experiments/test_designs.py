"""Word surprisal, regions, factors and suites."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

import cpmi_explorer
from engine.errors import CpmiError
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.stats.factorial import factorial_effects
from engine.tasks.stimuli.design import FACTORIAL_EXAMPLE, Form, load_stimuli, read_stimuli
from engine.tasks.stimuli.predictions import parse_prediction
from engine.treebank.load import load_treebank
from engine.treebank.typed import from_text
from tests.tasks.experiments.support import suite


def anova(table, value, factors):
    from statsmodels.stats.anova import AnovaRM

    return AnovaRM(table, value, "item", factors).fit().anova_table


@pytest.mark.parametrize("score", ["", ":delete", ":marginal"])
def test_a_words_surprisal_is_the_direct_one_also_from_a_table_stored_without_it(tiny_model, score):
    import transformers as hf

    folder, text = tiny_model("gpt2"), "the cat, sat"
    tokenizer, model = (
        hf.AutoTokenizer.from_pretrained(folder),
        hf.AutoModelForCausalLM.from_pretrained(folder),
    )
    ids = [tokenizer.bos_token_id, *tokenizer(text)["input_ids"]]  # t h e Ġcat , Ġsat
    chances = model(model.dummy_inputs["input_ids"].new_tensor([ids])).logits[0].softmax(-1).detach().numpy()
    spaced = [at for piece, at in tokenizer.get_vocab().items() if piece.startswith("Ġ")]
    ends = np.log(chances[:, [*spaced, tokenizer.eos_token_id]].sum(1))
    plain = -np.add.reduceat(np.log(chances[range(6), ids[1:]]), [0, 3, 4, 5])
    factors = [np.log(1 - chances[0, spaced].sum()), ends[3], 0, ends[5], ends[6]]
    stored = ScoreService().score(Request(resolve_model(folder + score), from_text(text)))
    assert stored.table.boundaries is None and np.isnan(stored.surprisal).all()
    result = cpmi_explorer.score(text, folder + score)
    assert result.surprisal == pytest.approx(plain - np.diff(factors), abs=1e-4)
    assert result.pseudo_log_likelihood == stored.pseudo_log_likelihood
    assert cpmi_explorer.score(text, folder + score, pieces=True).surprisal == pytest.approx(plain, abs=1e-4)


def test_natural_stories_has_the_published_surprisals(shared):
    published = pd.read_csv(shared / "psycholinguistics" / "natural-stories-gpt2.tsv", sep="\t").head(150)
    owner = np.repeat(range(150), published["word"].str.len())
    for kind, column in (("words", "surprisal"), ("pieces", "surprisal_pieces")):
        words = cpmi_explorer.stimuli([" ".join(published["word"])], "gpt2", surprisal=kind).words
        ours = words["surprisal"].groupby(owner[words["word"].str.len().cumsum() - 1]).sum()
        assert ours.to_numpy() == pytest.approx(published[column].to_numpy(), abs=0.01)


def test_read_as_published_a_suite_gets_the_published_verdicts(shared):
    folder = shared / "psycholinguistics"
    published = pd.read_csv(folder / "syntaxgym-gpt2.csv").query("suite == 'subordination'")
    result = cpmi_explorer.stimuli(folder / "syntaxgym" / "subordination.json", "gpt2", as_published=True)
    assert list(result.verdicts["correct"]) == list(published.sort_values("item")["correct"])


def test_the_examples_need_no_model_and_their_effects_are_statsmodels(monkeypatch):
    monkeypatch.delattr(ModelPool, "scorer")
    assert np.isfinite(cpmi_explorer.score(load_treebank("demo").sentences[0].text, "gpt2").surprisal).all()
    result = cpmi_explorer.stimuli(FACTORIAL_EXAMPLE, ["gpt2", "distilbert"], factors="filler,gap")
    assert "surprisal_object" not in set(result.effects["measure"])  # it is empty where there is a gap
    words = result.words.query("model == 'gpt2' and region == 'after'")
    sums = words.groupby(["item", "filler", "gap"], as_index=False)["surprisal"].sum()
    ours = result.effects.query("model == 'gpt2' and measure == 'surprisal_after'").set_index("term")
    theirs = anova(sums, "surprisal", ["filler", "gap"])
    assert list(ours.index) == list(theirs.index) == ["filler", "gap", "filler:gap"]
    np.testing.assert_allclose(ours[["f", "df", "df_error", "p_value"]], theirs, rtol=1e-6)
    means = sums.groupby(["filler", "gap"])["surprisal"].mean()
    assert ours["estimate"]["filler:gap"] == pytest.approx(np.subtract(*(means["what"] - means["that"])))
    assert len(result.figure("regions").data) == 8


def test_effects_of_three_factors_with_more_levels_are_statsmodels():
    cells = np.random.default_rng(0).normal(size=(7, 2, 3, 4))
    table = pd.DataFrame(product(*map(range, cells.shape)), columns=["item", *"abc"]).assign(y=cells.ravel())
    theirs = anova(table, "y", list("abc"))
    ours = {":".join("abc"[at] for at in term): row for term, row in factorial_effects(cells)}
    ours = pd.DataFrame(ours).T.loc[theirs.index]
    np.testing.assert_allclose(ours[["f", "df", "df_error", "p_value"]], theirs, rtol=1e-6)
    assert list(ours.index[ours["estimate"].notna()]) == ["a"]


def test_marks_a_separator_and_columns_give_the_same_regions():
    [marks], [sign], [columns] = (
        read_stimuli(text.encode(), "s.tsv", form).marked
        for text, form in (
            ("sentence\n[a=When x=5] [b=][c=,] [d=it rains.]", Form()),
            ("sentence\nWhen x=5 || , |it rains.", Form(separator="|", region_names=tuple("abcd"))),
            ("A\tb\tc\td\nWhen x=5\t\t,\tit rains.", Form(regions=tuple("abcd"))),
        )
    )
    for each in (sign, columns):
        assert (each.text, each.marks, each.names) == ("When x=5, it rains.", marks.marks, tuple("abcd"))


def test_multiblimps_brackets_are_text():
    stimuli = read_stimuli(b"sen\tverb\twrong_sen\nHe [sic] runs*.\truns\tHe [sic] run*.", "data.tsv")
    assert list(stimuli.table["condition"]) == ["good", "bad"] and not stimuli.fault
    assert (stimuli.marked[1].text, stimuli.marked[1].marks) == ("He [sic] run*.", ())


def test_a_folder_of_suites_is_judged_in_the_files_order(cpmi, tiny_model, tmp_path):
    (folder := tmp_path / "suites").mkdir()
    for name, formula in (("b", "(comma;%odd%) = 0 & (1;%odd%) > 0"), ("a", "(*;%odd%) < (*;%plain%)")):
        (folder / f"{name}.json").write_text(json.dumps(suite(name, formula)))
    for flags, text in (((), "The dog sat, we ran."), (("--as-published",), "The dog sat , we ran .")):
        command = ("stimuli", folder, "--model", tiny_model("gpt2"), "--language", "en", *flags)
        printed = json.loads(cpmi(*command, "--json", "--out", tmp_path / "out").out)
        found = [(row["suite"], row["item"], row["correct"]) for row in printed["verdicts"]]
        assert found == [("a", 2, False), ("a", 1, False), ("b", 2, True), ("b", 1, True)]
        assert [row["accuracy"] for row in printed["accuracy"]] == [0, 1]
        assert (printed["rows"][0]["sentence"], printed["words"][3]["region"]) == (text, "comma")
    assert "Mean over the suites" in cpmi(*command).out
    assert "left-to-right" in cpmi("stimuli", folder, "--as-published", "--model", tiny_model()).refusal()


def test_as_published_only_a_suites_first_prediction_counts():
    twice = suite("a") | {"predictions": ["(1;%odd%) > 0", "(1;%odd%) < 0"]}
    for as_published, count in ((False, 2), (True, 1)):
        stimuli = read_stimuli(json.dumps(twice).encode(), "a.json", Form("en", as_published=as_published))
        assert len(stimuli.suites[0].predictions) == count


def test_a_user_predicts_for_their_own_table_and_chooses_two_regions(tiny_model):
    table = pd.read_csv(FACTORIAL_EXAMPLE).iloc[:11]
    formula = "(object;%what_gap%) < (4;%that_nogap%)"
    result = cpmi_explorer.stimuli(
        table, tiny_model(), factors="filler,gap", between="comp,3", prediction=formula
    )
    assert list(result.verdicts["correct"]) == [True, True] and len(result.notes) == 2
    assert list(result.effects.query("measure == 'cpmi'")["items"]) == [2, 2, 2]


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        ("(1;%a%) - 1 - 1 > .5", True),
        ("(1;%a%) - [1 - 1] = 3.0009 & -1 < 0", True),
        ("((1;%a%) = 3.002) | 2 < 1", False),
        ("(1;%a%) > 3", False),
    ],
)
def test_a_formula_is_computed(formula, holds):
    assert parse_prediction(formula, ["x"], ["a"]).holds(lambda _: np.array([3.0])).item() == holds


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"prediction": "print(1) > 0"}, "needs a number or a region.* at character 1"),
        ({"prediction": "(9;%what_gap%) > 0"}, "no region '9'"),
        ({"prediction": "(1;%other%) > 0"}, "condition 'other'"),
        ({"prediction": "(1;%what_gap%) + 1"}, "must compare"),
        ({"prediction": "1 < (1;%what_gap%) < 2"}, "a number on each side of the <"),
        ({"prediction": "[" * 900}, "fewer brackets"),
        ({"factors": ("gaps",)}, "could be factors: filler, gap"),
        ({"between": ("verb",)}, "Name two"),
        ({"regions": ("x",)}, "no column for each of the regions x"),
    ],
)
def test_a_faulty_design_gets_its_cause(form, cause):
    with pytest.raises(CpmiError, match=cause):
        load_stimuli(FACTORIAL_EXAMPLE, Form("en", **{"factors": ("filler", "gap")} | form))
