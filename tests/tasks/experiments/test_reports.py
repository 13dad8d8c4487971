"""Files with traits that people have reported. Each case runs its command, as `expected.json` gives it."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.support import INPUTS

CASES = json.loads((INPUTS / "reports" / "expected.json").read_text(encoding="utf-8"))
REFUSALS = {"region_separators.csv": r"line 2: The sign \* may separate regions.* Replace it with a space"}


@pytest.mark.parametrize("name", CASES)
def test_a_reported_file_gives_its_clean_twins_result(name, cpmi, monkeypatch):
    case = CASES[name]
    monkeypatch.chdir(INPUTS / "reports")
    command = [
        Path(name).read_text(encoding="utf-8") if word.startswith("$(cat") else word
        for word in shlex.split(case["command"])[1:]
    ]
    run = cpmi(*command)
    if name in REFUSALS:
        assert "or" in case and re.search(REFUSALS[name], run.refusal())
        return
    printed = json.loads(run.out)
    if "same_as" in case:
        clean = " ".join(map(shlex.quote, command)).replace(name, case["same_as"])
        twin = cpmi(*shlex.split(re.sub(r"--conditions \S+", "", clean))).out
        unsigned = {"signature": ""}  # it names the flag for conditions
        assert printed | unsigned == json.loads(twin.replace(case["same_as"], name)) | unsigned
    if "log_probability" in case:
        scores = [row["log_probability"] for row in printed["rows"]]
        assert scores == pytest.approx(case["log_probability"], abs=case["tolerance"])
    elif "pairs" in case:
        assert printed["pairs"] == case["pairs"]
    else:
        assert all([each[key] for each in printed["sentences"]] == case[key] for key in ("words", "heads"))
