import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from plotly.subplots import make_subplots

import cpmi_explorer as cpmi
from engine.corpus.selection import Selection
from engine.report.fonts import as_pdf
from engine.report.html_page import to_report
from engine.report.part import Part
from engine.report.printing.chart import printed_chart
from engine.report.svg import printed_diagrams
from engine.report.tables import Source
from engine.scoring.request import Settings
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named
from engine.tasks.lesson.worked import demo_scores
from engine.tasks.parser_study import charts as scheme_charts
from engine.tasks.parser_study.shipped import shipped_studies
from engine.tasks.replication.language_chart import Setting, language_part
from engine.tasks.replication.training_curve import training_curve
from engine.tasks.sentence.files import FORMATS, Export
from engine.tasks.sentence.trees import diagram_of
from engine.trees.decoding import Decoding
from tests.report.printed import COLUMN, Printed, compiled
from tests.support import INPUTS

TEXT = "The little girl found a shell on the beach."


@pytest.fixture(scope="module")
def evaluation():
    return cpmi.evaluate("demo", ["distilbert", "distilgpt2"], limit=12, versus="case")


def saved(thing, path, *more, **options):
    thing.save(path, *more, **options)
    return path.read_bytes()


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_has_a_figure_that_fits_a_column(name, evaluation, tmp_path):
    assert Printed(saved(evaluation.figure(name), tmp_path / "x.pdf")).fits_a_column()


def test_the_other_pages_charts_fit_too_and_their_tables_say_what_was_counted(evaluation):
    comparison, studies = evaluation._report.basis.comparison, shipped_studies()
    for part, counted in (
        (
            language_part(
                {}, Setting(comparison.spec("distilbert"), Decoding("prim"), Settings(), Selection())
            ),
            "PUD, split test, decoding prim",
        ),
        (training_curve(), "UD_English-PUD, split test, spelling as written"),
        (scheme_charts.difference_part(studies), "UD 1.3 (15 treebanks), split test"),
        (scheme_charts.win_rate_part(studies), "UD 1.3 (15 treebanks), split test"),
    ):
        assert Printed(as_pdf(printed_chart(part.figure()))).fits_a_column()
        assert counted in part.latex().splitlines()[1]
        header = part.csv().splitlines()[0].split(",")
        assert {"treebank", "split"} <= set(header) and "run_treebank" not in header


def test_the_html_report_has_a_table_that_has_no_figure():
    part = Part.of(
        "x", "Contrasts", pd.DataFrame({"model": ["m"], "items": [12]}), Source(), titles={"m": "Mine"}
    )
    assert '<td class="words">Mine</td>' in to_report([], "", [part])


def test_panels_that_share_an_axis_name_it_once():
    assert texts(printed_chart(training_curve().figure())).count("Passes over the training text") == 1


def test_bars_differ_by_more_than_colour(evaluation):
    svg = printed_chart(evaluation.figure("length_histogram"))
    assert len(re.findall("<pattern ", svg)) == 2  # the third is plain


def test_a_users_changes_to_a_figure_are_printed(evaluation, tmp_path):
    figure = evaluation.figure().update_layout(title="My title", xaxis_title="Mine", xaxis_range=[0, 1])
    assert {"My title", "Mine", "1.00"} <= set(texts(saved(figure, tmp_path / "x.svg")))
    with pytest.raises(cpmi.CpmiError, match="not pie"):
        figure.add_pie(values=[1, 2]).save(tmp_path / "x.svg")


def test_a_diagram_and_its_heatmap_in_each_format(tmp_path):
    result = cpmi.score(TEXT)
    for thing in (result, result.heatmap()):
        figure = Printed(saved(thing, tmp_path / "x.PDF"))
        assert figure.fits_a_column() and "beach" in figure.text
        assert set(result.words[:-1]) <= set(texts(saved(thing, tmp_path / "x.svg")))
    assert Image.open(io.BytesIO(saved(result, tmp_path / "x.png"))).width == pytest.approx(
        600 * 7.7 / 2.54, 0.01
    )


