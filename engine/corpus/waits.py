"""How long a study will take, and the quicker ways to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.corpus.study import Survey
from engine.errors import log
from engine.scoring.cost import duration
from engine.scoring.request import Request
from engine.scoring.service import ScoreService

WORTH_A_WORD_S = 120
LONG_WAIT_S = 3600
SAMPLE_WAIT_S = 20 * 60
SAMPLE_SIZES = (1, 2, 3, 5, 10, 25, 50, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Sample:
    size: int  # sentences of each treebank
    seconds: float


def quick_sample(service: ScoreService, surveys: Sequence[Survey], seconds: float) -> Sample | None:
    """For a wait of hours or more, the largest sample that takes minutes, if it beats the one at hand."""
    if seconds <= LONG_WAIT_S or any(
        survey.study.selection.every or survey.study.selection.ids for survey in surveys
    ):
        return None
    found, shown = None, min(len(survey.shared) for survey in surveys)
    for size in SAMPLE_SIZES:
        sample = Sample(size, sum(service.stopwatch.seconds(_pending(survey, size)) for survey in surveys))
        if sample.seconds > (SAMPLE_WAIT_S if found else LONG_WAIT_S):
            break
        found = sample
    return found if found and found.size > shown else None


def announce_wait(service: ScoreService, survey: Survey) -> None:
    is_here = type(service) is ScoreService  # a cluster's rate is unknown
    if is_here and (note := wait_note(service, survey)):
        from engine.models.device import choose_device

        if choose_device(service.pool.device).type == "cpu":  # a GPU's rate is unknown until it has worked
            log.info("%s", note)


def wait_note(service: ScoreService, survey: Survey) -> str:
    """The wait if it is worth a word, with the options that shorten it."""
    seconds = service.stopwatch.seconds(survey.pending)
    if seconds <= WORTH_A_WORD_S:
        return ""
    notes = [f"Scoring will take {duration(seconds)}."]
    if faster := service.int8_seconds(survey.pending):
        notes.append(f"With --precision int8: {duration(faster)}.")
    if sample := quick_sample(service, [survey], seconds):
        notes.append(f"With --sample {sample.size}: {duration(sample.seconds)}.")
    return " ".join(notes)


def _pending(survey: Survey, size: int) -> list[Request]:
    study = survey.study
    drawn = replace(study.selection, sample=size).indices(study.treebank, study.settings.seed)
    return [each.pending[index] for each in survey.coverage for index in drawn if index in each.pending]
