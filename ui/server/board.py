"""The sentences that a teacher has set, with their answers. They last as long as the server runs."""

import threading
import uuid

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from engine.errors import CpmiError
from engine.tasks.lesson.answers import Question
from engine.tasks.sentence.input import Choice


class Board:
    def __init__(self) -> None:
        self.questions: dict[str, Question] = {}  # by their names in links; replaced, never changed
        self.current = ""
        self._call = ""  # new each time that a sentence is set
        self._heard: dict[str, str] = {}  # student → the last call that they followed
        self._lock = threading.Lock()

    def ask(self, choice: Choice) -> None:
        """A sentence that was set before keeps its answers."""
        if len(choice.sentence.scored) < 2:
            raise CpmiError("There is nothing to link: a tree needs two words that are not punctuation.")
        with self._lock:
            earlier = (each for each in self.questions.values() if each.choice.sentence == choice.sentence)
            question = next(earlier, Question(len(self.questions) + 1, choice, choice.sentence))
            name = f"class-{question.number}"
            self.questions = self.questions | {name: question}
            self.current, self._call = name, uuid.uuid4().hex

    def clear(self) -> None:
        with self._lock:
            self.questions, self.current, self._heard = {}, "", {}

    def note_opened(self, name: str, student: str) -> None:
        if name == self.current:
            self._heard[student] = self._call

    def heard_by(self, student: str) -> str:
        return self._heard.get(student, "")

    def notice(self) -> dict[str, str]:
        """What every student may know. Empty if nothing is set."""
        with self._lock:
            question = self.questions.get(self.current)
            return (
                {"call": self._call, "name": self.current, "text": question.sentence.text} if question else {}
            )


BOARD = Board()


async def _notice(request: Request) -> JSONResponse:
    return JSONResponse(BOARD.notice(), headers={"cache-control": "no-store"})


# Students' pages ask here every few seconds. As reruns of a fragment, that alone would keep a core busy.
NOTICE_ROUTE = Route("/set-sentence", _notice)
