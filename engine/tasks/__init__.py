"""One folder a question, with light `options`, and a `task` whose `run` takes them to a `Report`."""

from importlib import import_module
from types import ModuleType

from engine.report.options import TaskOptions

FOLDERS = {  # by command
    "parse": "sentence",
    "eval": "evaluate",
    "tune": "tune",
    "find": "find",
    "stimuli": "stimuli",
    "schemes": "parser_study",
}


def options_of(command: str) -> type[TaskOptions]:
    return import_module(f"{__name__}.{FOLDERS[command]}.options").Options


def task_of(command: str) -> ModuleType:
    return import_module(f"{__name__}.{FOLDERS[command]}.task")
