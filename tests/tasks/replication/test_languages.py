import pandas as pd
import pytest

import cpmi_explorer
from engine.tasks.replication import tables
from engine.tasks.replication.gains import language_gains
from engine.tasks.replication.languages import agreement, by_language
from engine.trees.decoding import DEFAULT_DECODING

SHIPPED = by_language({}, DEFAULT_DECODING, with_shipped=True).set_index("language")


def test_every_language_has_the_models_figures_and_its_baselines():
    assert list(SHIPPED["sentences"]) == [50] * 20
    assert SHIPPED[["uuas", "separation", "frequency"]].notna().all(axis=None)
    assert set(language_gains().table["language"]) == set(SHIPPED.index)


def test_japanese_is_of_other_data_and_the_sampled_languages_say_that_they_are():
    statuses = tables.language_table().set_index(["model", "language"])["status"]
    assert (statuses["adjacent", "Japanese"], statuses["mbert", "English"]) == (tables.DIFFERENT, tables.SAME)
    assert set(statuses["mbert"].drop(["English", "Japanese"])) == {tables.SAMPLED}
    assert "Japanese (ours: r2.5)" in language_gains().figure().layout.yaxis.ticktext


def test_the_shipped_figures_are_those_of_the_command(shared, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    evaluation = cpmi_explorer.evaluate("UD_German-PUD", every=20, context=30, normalize=False, cached=True)
    table, columns = evaluation.table().set_index("model"), ["uuas", "uuas_low", "margin", "separation"]
    assert list(SHIPPED.loc["German", columns]) == pytest.approx(list(table.loc["mbert", columns]))
    assert SHIPPED["frequency"]["German"] == pytest.approx(table["uuas"]["frequency"])


def test_agreement_counts_intervals_and_correlates_without_japanese():
    ours = pd.Series([0.3, 0.4, 0.5, 0.6, 0.9])
    theirs = pd.Series([0.3, 0.4, 0.5, 0.7, 0.1])
    table = pd.DataFrame({"language": ["Czech", "Thai", "Hindi", "Polish", "Japanese"], "uuas": ours})
    table = table.assign(uuas_low=ours - 0.05, uuas_high=ours + 0.05, published_uuas=theirs)
    said = agreement(table.assign(margin=-ours, published_margin=theirs))
    assert "in 3 of 4 languages, leaving out Japanese." in said
    assert "at 0.98 [" in said and "and -0.98 [" in said
    assert agreement(table[:3]).endswith("in 3 of 3 languages.")
