"""A class's drawings of a sentence, tallied into arcs and tables that name nobody."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from engine.errors import CpmiError
from engine.report.diagram import Arc, Diagram, Kind, Tier
from engine.scoring.scores import Scores
from engine.tasks.sentence.input import Choice
from engine.treebank.sentence import Edge, Sentence

WHOLE_CLASS = 2.4  # the weight of an arc that everyone drew; neighbouring ends then just stay apart
RARE = 0.05  # a large class draws nearly every pair once, which would bury the rest
HANDED_IN = "You have seen the solution, so this tree is handed in. Choose another sentence to draw more."
_MAY_BE_UNKNOWN = {"in_reference": "boolean", "in_model": "boolean"}
_ARC = ("low", "high", "low_word", "high_word", *_MAY_BE_UNKNOWN)


@dataclass(eq=False)
class Question:
    """A sentence that is set for a class. Any thread may answer it."""

    number: int
    choice: Choice
    sentence: Sentence  # with its reference tree, once that is known
    scores: Scores | None = None
    _drawings: dict[str, tuple[Edge, ...]] = field(default_factory=dict)
    _handed_in: set[str] = field(default_factory=set)

    def drawing(self, student: str) -> list[Edge]:
        return list(self._drawings.get(student, ()))

    def answer(self, student: str, links: Iterable[Edge]) -> None:
        """It replaces their earlier answer."""
        if self.is_handed_in(student):
            raise CpmiError(HANDED_IN)
        self._drawings[student] = tuple(links)

    def hand_in(self, student: str) -> None:
        """Once they see the solution, a finished tree stays as it is, or the class would seem to agree."""
        if self._is_finished(self.drawing(student)):
            self._handed_in.add(student)

    def is_handed_in(self, student: str) -> bool:
        return student in self._handed_in

    @property
    def answers(self) -> dict[str, tuple[Edge, ...]]:
        """Of those who have drawn a link."""
        return {student: links for student, links in self._drawings.copy().items() if links}

    @property
    def finished(self) -> int:
        return sum(map(self._is_finished, self.answers.values()))

    def shares(self) -> dict[Edge, float]:
        """For each arc that was drawn, the share of the answers that have it."""
        answers = self.answers.values()
        counts = Counter(link for links in answers for link in links)
        return {edge: counts[edge] / len(answers) for edge in sorted(counts)}

    def _is_finished(self, links: Sequence[Edge]) -> bool:
        return len(links) == len(self.sentence.scored) - 1


def class_diagram(question: Question, judged: bool = False) -> Diagram:
    """Each arc is as thick as its share. Unless `judged`, nothing gives the reference tree away."""
    sentence, shares, title = question.sentence, question.shares(), "The class"
    kinds, key = dict.fromkeys(shares, Kind.PLAIN), tuple[tuple[Kind, str], ...]()
    if judged and shares and sentence.has_tree:
        kinds = {edge: Kind.MATCH if edge in sentence.edges else Kind.MISS for edge in shares}
        key = ((Kind.MATCH, f"in the {sentence.noun} tree"), (Kind.MISS, "not in it"))
        title += f": {sum(shares.get(edge, 0) for edge in sentence.edges):.1f} of {len(sentence.edges)}"
    arcs = (
        Arc(*edge, f"{share:.0%}", kinds[edge], WHOLE_CLASS * share)
        for edge, share in shares.items()
        if share >= RARE
    )
    return Diagram(sentence.words, sentence.punctuation, Tier(title, tuple(arcs), key=key))


def answers_table(questions: Sequence[Question]) -> pd.DataFrame:
    """A row for each link of each student, who has the same number in every sentence."""
    answers = {question: question.answers for question in questions}
    # By their random names, since the order of arrival could tell who is who.
    students = sorted({student for each in answers.values() for student in each})
    rows = (
        (question.number, question.sentence.text, number, *_arc(question, link))
        for question in questions
        for number, student in enumerate(students, 1)
        for link in sorted(answers[question].get(student, ()))
    )
    return pd.DataFrame(rows, columns=["sentence", "text", "student", *_ARC]).astype(_MAY_BE_UNKNOWN)


def shares_table(questions: Sequence[Question]) -> pd.DataFrame:
    """A row for each arc that a student, the reference tree or the model has."""
    rows: list[tuple[object, ...]] = []
    for question in questions:
        sentence, shares, count = question.sentence, question.shares(), len(question.answers)
        edges = sentence.edges.union(shares, question.scores.edges() if question.scores else ())
        rows += (
            (question.number, sentence.text, *_arc(question, edge), count, shares.get(edge, 0.0))
            for edge in sorted(edges)
            if count
        )
    return pd.DataFrame(rows, columns=["sentence", "text", *_ARC, "answers", "share"]).astype(_MAY_BE_UNKNOWN)


def _arc(question: Question, edge: Edge) -> tuple[object, ...]:
    sentence, scores = question.sentence, question.scores
    in_reference = edge in sentence.edges if sentence.has_tree else None
    return *edge, *(sentence.words[word] for word in edge), in_reference, scores and edge in scores.edges()
