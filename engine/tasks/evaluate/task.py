"""From the options of `cpmi eval` to its report."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from math import comb
from typing import NamedTuple

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import Scheme
from engine.corpus.study import Analyst, Study, Survey
from engine.corpus.versus import Rival, side_by_side_surveys
from engine.corpus.waits import announce_wait
from engine.models.catalogue import BASELINES
from engine.progress import Progress, silent
from engine.report.options import Given
from engine.report.report import Record, Report
from engine.schemes.rules import RULES
from engine.scoring.scores import decoding_for
from engine.tasks import methods as said
from engine.tasks.evaluate import files, summary
from engine.tasks.evaluate.analyses.common.captions import counted_on
from engine.tasks.evaluate.analyses.registry import analysis_named
from engine.tasks.evaluate.options import Options
from engine.tasks.options import rules_in
from engine.tasks.studies import ignored_by, other_treebank, settled, study_of
from engine.treebank.sentence import Treebank


class Counted(NamedTuple):
    survey: Survey
    comparison: Comparison


def run(options: Options, analyst: Analyst, progress: Progress = silent) -> Report[Counted]:
    return report(options, analyst, surveys(options, analyst, progress))


def surveys(options: Options, analyst: Analyst, progress: Progress = silent) -> dict[str, Survey]:
    """The treebank's and its rivals'. All are read before anything is scored."""

    def scored(study: Study) -> Survey:
        announce_wait(analyst.service, analyst.survey(study))
        return analyst.complete(study, progress)

    rivals = [_rival(each, options.encoding, progress) for each in options.versus]
    study = study_of(options, analyst, progress, [each for each in rivals if isinstance(each, Treebank)])
    return side_by_side_surveys(analyst, study, rivals, analyst.survey if options.cached else scored)


def report(options: Options, analyst: Analyst, found: Mapping[str, Survey]) -> Report[Counted]:
    (_, survey), *rivals = found.items()
    comparison = replace(
        analyst.compare(survey), versus={title: analyst.compare(each) for title, each in rivals}
    )
    study, specs = survey.study, [comparison.spec(name) for name in comparison.chosen]
    elsewhere = ((title, each.notes) for title, each in rivals if each.study.treebank is not study.treebank)
    parts = {name: analysis_named(name).part(comparison) for name in options.tables}
    made = Report(
        settled(options, study, survey.selection),
        Counted(survey, comparison),
        summary.describe(survey, comparison),
        parts,
        partial(summary.facts, survey, comparison, parts),
        partial(summary.text, parts),
        methods,
        [
            *survey.notes,
            *(f"{title}: {note}" for title, notes in elsewhere for note in notes),
            *(
                note
                for spec in specs
                if spec.name not in BASELINES
                for note in ignored_by(spec, study.decoding, options.context > 0)
            ),
        ],
        [
            spec.for_record()
            | {"decoding": asdict(decoding_for(spec, study.decoding)), "matrices": f"matrices-{place}.npz"}
            for place, spec in enumerate(specs, 1)
        ],
        counted_on(comparison),
        comparison.corpus.noun,
        comparison.titles,
        partial(files.examples, comparison),
        {
            f"matrices-{at}.npz": partial(files.matrices, comparison, name)
            for at, name in enumerate(comparison.chosen, 1)
        },
    )
    return replace(made, basis=Counted(survey, replace(comparison, source=made.source)))


def methods(record: Record) -> str:
    counts, pairs = record["results"][0], comb(len(record["models"]), 2)
    lines = [
        f"{said.program(record)}, on {said.count(counts['sentences'], 'sentence')} of "
        f"{said.treebank(record)}, whose {record['trees']} trees have "
        f"{said.count(counts['gold_edges'], 'arc')} without punctuation.",
        *said.choices(record),
        *said.scores(record),
        *said.trees(record),
        "We report the unlabelled undirected attachment score (UUAS), pooled over arcs, beside baselines "
        "that link adjacent words, decode random scores, or draw a random tree with the same arc lengths.",
        *said.frequency(record),
    ]
    if record["format"] > 1:
        lines.append(
            "Separation compares linked pairs with others of the same distance and the same two tags."
        )
    lines.append(said.intervals(record, "sentences"))
    if pairs:
        corrected = f", with Holm's correction for {pairs} comparisons" if pairs > 1 else ""
        lines.append(f"Models were compared by exact two-sided paired permutation tests{corrected}.")
    return " ".join(lines)


def _rival(given: Given, encoding: str | None, progress: Progress) -> Rival:
    if rules := rules_in(given):
        return Scheme(rules)
    hint = f"versus takes a treebank, or rules ({', '.join(RULES)}) joined by +"
    return other_treebank(given, hint, encoding, progress)
