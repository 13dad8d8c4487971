import pytest

from engine.errors import CpmiError
from engine.schemes.rules import PAPER_RULES
from engine.tasks.parser_study.shipped import published, shipped_studies
from tools.parser_study import rebuild


def test_a_rebuild_gives_the_shipped_figures(shared, tmp_path):
    rebuild([str(shared / "treebanks/r1.3/UD_Kazakh-KTB")], tmp_path / "study.json")
    [fresh] = shipped_studies(tmp_path / "study.json")
    [shipped] = [study for study in shipped_studies() if study.treebank == fresh.treebank]
    rebuilt = {scheme.rule: scheme for scheme in (fresh.ud, *fresh.transformed)}
    for old in (shipped.ud, *shipped.transformed):  # a newer rule need not be in the shipped study
        new = rebuilt[old.rule]
        assert (new.rule, new.changed_heads, new.runs) == (old.rule, old.changed_heads, old.runs)
        assert new.measures == pytest.approx(old.measures)


def test_the_shipped_study_is_the_full_one():
    studies = {study.treebank: study for study in shipped_studies()}
    assert len(studies) == 15 and studies["UD_English-EWT"].ud.uas >= 0.85
    for study in studies.values():
        assert {*study.unchanged, *(scheme.rule for scheme in study.transformed)} >= set(PAPER_RULES)
        assert (study.epochs, {len(scheme.runs) for scheme in (study.ud, *study.transformed)}) == (15, {3})


def test_the_published_tables_are_credited_and_cover_the_rules():
    assert "Wisniewski and Lacroix" in published()["source"]
    assert tuple(published()["ud_win_rates"]) == PAPER_RULES


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "study.json").write_text('{"version": 2}')
    with pytest.raises(CpmiError, match="has format 2"):
        shipped_studies(tmp_path / "study.json")
