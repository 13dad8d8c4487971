"""Scores that may still be on their way."""

from dataclasses import dataclass, replace
from typing import Protocol

from engine.scoring.scores import Scores


class Scoring(Protocol):
    """What a ticket reads of a job."""

    result: Scores | None
    error: str


@dataclass(frozen=True)
class Ticket:
    """A request's scores so far, and the job that adds to them or the reason why there is none."""

    known: Scores
    job: Scoring | None = None
    refusal: str = ""
    question: str = ""  # to be answered before a slow job starts

    @property
    def scores(self) -> Scores:
        latest = self.job.result if self.job else None
        return replace(latest, request=self.known.request) if latest else self.known

    @property
    def error(self) -> str:
        return self.refusal or (self.job.error if self.job else "")
