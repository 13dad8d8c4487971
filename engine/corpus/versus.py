"""Further treebanks or schemes that a run sets beside its own."""

from collections.abc import Sequence
from dataclasses import replace

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import AS_ANNOTATED, Scheme
from engine.corpus.study import Analyst, Study
from engine.errors import CpmiError
from engine.progress import Progress
from engine.schemes.rules import RULES
from engine.treebank.load import load_treebank
from engine.treebank.normalize import normalize_treebank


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


def beside(
    comparison: Comparison, analyst: Analyst, rivals: dict[str, Study], cached: bool, progress: Progress
) -> Comparison:
    versus = {}
    for title, study in rivals.items():
        survey = analyst.survey(study) if cached else analyst.complete(study, progress)
        versus[title] = analyst.compare(survey)
        if len(versus[title]) != len(comparison) or study.treebank is not comparison.corpus.source:
            survey.log_warnings()
    return replace(comparison, versus=versus) if versus else comparison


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
