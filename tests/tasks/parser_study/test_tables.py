import pytest
from scipy.stats import ttest_rel

from engine.tasks.parser_study.changes import rule_changes
from engine.tasks.parser_study.paper import coherence, published_extremes, summary, ud_scores, win_rates
from engine.tasks.parser_study.results import ParserStudy, SchemeResult
from engine.tasks.parser_study.tables import differences, extremes, measure_picks, study_rows
from engine.treebank.sentence import Treebank
from tests.schemes.trees import tree
from tests.support import sentence


def study(name, **schemes):
    ud, *others = (
        SchemeResult(rule, 1, runs, {"distance": value}) for rule, (runs, value) in schemes.items()
    )
    return ParserStudy(name, 0, 15, 100, 10, ud, tuple(others), (), ())


STUDIES = [
    study(
        "UD_Latin-Perseus", ud=((0.6, 0.8), 3), cc=((0.4, 0.5), 4), cop=((0.7, 0.9), 4), aux=((0.1, 0.1), 9)
    ),
    study("UD_Dutch-LassySmall", ud=((0.1, 0.2), 3), cc=((0.15, 0.15), 2), cop=((0.2, 0.3), 3)),
]


def test_rows_and_differences():
    assert study_rows(STUDIES).distance.tolist() == [3, 4, 4, 9, 3, 2, 3]
    table = differences(STUDIES)
    assert table.difference.tolist() == pytest.approx([0.25, -0.1, 0.6, 0, -0.1])
    assert table.higher.tolist() == ["ud", "transformed", "ud", "tie", "transformed"]
    assert extremes(STUDIES, each_way=1).rule.tolist() == ["aux", "cop"]


def test_a_scheme_is_called_easier_only_after_holms_correction():
    ud, near, far = (0.80, 0.81, 0.82), (0.79, 0.803, 0.807), (0.70, 0.711, 0.719)
    table = differences([study("one", ud=(ud, 1), case=(near, 1), det=(ud, 1), cc=(far, 1))]).set_index(
        "rule"
    )
    test = ttest_rel(ud, near)
    assert table.loc["case", ["difference_low", "difference_high", "p_value"]].tolist() == pytest.approx(
        [*test.confidence_interval(), test.pvalue]
    )
    assert test.pvalue < 0.05 < table.p_holm["case"] == pytest.approx(2 * test.pvalue)
    assert table.easier.tolist() == ["undecided", "undecided", "ud"]


def test_win_rates_stand_beside_the_published_ones():
    table = win_rates(STUDIES).set_index("rule")
    assert table.ud_win_rate.to_dict() == {"cop": 0, "cc": 0.5, "aux": 1}
    assert table.published.dropna().to_dict() == {"cop": 0.25, "cc": 0.8947}
    assert table.ud_win_rate_high["cop"] == pytest.approx(0.6576, abs=1e-4)  # Wilson's, for 0 of 2


def test_totals_leave_out_verb_groups_and_count_ties_apart():
    ours, published = summary(STUDIES).itertuples()
    assert (ours.configurations, ours.ud_wins, ours.transformed_wins, ours.ties) == (4, 1, 2, 1)
    assert published.ud_win_rate == pytest.approx(0.581, abs=5e-4)
    counts = coherence(STUDIES)[["measure", "coherent", "incoherent", "ties", "rate", "published"]]
    assert counts.to_numpy().tolist() == [["distance", 1, 1, 2, 0.5, 0.436]]


def test_only_the_same_corpus_is_paired_with_the_paper():
    assert ud_scores(STUDIES)[["uas", "published"]].to_numpy().tolist() == [[0.7, 0.6069], [0.7, 0.5647]]
    table = published_extremes(STUDIES)
    assert len(table) == 10 and table.dropna().language.tolist() == ["Latin", "Latin"]
    assert list(table)[3:6] == [f"published_{column}" for column in list(table)[6:9]]


@pytest.mark.parametrize(
    "table", [study_rows, differences, extremes, measure_picks, win_rates, coherence, ud_scores]
)
def test_a_study_in_which_nothing_changed_gives_empty_tables(table):
    nothing = [ParserStudy("stanford", 0, 15, 100, 10, None, (), ("case",), ())]
    assert table(nothing).empty and set(table(nothing)) >= set(table(STUDIES)) - {"distance"}
    assert summary(nothing).configurations[0] == 0 and published_extremes(nothing).uas_ud.isna().all()


def test_what_each_rule_changes(caplog):
    mat = tree("2 0 5 5 2", "nsubj root case det nmod")
    treebank = Treebank("small", (sentence("no heads"), mat, tree("2 0", "case root")))
    case, cc = rule_changes(treebank, ["case", "cc"]).to_dict("records")
    assert (case["changed_heads"], case["share_of_heads"], case["changed_sentences"]) == (4, 4 / 7, 2)
    assert (case["changed_edges"], case["example"]) == (1, 2)
    assert (case["mean_length_before"], case["mean_length_after"]) == (8 / 5, 6 / 5)
    assert (cc["changed_heads"], cc["example"], caplog.text) == (0, None, "")
