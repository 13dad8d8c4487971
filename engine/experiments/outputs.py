"""The files of `cpmi find --out` and `cpmi stimuli --out`."""

from dataclasses import asdict
from typing import Any

from engine.analyses.outputs import versions
from engine.experiments.find import tables as found
from engine.experiments.find.finding import Finding
from engine.experiments.stimuli import tables as contrasted
from engine.experiments.stimuli.measures import Outcome
from engine.export.tables import source_of, to_csv
from engine.files.run_folder import RunFolder

FORMAT_VERSION = 2  # in 1, a pair's score was the mean of its two directions, and not their sum
FINDING_FILES = {"results.csv": found.results, "matches.csv": found.match_table}
OUTCOME_FILES = ("rows.csv", "conditions.csv", "contrasts.csv", "accuracy.csv")


def finding_file(finding: Finding, name: str) -> str:
    """Its last columns say what was searched for, and where."""
    question, study = finding.question, finding.question.study
    asked = {"pattern": question.pattern.text, "pair": ",".join(question.pair)}
    return to_csv(FINDING_FILES[name](finding).assign(**asked), source_of(study.treebank, study.scheme.names))


def write_finding(folder: RunFolder, finding: Finding, command: str) -> None:
    study = finding.question.study
    record = found.summary(finding) | {
        "decoding": asdict(study.decoding),
        "settings": asdict(study.settings),
    }
    folder.write({name: finding_file(finding, name) for name in FINDING_FILES}, _record(command, record))


def write_outcome(folder: RunFolder, outcome: Outcome, command: str) -> None:
    files = {f"{name}.csv": to_csv(table) for name, table in contrasted.tables(outcome).items()}
    folder.write(files, _record(command, contrasted.about(outcome)))


def _record(command: str, own: dict[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT_VERSION, "command": command, **own, "versions": versions()}
