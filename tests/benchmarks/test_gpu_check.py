import subprocess
import sys

from tests.support import REPOSITORY

WITHOUT_THE_DASHBOARD = """
import runpy, sys
sys.modules.update(dict.fromkeys(("streamlit", "spacy", "gensim", "plotly", "conllu", "cachetools")))
runpy.run_module("benchmarks.gpu_check", run_name="__main__")
"""


def test_the_gpu_check_runs_with_no_hub_and_without_the_dashboards_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    command = [sys.executable, "-c", WITHOUT_THE_DASHBOARD, "--device", "cpu", "--small", "--model=bert-base"]
    run = subprocess.run([*command, "--model=gpt2"], cwd=REPOSITORY, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    rows = [line.strip("| ").split(" | ") for line in run.stdout.splitlines() if "random weights" in line]
    assert [row[1] for row in rows].count("float16") == 2 and {len(row) for row in rows} == {7}
    assert all(float(row[5]) < 1e-3 for row in rows if "float32" in row[1])
