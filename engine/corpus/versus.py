"""Further treebanks or schemes that a run sets beside its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import AS_ANNOTATED, Scheme
from engine.corpus.parallel import translated, translations
from engine.corpus.study import Analyst, Study, Survey
from engine.errors import CpmiError
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import Treebank

Rival = Treebank | Scheme


def side_by_side_surveys(
    analyst: Analyst, study: Study, rivals: Sequence[Rival], surveyed: Callable[[Study], Survey]
) -> dict[str, Survey]:
    """By their titles, the run's own first. Schemes and parallel treebanks count the same sentences."""
    lead, own = study.treebank, setting_name(study.treebank.name, study.scheme)
    surveys, matches = {own: surveyed(study)}, {}
    for rival in (_rival_study(analyst, study, each) for each in rivals):
        title = setting_name(rival.treebank.name, rival.scheme)
        title += f" ({len(surveys) + 1})" if title in surveys else ""
        if rival.treebank is lead:
            matches[title] = {index: index for index in surveys[own].chosen}
        elif places := translations(lead, rival.treebank):
            matches[title], rival = places, translated(rival, lead, surveys[own].chosen)
        surveys[title] = surveyed(rival)
        if title in matches:
            surveys[own] = _matched(surveys[own], surveys[title], matches[title], title)
    for title, places in matches.items():
        others = set(surveys[title].chosen).difference(places[index] for index in surveys[own].shared)
        unmatched = [(at, f"left out of {lead.name}") for at in others]
        surveys[title] = replace(surveys[title], unmatched=unmatched)
    return surveys


def settings_of(comparison: Comparison) -> dict[str, Comparison]:
    """The run's own first."""
    corpus = comparison.corpus
    return {setting_name(corpus.source.name, corpus.scheme): comparison} | comparison.versus


def setting_name(treebank: str, scheme: Scheme) -> str:
    return " + ".join(scheme.names if scheme.second_gold else (treebank, *scheme.names))


def _matched(survey: Survey, other: Survey, places: Mapping[int, int], title: str) -> Survey:
    """`survey` with the obstacles that its sentences meet in `other`."""
    reasons = dict.fromkeys(other.chosen, "") | other.obstacles
    unmatched = ((at, reasons.get(places.get(at, -1), f"no tree in {title}")) for at in survey.chosen)
    return replace(survey, unmatched=(*survey.unmatched, *((at, why) for at, why in unmatched if why)))


def _rival_study(analyst: Analyst, study: Study, rival: Rival) -> Study:
    if isinstance(rival, Scheme):
        return replace(study, scheme=rival)
    try:  # over the same words, it shares the sentences chosen and their scores
        analyst.corpus(study.treebank, scheme := Scheme((), rival))
    except CpmiError:
        other = normalize_treebank(rival) if study.treebank.normalized else rival
        return replace(study, treebank=other, scheme=AS_ANNOTATED)
    return replace(study, scheme=scheme)
