"""From the options of `cpmi schemes` to its report."""

from functools import partial

import pandas as pd

from engine.corpus.study import Analyst
from engine.progress import Progress, silent
from engine.report.part import Part
from engine.report.report import Record, Report
from engine.report.tables import Source, records, to_text
from engine.schemes import options as choices
from engine.scoring.cluster import open_cluster
from engine.stats.significance import LEVEL
from engine.tasks import methods as said
from engine.tasks.parser_study import tables
from engine.tasks.parser_study.options import Options
from engine.tasks.parser_study.results import ParserStudy

AID = (
    "A difference above 0 favours UD. Brackets are 95% intervals over the runs. "
    f"Easier names a scheme only where p (Holm) is under {LEVEL}."
)
UNSHOWN = ["spread_ud", "spread_transformed", "higher"]
_CONTRAST = ("difference", "difference_low", "difference_high", "p_value", "p_holm", "easier")


def run(options: Options, analyst: Analyst | None = None, progress: Progress = silent) -> Report[ParserStudy]:
    """It needs no `analyst`, as no language model runs."""
    from engine.tasks.parser_study.study import run_study  # it imports numba

    with open_cluster(options.workers, options.scheduler) as cluster:
        study = run_study(
            options.treebank,
            options.rules,
            runs=options.runs,
            seed=options.seed,
            options=choices.Options(options.ud_version, options.passive),
            encoding=options.encoding,
            executor=cluster,
            workers=options.workers,
            progress=progress,
        )
    return report(options, study)


def report(options: Options, study: ParserStudy) -> Report[ParserStudy]:
    def facts() -> dict[str, object]:
        answer = study.to_json()
        for result, row in zip(answer["results"], records(parts["differences"].table), strict=True):
            result |= {key: row[key] for key in _CONTRAST}
        return answer

    def text() -> str:
        differences, measures = parts.values()
        first = to_text(differences.table.drop(columns=["treebank", "runs", *UNSHOWN]))
        return "\n\n".join([first, AID, measures.title, to_text(measures.table)]) if study.ud else ""

    parts = {
        "differences": Part(
            f"UAS on {study.test_words:,} test words", partial(tables.differences, [study]), AID
        ),
        "measures": Part("Learnability measures; lower is meant to be easier", partial(_measures, study)),
    }
    description = f"{study.treebank}: {parts['differences'].title}."
    source = Source(study.treebank, "test")
    return Report(options, study, description, parts, facts, text, methods, study.notes, counted_on=source)


def methods(record: Record) -> str:
    options = record["options"]
    lines = [
        f"{said.program(record, 'Wisniewski and Lacroix (2017)')}, to train an arc-eager parser for "
        f"{record['epochs']} epochs on {said.count(record['train_words'], 'word')} of {record['treebank']}, "
        f"as annotated and under each of these rules: {', '.join(options['rules'])}.",
        *said.choices(record),
        f"Each scheme was trained {said.count(options['runs'], 'time')}, and scored by the unlabelled "
        f"attachment score (UAS) on its own trees of {said.count(record['test_words'], 'test word')}.",
        said.intervals(record, "runs"),
    ]
    return " ".join(lines)


def _measures(study: ParserStudy) -> pd.DataFrame:
    return tables.study_rows([study])[["rule", *study.ud.measures]] if study.ud else pd.DataFrame()
