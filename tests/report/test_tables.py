import numpy as np
import pandas as pd
import pytest

from engine.report.latex import to_latex
from engine.report.tables import Source, cell, records, to_csv, to_html

TABLE = pd.DataFrame(
    {
        "label": ["=1+1", "<b>50%_&"],
        "gold_edges": [1234, 0],
        "margin": [0.12345, np.nan],
        "margin_low": [-0.0001, np.nan],
        "margin_high": [0.25, np.nan],
    }
)


def test_csv_keeps_numbers_whole_and_words_text():
    assert to_csv(TABLE).splitlines() == [
        "label,gold_edges,margin,margin_low,margin_high",
        "'=1+1,1234,0.12345,-0.0001,0.25",
        "<b>50%_&,0,,,",
    ]


def test_latex_folds_intervals_and_escapes_words():
    assert to_latex(TABLE, "reference").splitlines()[3:7] == [
        r"Label & Reference arcs & Margin over adjacent \\",
        r"\midrule",
        r"=1+1 & $1{,}234$ & $+0.1235$ {\scriptsize $[-0.0001, +0.2500]$} \\",
        r"\textless{}b\textgreater{}50\%\_\char38{} & $0$ & -- \\",
    ]


def test_html_and_json_show_no_markup_and_no_nan():
    html = to_html(TABLE)
    assert "&lt;b&gt;50%_&amp;" in html and "nan" not in html.lower()
    assert records(TABLE)[1]["margin"] is None


@pytest.mark.parametrize(
    ("numbers", "shown"),
    [
        ((-0.00045, -0.00085, -0.00011), "-0.00045 [-0.00085, -0.00011]"),
        ((0.0312, 0.0104, 0.052), "+0.031 [+0.010, +0.052]"),
        ((0.5, 0.4999, 0.5001), "+0.5000 [+0.4999, +0.5001]"),
        ((-1e-17, -1e-17, 0.0), "0.000"),
        ((0.0002, np.nan, np.nan), "+0.00020"),
    ],
)
def test_rounding_keeps_every_sign_and_both_ends(numbers, shown):
    record = dict(zip(("change", "change_low", "change_high"), numbers, strict=True))
    assert str(cell(record, "change")) == shown


def test_a_p_value_is_not_rounded_up_to_the_level():
    shown = [cell({"p_holm": p}, "p_holm").value for p in (0.0004, 0.04996, 0.05, np.nan)]
    assert shown == ["<0.001", "0.049", "0.050", "–"]


def test_latex_says_what_its_intervals_rest_on():
    assert "over sentences, by the jackknife" in to_latex(TABLE)
    assert "over items" in to_latex(TABLE.assign(items=12))
    assert "brackets" not in to_latex(TABLE[["label", "margin"]])


def test_a_long_table_is_written_in_blocks_with_its_signature_once(monkeypatch):
    table = pd.DataFrame({"word": ["=a", "b"] * 600, "score": range(1200)}, index=range(1200, 0, -1))
    whole = to_csv(table, source := Source("demo", signature="seed:0"))
    monkeypatch.setattr("engine.report.tables.ROWS_A_BLOCK", 500)
    assert to_csv(table, source) == whole
    assert whole.splitlines()[:3] == ["word,score,treebank,signature", "'=a,0,demo,seed:0", "b,1,demo,"]
