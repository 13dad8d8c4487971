"""What holds for every analysis. A new line in the table joins these tests by itself."""

import subprocess
import sys
from html import escape

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from engine.corpus.study import Analyst
from engine.errors import CpmiError
from engine.files.run_folder import RunFolder
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named
from engine.tasks.evaluate.options import Options
from engine.tasks.evaluate.task import run
from tests.tasks.evaluate.worked import compare, write_models

CHARTED = [name for name in ANALYSES if analysis_named(name).chart]
LINK_PARAMETERS = {"corpus": "analysis", "models": "comparison"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Two models on a few sentences, and the folder that `--out` fills for them."""
    options = Options(treebank="demo", models=["distilbert", "distilgpt2"], limit=6, versus="case")
    report, out = run(options, Analyst()), tmp_path_factory.mktemp("out")
    report.save(RunFolder(out, ()))
    return report.basis.comparison, out


def tabs_alone(page, key, comparison):
    from ui.corpus.tabs import show_analyses
    from ui.state import begin_page

    begin_page(page)
    show_analyses(page, key, comparison, "models")


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_reaches_its_tab_its_files_and_the_report(name, demo, monkeypatch):
    analysis, (comparison, out) = analysis_named(name), demo
    assert analysis.pages or analysis.needs_versus
    assert len(pd.read_csv(out / f"{name}.csv")) == len(analysis.table(comparison)) > 0
    assert (out / f"{name}.tex").exists() == analysis.has_latex
    report = (out / "report.html").read_text(encoding="utf-8")
    assert f"<h2>{escape(analysis.title)}</h2>" in report
    assert (f'id="{name}"' if analysis.chart else f"{name}.csv") in report
    monkeypatch.setattr("ui.corpus.sentences.show_diagram", lambda *_, **__: None)  # it needs a browser
    monkeypatch.setattr("ui.corpus.sentences.sentence_link", lambda *_, **__: None)  # it needs the app
    # AppTest leaves its script as `__main__`, which every process spawned later would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    for page in analysis.pages:
        app = AppTest.from_function(tabs_alone, args=(page, LINK_PARAMETERS[page], comparison))
        app.query_params[LINK_PARAMETERS[page]] = analysis.tab.split()[0].lower()
        if analysis.toggle:
            app.query_params[analysis.name] = "1"
        app.run(timeout=60)
        assert not app.exception
        [tab] = (tab for tab in app.tabs if tab.label == analysis.tab)
        assert any(button.proto.id.endswith(f" {name}.csv") for button in tab.get("download_button"))
        assert len(tab.get("plotly_chart")) == bool(analysis.chart)


@pytest.mark.parametrize("name", [name for name in CHARTED if analysis_named(name).pages])
def test_every_mark_of_every_chart_leads_to_its_sentences(name, demo, tmp_path):
    """In the worked case, some counts are 0 and some trees are the same."""
    for comparison in (demo[0], compare([*write_models(tmp_path), "adjacent"])):
        part = analysis_named(name).part(comparison)
        marks = {row for trace in part.figure().data for row in trace.customdata or ()} if part.chart else ()
        assert marks or comparison is not demo[0]
        for row in marks:
            focus = part.focus(*part.chart.points.loc[[row]].to_numpy(object)[0])
            rows = focus.sentences().index
            assert len(rows) and focus.diagram(rows[0]).below, focus.title


@pytest.mark.parametrize("name", CHARTED)
def test_reference_trees_are_never_called_gold(name, demo):
    part = analysis_named(name).part(demo[0])
    assert "gold" not in part.explanation + part.figure().to_json().replace("gold_", "").lower()


def test_an_unknown_analysis_is_an_error():
    with pytest.raises(CpmiError, match="The analyses are: accuracy, "):
        analysis_named("summary")


def test_the_table_imports_nothing_heavy():
    code = "import sys, engine.tasks.evaluate.analyses.registry; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
