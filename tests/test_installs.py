"""Installs unlike ours: read-only, or without the extras."""

import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from engine.extras import EXTRAS
from engine.report.report import versions
from engine.treebank.segmenters import SEGMENTERS
from tests.support import REPOSITORY

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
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
    ranges = PROJECT["optional-dependencies"]["word2vec"]
    pins = (REPOSITORY / "requirements-dev.txt").read_text("utf-8").splitlines()
    markers = [Requirement(line).marker for line in (*ranges, *pins) if line.startswith("gensim")]
    assert [marker.evaluate({"python_version": python}) for marker in markers] == [has_gensim] * 2


def test_without_gensim_only_training_word2vec_is_refused(cpmi, tmp_path, monkeypatch):
    installed = metadata.distributions
    monkeypatch.setattr(
        metadata, "distributions", lambda name=None: [] if name == "gensim" else installed(name=name)
    )
    monkeypatch.setitem(sys.modules, "gensim", None)
    monkeypatch.delitem(sys.modules, "engine.training.word2vec", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.model").write_text("words")
    assert "needs gensim" in cpmi("train", "word2vec", "mine.model", "-o", "trained").refusal()
    assert "needs gensim" in cpmi("parse", "Dogs bark", "--model", "mine.model").refusal()
    assert cpmi("parse", "--words", "Dogs bark", "--model", "word2vec").code == 0
    assert versions()["gensim"] is None and versions()["numpy"] == metadata.version("numpy")


def test_the_extras_are_pinned_for_the_tests_and_left_out_of_a_plain_install():
    def names(lines):
        return {Requirement(line).name for line in lines if not line.startswith("#")}

    extras = PROJECT["optional-dependencies"]
    plain, dev = (
        names((REPOSITORY / file).read_text("utf-8").splitlines())
        for file in ("requirements.txt", "requirements-dev.txt")
    )
    assert extras.keys() == EXTRAS.keys() and plain == names(PROJECT["dependencies"])
    assert names(line for lines in extras.values() for line in lines) <= dev - plain


@pytest.fixture
def no_extras(monkeypatch, tmp_path):
    for modules, _ in EXTRAS.values():
        for module in modules:
            monkeypatch.setitem(sys.modules, module, None)
    for segmenter in SEGMENTERS.values():
        segmenter.cache_clear()
    monkeypatch.chdir(tmp_path)


ADJACENT = ("--model", "adjacent")
DOGS = ("parse", "Dogs bark", *ADJACENT, "--reference", "none")


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("japanese", ("parse", "猫が好きです。", *ADJACENT)),
        ("thai", ("parse", "แมวกินปลา", *ADJACENT)),
        ("print", (*DOGS, "--format", "pdf", "-o", "arcs.pdf")),
        ("print", (*DOGS, "--format", "png", "-o", "arcs.png")),
        ("print", ("eval", "demo", *ADJACENT, "--out", "run", "--figures", "svg")),
        ("cluster", ("eval", "demo", "--workers", "2")),
    ],
)
def test_a_missing_extra_is_refused_with_its_install_command(cpmi, no_extras, tmp_path, extra, command):
    before = set(tmp_path.iterdir())
    assert f'pip install -e ".[{extra}]"' in cpmi(*command).refusal()
    assert set(tmp_path.iterdir()) == before


def test_the_rest_needs_no_extra(cpmi, no_extras):
    assert "猫" in cpmi("parse", "--words", "猫 が 好き です", *ADJACENT).out
    assert "<svg" in cpmi(*DOGS, "--format", "svg").out
    assert cpmi("eval", "demo", *ADJACENT, "--sample", "5", "--out", "run").code == 0
