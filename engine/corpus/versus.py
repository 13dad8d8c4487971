"""Further treebanks or schemes that a run sets beside its own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import AS_ANNOTATED, Scheme
from engine.corpus.parallel import translated, translations
from engine.corpus.study import Analyst, Study, Survey
from engine.corpus.waits import announce_wait
from engine.errors import CpmiError
from engine.models.defaults import MULTILINGUAL_MODEL, default_model
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.schemes.rules import RULES
from engine.treebank.detect import treebank_language
from engine.treebank.load import load_treebank
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import Treebank


def rival_studies(
    analyst: Analyst, study: Study, names: Sequence[str], encoding: str | None, progress: Progress
) -> dict[str, Study]:
    """Each name is rules joined by `+`, or a treebank. All are read before anything is scored."""
    rivals: dict[str, Study] = {}
    for name in names:
        rival = _rival(analyst, study, name, encoding, progress)
        title = setting_name(rival.treebank.name, rival.scheme)
        is_taken = title in (setting_name(study.treebank.name, study.scheme), *rivals)
        rivals[f"{name} ({len(rivals) + 2})" if is_taken else title] = rival
    return rivals


def evaluated(
    analyst: Analyst,
    study: Study,
    versus: Sequence[str] = (),
    *,
    encoding: str | None = None,
    cached: bool = False,
    progress: Progress = silent,
) -> tuple[Survey, Comparison]:
    """Score what is missing, unless `cached`. A study with no model gets the one that reads its treebanks.

    Schemes and parallel treebanks are all counted on the same sentences.
    """

    def surveyed(each: Study) -> Survey:
        each = replace(each, models=models)
        if cached:
            return analyst.survey(each)
        announce_wait(analyst.service, analyst.survey(each))
        return analyst.complete(each, progress)

    lead, rivals = study.treebank, rival_studies(analyst, study, versus, encoding, progress)
    models = study.models or default_models(each.treebank for each in (study, *rivals.values()))
    survey, surveys, matches = surveyed(study), {}, {}
    for title, rival in rivals.items():
        if rival.treebank is lead:
            matches[title] = {index: index for index in survey.chosen}
        elif places := translations(lead, rival.treebank):
            matches[title], rival = places, translated(rival, lead, survey.chosen)
        surveys[title] = surveyed(rival)
        if title in matches:
            survey = _matched(survey, surveys[title], matches[title], title)
    for title, places in matches.items():
        others = set(surveys[title].chosen).difference(places[index] for index in survey.shared)
        surveys[title] = replace(
            surveys[title], unmatched=[(at, f"left out of {lead.name}") for at in others]
        )
    comparison = analyst.compare(survey)
    comparison = replace(comparison, versus={title: analyst.compare(each) for title, each in surveys.items()})
    for each in (survey, *(each for each in surveys.values() if each.study.treebank is not lead)):
        each.log_warnings()
    return survey, comparison


def default_models(treebanks: Iterable[Treebank]) -> tuple[ModelSpec, ...]:
    """The one model that reads them all."""
    languages = set(map(treebank_language, treebanks))
    return (resolve_model(default_model(languages.pop()) if len(languages) == 1 else MULTILINGUAL_MODEL),)


def settings_of(comparison: Comparison) -> dict[str, Comparison]:
    """The run's own first."""
    corpus = comparison.corpus
    return {setting_name(corpus.source.name, corpus.scheme): comparison} | comparison.versus


def setting_name(treebank: str, scheme: Scheme) -> str:
    return " + ".join(scheme.names if scheme.second_gold else (treebank, *scheme.names))


def rules_in(name: str) -> tuple[str, ...]:
    """Empty unless it names nothing but rules."""
    rules = tuple(part.strip() for part in name.split("+"))
    return rules if set(rules) <= set(RULES) else ()


def _matched(survey: Survey, other: Survey, places: Mapping[int, int], title: str) -> Survey:
    """`survey` with the obstacles that its sentences meet in `other`."""
    reasons = dict.fromkeys(other.chosen, "") | other.obstacles
    unmatched = ((at, reasons.get(places.get(at, -1), f"no tree in {title}")) for at in survey.chosen)
    return replace(survey, unmatched=(*survey.unmatched, *((at, why) for at, why in unmatched if why)))


def _rival(analyst: Analyst, study: Study, name: str, encoding: str | None, progress: Progress) -> Study:
    if rules := rules_in(name):
        return replace(study, scheme=Scheme(rules))
    try:
        other = load_treebank(name, encoding=encoding, progress=progress)
    except CpmiError as error:
        raise CpmiError(
            f"versus takes a treebank, or rules ({', '.join(RULES)}) joined by +. {error}"
        ) from error
    try:  # over the same words, it shares the sentences chosen and their scores
        analyst.corpus(study.treebank, scheme := Scheme((), other))
    except CpmiError:
        other = normalize_treebank(other) if study.treebank.normalized else other
        return replace(study, treebank=other, scheme=AS_ANNOTATED)
    return replace(study, scheme=scheme)
