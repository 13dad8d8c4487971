"""From the options of a task on a treebank to its study, and back."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import TypeVar

from engine.corpus.corpus import Scheme
from engine.corpus.selection import Selection
from engine.corpus.study import Analyst, Study
from engine.errors import CpmiError
from engine.models.spec import ModelSpec
from engine.progress import Progress
from engine.report.options import Given, shown
from engine.schemes.rules import RULES
from engine.scoring.request import Settings
from engine.tasks.given_models import chosen_specs
from engine.tasks.given_treebanks import treebank_of
from engine.tasks.options import Decoded, OnTreebank, Selected
from engine.treebank.detect import treebank_language
from engine.treebank.load import load_treebank
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import Treebank
from engine.trees.decoding import Decoding

Options = TypeVar("Options", bound=Selected)


def study_of(
    options: OnTreebank, analyst: Analyst, progress: Progress, others: Sequence[Treebank] = ()
) -> Study:
    """The default model must read the `others` too."""
    treebank = treebank_of(analyst.service, options.treebank, options.language, options.encoding, progress)
    return Study(
        normalize_treebank(treebank) if options.normalize else treebank,
        chosen_specs(options.models, map(treebank_language, (treebank, *others))),
        decoding_of(options),
        Settings(options.context, precision=options.precision, seed=options.seed),
        Selection(**{each.name: getattr(options, each.name) for each in fields(Selection)}),
        _scheme(options.scheme, progress),
    )


def settled(options: Options, study: Study, selection: Selection) -> Options:
    """With what was left open filled in: the default model, and the sample that `cached` found."""
    treebank = options.treebank if isinstance(options.treebank, str) else study.treebank
    return options.changed(treebank=treebank, models=study.models, cached=False, **asdict(selection))


def decoding_of(options: Decoded) -> Decoding:
    return Decoding(options.decoder, options.symmetrize, options.absolute)


def ignored_by(spec: ModelSpec, decoding: Decoding, has_context: bool) -> list[str]:
    """For each option that was given and cannot change a model's result."""
    given = {
        "decoder": decoding.decoder != "eisner",
        "symmetrize": decoding.symmetrize != "sum",
        "abs": decoding.absolute,
        "context": has_context,
    }
    return [
        f"The {name} option is ignored: {reason}" for name, reason in spec.refusals().items() if given[name]
    ]


def other_treebank(given: Given, hint: str, encoding: str | None, progress: Progress) -> Treebank:
    """`hint` says what the option takes."""
    if not isinstance(given, str | Treebank):
        raise CpmiError(f"{hint}, not {shown(given)}.")
    try:
        return load_treebank(given, encoding=encoding, progress=progress) if isinstance(given, str) else given
    except CpmiError as error:
        raise CpmiError(f"{hint}. {error}") from error


def _scheme(given: Sequence[Given], progress: Progress) -> Scheme:
    """Each is a rule, or else a treebank over the same words."""
    hint, scheme = f"A scheme is a rule ({', '.join(RULES)}) or a second gold file", Scheme()
    for each in given:
        if isinstance(each, str) and each in RULES:
            scheme = replace(scheme, rules=(*scheme.rules, each))
            continue
        second = other_treebank(each, hint, None, progress)
        if scheme.second_gold:
            both = f"{scheme.second_gold.name} and {second.name}"
            raise CpmiError(f"Only one second gold file can stand in as a scheme, not {both}.")
        scheme = replace(scheme, second_gold=second)
    return scheme
