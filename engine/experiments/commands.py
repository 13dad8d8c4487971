"""The command lines that give a page's numbers again."""

import shlex
from collections.abc import Callable, Iterable

from engine.experiments.find.finding import Question
from engine.experiments.stimuli.measures import Outcome
from engine.treebank.sentence import Treebank


def find_line(question: Question, file_of: Callable[[Treebank], tuple[str, str | None]]) -> str:
    """`file_of` gives a treebank's file and its encoding."""
    study = question.study
    source, encoding = file_of(study.treebank)
    options = [
        ("pair", ",".join(question.pair)),
        *(("model", spec.name) for spec in study.models),
        ("scheme", study.scheme.second_gold and file_of(study.scheme.second_gold)[0]),
        *(("scheme", rule) for rule in study.scheme.rules),
        ("sample", study.selection.sample),
        ("encoding", encoding),
    ]
    line = _line("find", source, [question.pattern.text], options)
    return f"{line} --cached" if question.cached else line


def stimuli_line(outcome: Outcome, file_name: str) -> str:
    language = outcome.stimuli.language
    options = [
        *(("model", spec.name) for spec in outcome.models),
        ("language", language != "en" and language),
    ]
    return _line("stimuli", file_name, [], options)


def _line(command: str, source: str, arguments: list[str], options: Iterable[tuple[str, object]]) -> str:
    flags = (word for name, value in options if value for word in (f"--{name}", str(value)))
    return shlex.join(
        ["cpmi", command, f"./{source}" if source.startswith("-") else source, *arguments, *flags]
    )
