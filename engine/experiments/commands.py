"""The command lines that give a page's numbers again."""

import shlex
from collections.abc import Callable, Iterable

from engine.experiments.find.finding import Finding
from engine.experiments.stimuli.measures import Outcome
from engine.treebank.sentence import Treebank


def find_line(finding: Finding, file_of: Callable[[Treebank], tuple[str, str | None]]) -> str:
    """`file_of` gives a treebank's file and its encoding."""
    question, study = finding.question, finding.study
    source, encoding = file_of(study.treebank)
    options = [
        ("pair", ",".join(question.pair)),
        *(("model", spec.name) for spec in study.models),
        ("scheme", study.scheme.second_gold and file_of(study.scheme.second_gold)[0]),
        *(("scheme", rule) for rule in study.scheme.rules),
        ("sample", study.selection.sample),
        ("every", study.selection.every),
        ("encoding", encoding),
    ]
    line = _line("find", source, [question.pattern.text], options)
    flags = {"--whole": question.whole, "--no-normalize": not study.treebank.normalized}
    return " ".join([line, *(flag for flag, given in flags.items() if given)])


def stimuli_line(outcome: Outcome, file_name: str, encoding: str | None) -> str:
    options = [
        *(("model", spec.name) for spec in outcome.models),
        ("language", outcome.stimuli.language),
        ("encoding", encoding),
    ]
    return _line("stimuli", file_name, [], options)


def _line(command: str, source: str, arguments: list[str], options: Iterable[tuple[str, object]]) -> str:
    flags = (word for name, value in options if value for word in (f"--{name}", str(value)))
    return shlex.join(
        ["cpmi", command, f"./{source}" if source.startswith("-") else source, *arguments, *flags]
    )
