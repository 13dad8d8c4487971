"""The two papers' numbers beside ours. Every row says how far the two can be compared, and why."""

from typing import Any

import pandas as pd

from engine.models.catalogue import CATALOGUE
from engine.paths import ASSETS
from engine.tasks.parser_study import paper as parser_paper
from engine.tasks.parser_study.shipped import shipped_studies
from engine.tasks.replication import languages
from engine.tasks.replication.counts import ALL, SHORT, shipped_scores
from engine.tasks.replication.languages import ENGLISH_PUD, PUBLISHED_CONTEXT
from engine.trees.decoding import DEFAULT_DECODING

SAME, SAME_DATA, DIFFERENT = "same protocol", "same data", "different data"
SAMPLED, NOT_RUN = "fair sample", "not run"
STATUSES = {
    SAME: "The same data and method, so the numbers should agree.",
    SAMPLED: "The same method on a sample of the same data, so the interval should hold the published one.",
    SAME_DATA: "The same corpus, but our own parser and settings, so the scores can be ten points apart.",
    DIFFERENT: "The same method on other data, so only the pattern should agree, not the scores.",
    NOT_RUN: "We have no figure.",
}
PUD_SENTENCES = 1000
PUD_COMMAND = f"cpmi eval {ENGLISH_PUD} --model mbert --context {PUBLISHED_CONTEXT} --no-normalize"
PENN_COMMAND = "cpmi eval wsj-22.conll --model distilbert --model bert-base --no-normalize"
Row = dict[str, Any]

_OUR_FIGURES = ("sentences", "uuas", "uuas_low", "uuas_high", "margin", "margin_low", "margin_high")
_SEPARATION = ("separation", "separation_low", "separation_high")
_TRAINED_BY_US = ("word2vec", "lstm", "onlstm", "onlstm-syd")


def english_tables() -> pd.DataFrame:
    """Tables 1, 3, 4 and 8 of Hoover et al. The Penn Treebank is licensed, so ours are on English PUD."""
    rows, published = [], _hoover_tables()
    adjacent = published[published["model"] == "adjacent"].set_index("data")["uuas"]
    for paper in published.to_dict("records"):
        model, data = paper["model"], paper["data"]
        ours = _ours(ENGLISH_PUD, model, 0, SHORT if data == "WSJ10" else ALL)
        row = {"table": paper["table"], "data": data, "model": model, "published": paper["uuas"]}
        row["published_margin"] = round(paper["uuas"] - adjacent.get(data, float("nan")), 3)
        status = (DIFFERENT, _difference(model, data)) if ours else (NOT_RUN, _why_not(model))
        rows.append(row | _figures(ours) | dict(zip(("status", "reason"), status, strict=True)))
    return _frame(rows)


def other_models() -> pd.DataFrame:
    """Our runs on English PUD that have no row in those tables."""
    scores = shipped_scores(ENGLISH_PUD)
    in_paper = _hoover_tables().query("data != 'WSJ10'")["model"]
    return scores.loc[~scores["model"].isin(in_paper), ["model", "context", *_OUR_FIGURES, *_SEPARATION]]


def language_table() -> pd.DataFrame:
    """The paper's PUD results: the adjacent baseline and multilingual BERT in each language."""
    rows = []
    for paper in languages.published(DEFAULT_DECODING).to_dict("records"):
        for model, context, figure in (("adjacent", 0, "adjacent"), ("mbert", PUBLISHED_CONTEXT, "uuas")):
            ours = _ours(languages.treebank_name(paper["language"]), model, context)
            row = {"language": paper["language"], "model": model, "published": paper[f"published_{figure}"]}
            status = _pud_status(ours, paper["language"], paper["published_gold_edges"])
            rows.append(row | _figures(ours) | status)
    return _frame(rows)


