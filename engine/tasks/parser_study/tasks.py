"""The study's units of work. Each carries its data and touches no file, so it can run on any machine."""

import hashlib
from dataclasses import dataclass

from engine.progress import Progress, silent
from engine.tasks.parser_study.learnability.measures import learnability
from engine.tasks.parser_study.parser.arc_eager import METHOD, attachment_score, parse, train
from engine.tasks.parser_study.parser.encoding import EncodedTrees

MEASURES_METHOD = 1  # raise it with any change that alters a measure

Figures = dict[str, float]


@dataclass(frozen=True, eq=False)
class Training:
    train: EncodedTrees
    test: EncodedTrees
    seed: int
    epochs: int

    @property
    def key(self) -> str:
        return _digest(f"training {METHOD} {self.seed} {self.epochs}", self.train, self.test)

    @property
    def cost(self) -> int:
        return len(self.train.forms) * self.epochs

    def run(self, progress: Progress = silent) -> Figures:
        weights = train(self.train, self.seed, self.epochs, progress)
        return {"uas": attachment_score(parse(weights, self.test), self.test)}


@dataclass(frozen=True, eq=False)
class Measuring:
    train: EncodedTrees
    dev: EncodedTrees

    @property
    def key(self) -> str:
        return _digest(f"measuring {METHOD} {MEASURES_METHOD}", self.train, self.dev)

    @property
    def cost(self) -> int:
        return len(self.train.forms)  # about as long as one epoch

    def run(self, progress: Progress = silent) -> Figures:
        return learnability(self.train, self.dev)


Task = Training | Measuring


def _digest(settings: str, *corpora: EncodedTrees) -> str:
    """The rewritten trees stand for the treebank, the rule and its options together."""
    digest = hashlib.sha256(settings.encode())
    for corpus in corpora:
        for column in corpus:
            digest.update(f" {len(column)} ".encode() + column.astype("<i4").tobytes())
    return digest.hexdigest()