def test_a_long_sentence_breaks_into_lines_and_loses_nothing(tmp_path, caplog):
    words, gaps = [f"word{place}" for place in range(30)], np.abs(np.arange(30) - np.arange(30)[:, None])
    result = cpmi.score(words, lambda words: 40 + np.random.default_rng(0).random((30, 30)) * 3 - gaps)
    narrow, wide = (Printed(saved(result, tmp_path / "x.pdf", width=width)) for width in (7.7, 16))
    assert narrow.fits_a_column() and wide.width > 2 * narrow.width and wide.height < narrow.height
    shown = texts(saved(result, tmp_path / "x.svg"))
    assert [text for text in shown if text.startswith("word")] == words
    assert sum(text[0].isdigit() for text in shown) == len(result.edges)
    heatmap = Printed(saved(result.heatmap(), tmp_path / "x.pdf"))
    assert heatmap.width > COLUMN and min(heatmap.sizes) >= 8 and "30 words is" in caplog.text


def test_a_short_sentence_keeps_to_one_line_and_a_broken_arc_has_a_letter_at_both_ends():
    def letters(name, width_cm=7.7):
        scores = demo_scores()[name]
        svg = printed_diagrams(diagram_of(scores.sentence, [scores]), width_cm=width_cm)
        assert Printed(as_pdf(svg)).fits_a_column()
        return re.findall(r"<circle [^>]*><text [^>]*>(\w)", svg)

    assert letters("demo-004") == letters("demo-085") == []
    assert sorted(letters("demo-085", 6.5)) == ["a", "a", "b", "b"]


def test_panels_that_match_on_the_screen_have_one_scale():
    figure = make_subplots(1, 2, shared_yaxes=True)
    figure.add_scatter(x=[0, 1], y=[10, 20], row=1, col=1).add_scatter(x=[0, 1], y=[10, 400], row=1, col=2)
    assert texts(printed_chart(figure)).count("400") == 2


def test_words_are_letters_or_are_refused(tmp_path):
    assert "Привет" in Printed(saved(cpmi.score(["Привет", "κόσμε"], "adjacent"), tmp_path / "x.pdf")).text
    unassigned = cpmi.score(["Привет", "a\U000e0fffb\u0378"], "adjacent")
    export = Export(unassigned._sentence, [unassigned._scores])
    for write in (FORMATS["pdf"].of, FORMATS["png"].of, FORMATS["heatmap-png"].of):
        with pytest.raises(cpmi.CpmiError, match=r"No font .*U\+0378"):
            write(export)


def test_markup_stays_text(tmp_path):
    evaluation = cpmi.evaluate(INPUTS / "markup_words.conllu", {"$x$ <b>&amp;": "random"})
    for sent_id in evaluation.table("sentences")["sent_id"]:
        result = evaluation.sentence(sent_id)
        assert set(result.words) <= set(texts(saved(result, tmp_path / "x.svg")))
    assert "$x$ <b>&amp;" in texts(saved(evaluation, tmp_path / "x.svg"))


def test_the_compact_table_has_readable_names_and_the_numbers(evaluation, tmp_path):
    table, row = saved(evaluation, tmp_path / "x.tex").decode(), evaluation.table().iloc[0]
    assert "DistilGPT-2" in table and "distilgpt2" not in table.partition(r"\toprule")[2]
    assert f"${row.uuas:.3f}$" in table and f"[{row.uuas_low:.3f}, {row.uuas_high:.3f}]" in table


def test_the_compact_table_has_every_row(evaluation, tmp_path):
    labels = set(evaluation.table("recall_by_label")["label"])
    table = saved(evaluation, tmp_path / "x.tex", "recall_by_label").decode()
    assert "DistilGPT-2" in table.partition(r"\toprule")[2]  # a heading is not cut before its digit
    assert len(labels) > 16 and all(f"\n{label} & " in table for label in labels)


def test_every_compact_table_fits_a_column_of_a_two_column_paper(evaluation, tmp_path):
    names = [name for name in ANALYSES if analysis_named(name).has_latex]
    odd = cpmi.evaluate("demo", {"my_very_long_&_odd_%_name_for_a_model [1]": "distilbert"}, limit=3)
    tables = [saved(evaluation, tmp_path / "x.tex", name).decode() for name in names]
    tables += [saved(odd, tmp_path / "x.tex", name).decode() for name in ("accuracy", "recall_by_label")]
    body = "".join(rf"\noindent{table}\newpage" for table in tables)
    opening = r"\documentclass[11pt,twocolumn]{article}\usepackage{booktabs}\textwidth16cm\columnsep.6cm"
    compiled(f"% !TeX program = pdflatex\n{opening}\\begin{{document}}{body}\\end{{document}}", tmp_path)
    assert re.findall(b"Overfull.*", (tmp_path / "paper.log").read_bytes()) == []