def decoding_table() -> pd.DataFrame:
    """Multilingual BERT's correct edges on English PUD, in each decoding that the authors published."""
    paper = pd.read_csv(languages.PUBLISHED_FILE, comment="#", index_col="language").to_dict("index")[
        "English"
    ]
    rows = []
    for decoding in (column for column in map(str, paper) if "/" in column):
        ours = _ours(ENGLISH_PUD, "mbert", PUBLISHED_CONTEXT, decoding=decoding)
        status = _pud_status(ours, "English", paper["gold_edges"])
        correct = ours["correct"] if status["status"] == SAME else None  # a sample's count would mislead
        rows.append({"decoding": decoding, "published": paper[decoding], "ours": correct} | status)
    table = pd.DataFrame(rows).astype({"ours": "Int64"})
    table.insert(3, "difference", table["ours"] - table["published"])
    return table


def parser_table() -> pd.DataFrame:
    """Wisniewski and Lacroix's headline figures."""
    studies = shipped_studies()
    ours, theirs = parser_paper.summary(studies).to_dict("records")
    fewer = f"{ours['languages']} treebanks of UD 1.3 against their {theirs['languages']} languages"
    rows = [("UD wins, all rules", theirs["ud_win_rate"], ours["ud_win_rate"], DIFFERENT, fewer)]
    wins, picks = parser_paper.win_rates(studies).dropna(), parser_paper.coherence(studies).dropna()
    rows += [(f"UD wins, {r.rule}", r.published, r.ud_win_rate, DIFFERENT, fewer) for r in wins.itertuples()]
    rows += [(f"Coherence, {r.measure}", r.published, r.rate, DIFFERENT, fewer) for r in picks.itertuples()]
    unknown = "the paper does not give its epochs, or say whether tags were gold"
    scores = parser_paper.ud_scores(studies)
    for r, is_repeated in zip(scores.itertuples(), scores.duplicated("language"), strict=True):
        reason = "the paper prints two scores for this corpus" if is_repeated else unknown
        rows.append((f"UAS on UD, {r.language}", r.published, r.uas, SAME_DATA, reason))
    return pd.DataFrame(rows, columns=["figure", "published", "ours", "status", "reason"])


def _hoover_tables() -> pd.DataFrame:
    return pd.read_csv(ASSETS / "published" / "hoover-tables.csv", comment="#")


def _ours(
    treebank: str, model: str, context: int, subset: str = ALL, decoding: str = str(DEFAULT_DECODING)
) -> Row:
    scores = shipped_scores(treebank, subset, decoding)
    found = scores[(scores["model"] == model) & (scores["context"] == context)].to_dict("records")
    return dict(found[0]) if found else {}  # type: ignore[arg-type]


def _figures(ours: Row) -> Row:
    return {figure: ours.get(figure, float("nan")) for figure in _OUR_FIGURES}


def _frame(rows: list[Row]) -> pd.DataFrame:
    return pd.DataFrame(rows).astype({"sentences": "Int64"})


def _difference(model: str, data: str) -> str:
    if data == "English PUD":
        return "a sample; the quoted program starts from the gold root and scores punctuation"
    is_sample = _ours(ENGLISH_PUD, model, 0)["sentences"] < PUD_SENTENCES
    sentences = "a sample of English PUD" if is_sample else "English PUD"
    notes = [f"{sentences}, up to 10 words" if data == "WSJ10" else sentences]
    if model in _TRAINED_BY_US:
        notes.append("ours is trained on a few million words")
    return "; ".join(notes)


def _why_not(model: str) -> str:
    base, _, score = model.partition(":")
    if base not in CATALOGUE:
        return "quoted by the paper for reference; it uses gold tags"
    if not CATALOGUE[base].revision:
        return "its published weights have not been run with this program"
    return "no probe ships for this encoder" if base == "bert-large" and score else "no scores ship for it"


def _pud_status(ours: Row, language: str, published_edges: int) -> dict[str, str]:
    if release := languages.other_release(language):
        return {"status": DIFFERENT, "reason": f"PUD {release}, whose words differ from r2.7's"}
    if ours["sentences"] < PUD_SENTENCES:
        return {"status": SAMPLED, "reason": f"{ours['sentences']} sentences, taken at even steps"}
    if ours["gold_edges"] != published_edges:
        return {"status": DIFFERENT, "reason": f"{ours['treebank']}, whose words differ from r2.7's"}
    return {"status": SAME, "reason": "all 1,000 sentences of PUD r2.7"}
