"""The cells run in this process, as a kernel would run them, and no model may be loaded."""

import ast

import nbformat
import pytest

from engine.models.pool import ModelPool
from tests.report.printed import COLUMN, Printed
from tests.support import REPOSITORY

WRITES = {
    "1-first-look": {"first-look.html"},
    "2-your-own-score": set(),
    "3-construction-study": {"prepositions.pdf", "prepositions.tex"},
}


@pytest.mark.parametrize("path", sorted((REPOSITORY / "examples").glob("*.ipynb")), ids=lambda p: p.stem)
def test_a_notebook_runs_offline_and_stores_no_outputs(path, tmp_path, monkeypatch):
    monkeypatch.delattr(ModelPool, "scorer")
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    notebook, names = nbformat.read(path, 4), {}
    nbformat.validate(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        assert not cell.outputs and cell.execution_count is None
        *first, last = ast.parse(cell.source).body
        exec(compile(ast.Module(first, []), path.name, "exec"), names)
        shown = eval(compile(ast.Expression(last.value), path.name, "eval"), names)
        assert not hasattr(shown, "_repr_html_") or "<" in shown._repr_html_()
    assert {file.name for file in folder.iterdir()} == WRITES[path.stem]
    for file in folder.glob("*.pdf"):
        figure = Printed(file.read_bytes())
        assert figure.width <= COLUMN and "Controls" in figure.text
        assert "BERT base" in file.with_suffix(".tex").read_text(encoding="utf-8")
