import json

from engine.tasks.replication import tables
from engine.tasks.replication.counts import shipped_counts
from tools.shipping import load_once, shipments


def test_every_row_says_how_far_it_compares_and_has_a_figure_only_if_it_was_run():
    for table, ours in (
        (tables.english_tables(), "uuas"),
        (tables.language_table(), "uuas"),
        (tables.parser_table(), "ours"),
    ):
        assert set(table["status"]) <= set(tables.STATUSES)
        assert table["reason"].str.len().min() > 10 and table["published"].between(0, 1).all()
        assert (table[ours].isna() == (table["status"] == tables.NOT_RUN)).all()


def test_only_rows_that_agree_are_called_the_same_protocol():
    for table, ours in ((tables.language_table(), "uuas"), (tables.parser_table(), "ours")):
        same = table[table["status"] == tables.SAME]
        assert ((same[ours] - same["published"]).abs() < 0.005).all()
    assert set(tables.language_table()["sentences"].dropna()) <= {50, 1000}


def test_a_published_margin_is_over_the_baseline_of_its_own_data():
    margins = tables.english_tables().set_index(["data", "model"])["published_margin"]
    assert (margins["WSJ", "bert-base"], margins["WSJ10", "bert-base"]) == (-0.03, -0.01)


def test_the_short_sentences_of_a_sample_are_marked_as_a_sample():
    reasons = tables.english_tables().set_index(["data", "model"])["reason"]
    assert "sample" in reasons["WSJ10", "bert-base"] and "sample" not in reasons["WSJ10", "distilbert"]


def test_every_run_on_english_pud_stands_in_a_table():
    shown = {*tables.english_tables()["model"], *tables.other_models()["model"]}
    assert set(shipped_counts("scores").query("treebank == 'UD_English-PUD'")["model"]) <= shown
    assert "reference" in set(tables.other_models()["model"])


def test_the_same_protocol_gives_the_published_baseline_in_19_languages():
    table = tables.language_table().query("model == 'adjacent'").set_index("language")
    same = table[table["status"] == tables.SAME]
    assert len(same) >= 19 and (same["uuas"] - same["published"]).abs().max() < 1e-5


def test_multilingual_bert_is_within_20_edges_of_the_authors_in_every_decoding():
    table = tables.decoding_table()
    assert list(table["status"]) == [tables.SAME] * 14
    assert (table["ours"] - table["published"]).abs().max() <= 20
    assert list(table["published"] + table["difference"]) == list(table["ours"])


def test_the_packs_give_each_of_those_counts(cpmi, shared, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    run = ["eval", "UD_English-PUD", "--model", "mbert", "--context", "30", "--no-normalize", "--json"]
    for row in tables.decoding_table().itertuples():
        decoder, symmetrize, sign = row.decoding.split("/")
        options = ["--decoder", decoder, "--symmetrize", symmetrize, *["--abs"] * (sign == "abs")]
        [fresh] = json.loads(cpmi(*run, *options).out)["results"]
        assert (fresh["correct"], fresh["gold_edges"]) == (row.ours, 17725), row.decoding


def test_a_part_of_that_run_shows_no_count(monkeypatch):
    whole = tables.shipped_scores
    monkeypatch.setattr(tables, "shipped_scores", lambda *where: whole(*where).assign(sentences=900))
    table = tables.decoding_table()
    assert set(table["status"]) == {tables.SAMPLED} and table["ours"].isna().all()


def test_the_shipped_counts_are_those_of_the_shipped_packs(cpmi, shared, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    [fresh] = json.loads(cpmi("eval", "UD_English-PUD", "--no-normalize", "--json").out)["results"]
    [row] = shipped_counts("scores").query("model == 'distilbert' and subset == 'all'").to_dict("records")
    assert (row["sentences"], row["correct"]) == (fresh["sentences"], fresh["correct"])
    for name in ("by_length", "by_label"):
        assert shipped_counts(name).query("model == 'distilbert'")["correct"].sum() == fresh["correct"]


def test_each_run_is_counted_on_the_sentences_of_its_own_packs(shared, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    scores = shipped_counts("scores").query("subset == 'all' and decoding == 'eisner/sum/signed'")
    counted = scores.set_index(["treebank", "model", "context"])["sentences"].to_dict()
    for each in (each for each in shipments() if each.is_counted):
        assert counted[each.treebank, each.model, each.context] == len(each.choose(load_once(each.treebank)))
