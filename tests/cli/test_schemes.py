import json
import statistics

import pytest


def test_json_has_each_rule_beside_ud(cpmi):
    run = cpmi("schemes", "demo", "--rule", "det", "--rule", "case", "--seed", "4", "--json")
    results = json.loads(run.out)["results"]
    assert [row["rule"] for row in results] == ["det", "case"]
    for row in results:
        for scheme in ("ud", "transformed"):
            runs = row[f"runs_{scheme}"]
            assert len(runs) == 3 and 0.4 < row[f"uas_{scheme}"] == statistics.fmean(runs) <= 1
            assert row[f"spread_{scheme}"] == statistics.stdev(runs)
        assert row["difference"] == pytest.approx(row["uas_ud"] - row["uas_transformed"])
        assert row["p_value"] <= row["p_holm"] and (row["easier"] == "undecided") == (row["p_holm"] >= 0.05)
    assert "no training split" in run.err and "seed 4" in run.err


def test_the_table_has_the_papers_rules_by_default(cpmi):
    run = cpmi("schemes", "demo", "--runs", "1", "--workers", "1")
    first_cells = [line.split()[0] for line in run.out.splitlines() if line]
    assert first_cells[2:4] == ["case", "mark"] and "aux" not in first_cells
    assert "Derivation perplexity" in run.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["demo", "--rule", "x"], "case, mark"), (["demo", "--runs", "0"], "runs"), (["nowhere"], "nowhere")],
)
def test_bad_input_is_refused(cpmi, arguments, cause):
    assert cause in cpmi("schemes", *arguments).refusal()
