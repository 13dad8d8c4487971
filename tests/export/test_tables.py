import numpy as np
import pandas as pd

from engine.export.tables import records, to_csv, to_html, to_latex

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
        r"=1+1 & $1{,}234$ & $+0.123$ {\scriptsize $[+0.000, +0.250]$} \\",
        r"\textless{}b\textgreater{}50\%\_\char38{} & $0$ & -- \\",
    ]


def test_html_and_json_show_no_markup_and_no_nan():
    html = to_html(TABLE)
    assert "&lt;b&gt;50%_&amp;" in html and "nan" not in html.lower()
    assert records(TABLE)[1]["margin"] is None
