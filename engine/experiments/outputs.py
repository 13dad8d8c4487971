"""The files of `cpmi find --out` and `cpmi stimuli --out`, by their names."""

from dataclasses import asdict
from typing import Any

from engine.experiments.find import tables as found
from engine.experiments.find.finding import Finding
from engine.experiments.stimuli import tables as stimuli
from engine.experiments.stimuli.measures import Outcome
from engine.export.tables import to_csv


def finding_files(finding: Finding) -> dict[str, str]:
    return {"results.csv": to_csv(found.results(finding)), "matches.csv": to_csv(found.match_table(finding))}


def finding_record(finding: Finding) -> dict[str, Any]:
    study = finding.question.study
    return found.summary(finding) | {
        "models": [reading.spec.for_record() for reading in finding.readings],
        "decoding": asdict(study.decoding),
        "settings": asdict(study.settings),
        "selection": asdict(study.selection),
    }


def outcome_files(outcome: Outcome) -> dict[str, str]:
    return {f"{name}.csv": to_csv(table) for name, table in stimuli.tables(outcome).items()}


def outcome_record(outcome: Outcome) -> dict[str, Any]:
    return {
        "stimuli": outcome.stimuli.name,
        "notes": stimuli.notes(outcome),
        "models": [spec.for_record() for spec in outcome.models],
        "settings": {"language": outcome.stimuli.language, "seed": outcome.seed},
    }
