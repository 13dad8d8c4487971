"""What a study finds, and its JSON form. It holds figures and none of the treebank's words."""

import statistics
from dataclasses import asdict, dataclass
from typing import Any

UD = "ud"


@dataclass(frozen=True)
class SchemeResult:
    """UD, or UD under one rule, scored on its own gold trees."""

    rule: str
    changed_heads: int  # in the test split
    runs: tuple[float, ...]  # the UAS of each training, as a fraction of 1
    measures: dict[str, float]

    @property
    def uas(self) -> float:
        return statistics.fmean(self.runs)

    @property
    def spread(self) -> float | None:
        """The sample standard deviation over the runs; one run has none."""
        return statistics.stdev(self.runs) if len(self.runs) > 1 else None


@dataclass(frozen=True)
class ParserStudy:
    treebank: str
    seed: int
    epochs: int
    train_words: int
    test_words: int  # those that UAS counts
    ud: SchemeResult | None  # None if no rule changes anything, so that there is nothing to compare
    transformed: tuple[SchemeResult, ...]
    unchanged: tuple[str, ...]  # the rules left out because they change nothing
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        about = {key: value for key, value in asdict(self).items() if key not in ("ud", "transformed")}
        return about | {"results": [_compared(self.ud, scheme) for scheme in self.transformed if self.ud]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "ParserStudy":
        rows = stored["results"]
        return cls(
            **{key: stored[key] for key in ("treebank", "seed", "epochs", "train_words", "test_words")},
            ud=SchemeResult(UD, 0, tuple(rows[0]["runs_ud"]), rows[0]["measures_ud"]) if rows else None,
            transformed=tuple(
                SchemeResult(
                    row["rule"],
                    row["changed_heads"],
                    tuple(row["runs_transformed"]),
                    row["measures_transformed"],
                )
                for row in rows
            ),
            unchanged=tuple(stored["unchanged"]),
            notes=tuple(stored["notes"]),
        )


def _compared(ud: SchemeResult, transformed: SchemeResult) -> dict[str, Any]:
    row: dict[str, Any] = {"rule": transformed.rule, "changed_heads": transformed.changed_heads}
    for figure in ("uas", "spread", "runs", "measures"):
        row |= {f"{figure}_ud": getattr(ud, figure), f"{figure}_transformed": getattr(transformed, figure)}
    return row
