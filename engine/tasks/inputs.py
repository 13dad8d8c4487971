"""The files that a command reads, which none of its outputs may replace."""

from collections.abc import Iterable
from pathlib import Path

from engine.models.spec import ModelSpec
from engine.report.options import TaskOptions
from engine.schemes.rules import RULES
from engine.treebank.load import source_files


def task_inputs(options: TaskOptions) -> list[Path]:
    """Whatever its options name that may be a file, or a treebank's files."""
    given = (getattr(options, name) for name, each in options.table().items() if each.takes_objects)
    things = [thing for each in given for thing in (each if isinstance(each, tuple) else [each])]
    names = [each for each in things if isinstance(each, str) and "\0" not in each]
    specs = (each for each in things if isinstance(each, ModelSpec))
    return input_files(names, specs)


def input_files(treebanks: Iterable[str] = (), models: Iterable[ModelSpec] = ()) -> list[Path]:
    """`treebanks` are as the user named them; a rule's name among them is passed over."""
    files = [path for name in treebanks if name not in RULES for path in source_files(name)]
    for spec in (each for model in models for each in (model, *model.models)):
        files += filter(None, (spec.weights, Path(spec.name)))
        if spec.source and Path(spec.source).is_dir():
            files += Path(spec.source).iterdir()
    return files
