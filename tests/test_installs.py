"""Installs unlike ours: read-only, or under a Python for which gensim has no wheel."""

import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from engine.report.report import versions
from tests.support import REPOSITORY

READ_ONLY = """
import numpy as np
from numba import njit
from numba.core import caching

def refuse(locator):
    raise PermissionError

caching._CacheLocator.ensure_cache_path = refuse
import engine.tasks.parser_study.parser.compiled, engine.trees.eisner
import engine.trees.length_matched
from engine.trees.decoding import Decoding, decode
print(sorted(decode(np.array([[0, 1, 5], [1, 0, 4], [5, 4, 0.0]]), (0, 1, 2), Decoding("prim"))))
njit(cache=True)(decode)
"""


def test_the_decoders_work_where_no_folder_can_be_written():
    run = subprocess.run([sys.executable, "-c", READ_ONLY], cwd=REPOSITORY, capture_output=True, text=True)
    assert run.stdout == "[(0, 2), (1, 2)]\n", run.stderr
    assert "no locator available" in run.stderr, "numba by itself must fail here"


def test_all_compiled_code_goes_through_the_one_decorator():
    sources = (REPOSITORY / "engine").rglob("*.py")
    assert [path.name for path in sources if "njit" in path.read_text("utf-8")] == ["compiled.py"]


@pytest.mark.parametrize(("python", "has_gensim"), [("3.13", True), ("3.14", False)])
def test_gensim_is_required_only_where_it_has_wheels(python, has_gensim):
    ranges = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    pins = (REPOSITORY / "requirements.txt").read_text("utf-8").splitlines()
    markers = [Requirement(line).marker for line in (*ranges, *pins) if line.startswith("gensim")]
    assert [marker.evaluate({"python_version": python}) for marker in markers] == [has_gensim] * 2


def test_without_gensim_only_training_word2vec_is_refused(cpmi, tmp_path, monkeypatch):
    installed = metadata.distributions
    monkeypatch.setattr(
        metadata, "distributions", lambda name: [] if name == "gensim" else installed(name=name)
    )
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    monkeypatch.delitem(sys.modules, "engine.training.word2vec", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.model").write_text("words")
    assert "needs gensim" in cpmi("train", "word2vec", "mine.model", "-o", "trained").refusal()
    assert "needs gensim" in cpmi("parse", "Dogs bark", "--model", "mine.model").refusal()
    assert cpmi("parse", "--words", "Dogs bark", "--model", "word2vec").code == 0
    assert versions()["gensim"] is None and versions()["numpy"] == metadata.version("numpy")
