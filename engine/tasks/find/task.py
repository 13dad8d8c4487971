"""From the options of `cpmi find` to its report."""

from dataclasses import asdict
from functools import partial

import pandas as pd

from engine.corpus.comparison import titles_of
from engine.corpus.study import Analyst
from engine.progress import Progress, silent
from engine.report.charts import Chart
from engine.report.options import in_words
from engine.report.part import Part
from engine.report.report import Record, Report
from engine.report.tables import records, source_of, to_text
from engine.tasks import methods as said
from engine.tasks.find import tables
from engine.tasks.find.chart import distributions
from engine.tasks.find.finding import Finding, Question, find
from engine.tasks.find.options import Options
from engine.tasks.find.pattern import pair_names, parse_pattern
from engine.tasks.studies import settled, study_of

AID = (
    "A match's controls are other pairs that stand as far apart and have the same parts of speech, but no "
    "arc between them. Only matches with controls count in the means. The difference is what distance and "
    "parts of speech do not explain, and it is real if p (Holm) is below 0.05. Brackets are its 95% interval."
)


def run(options: Options, analyst: Analyst, progress: Progress = silent) -> Report[Finding]:
    return report(options, find(analyst, question_of(options, analyst, progress), progress))


def question_of(options: Options, analyst: Analyst, progress: Progress = silent) -> Question:
    pattern = parse_pattern(options.pattern)
    pair = pattern.pair(pair_names(",".join(options.pair)))
    return Question(study_of(options, analyst, progress), pattern, pair, options.whole, options.cached)


def report(options: Options, finding: Finding) -> Report[Finding]:
    def draw(table: pd.DataFrame) -> Chart | None:
        return Chart(figure) if (figure := distributions(finding)) else None

    def facts() -> dict[str, object]:
        return {
            "treebank": study.treebank.name,
            "split": study.treebank.split,
            "trees": found.corpus.treebank.origin,
            "scheme": study.scheme.names,
            "decoding": asdict(study.decoding),
            "pattern": question.pattern.text,
            "pair": question.pair,
            "models": models,
            "selection": asdict(study.selection),
            "sentences": len(found.sentences),
            "left_out": finding.left_out,
            "pairs": len(found.matches),
            "results": records(parts["results"].table),
        }

    question, study, found = finding.question, finding.study, finding.search
    models = [reading.spec.for_record() for reading in finding.readings]
    parts = {
        "results": Part(
            "The scores of matches and controls",
            partial(tables.results, finding),
            AID,
            draw,
            lambda table: tables.compact(finding),
            lack="No match has controls.",
        ),
        "matches": Part(
            "The matches", partial(tables.match_table, finding), "Each match under each model.", is_long=True
        ),
    }
    return Report(
        settled(options.changed(pair=question.pair), study, study.selection),
        finding,
        tables.describe(finding),
        parts,
        facts,
        lambda: "" if found.matches.empty else f"{to_text(tables.readable(finding))}\n\n{AID}",
        methods,
        finding.notes,
        models,
        source_of(study.treebank, study.scheme.names),
        found.corpus.noun,
        titles_of(study.models),
    )


def methods(record: Record) -> str:
    controls = "all such pairs" if record["options"].get("whole") else "up to five drawn for each match"
    lines = [
        f"{said.program(record)}, to search {said.count(record['sentences'], 'sentence')} of "
        f"{said.treebank(record)}, whose trees are {record['trees']}, for “{in_words(record['pattern'])}”. "
        f"It has {said.count(record['pairs'], 'pair')} of {' and '.join(record['pair'])}.",
        *said.choices(record),
        *said.scores(record),
        # Format 1 took the mean of a pair's two directions.
        *(said.trees(record, record["options"]["whole"]) if record["format"] > 1 else ()),
        f"A match's controls were unlinked pairs of the same distance and the same two tags: {controls}.",
        said.intervals(record, "sentences"),
    ]
    return " ".join(lines)
