"""The command line that gives a study's numbers again."""

import shlex
from dataclasses import asdict

from engine.corpus.fairness import bias_of
from engine.corpus.study import Study, Survey
from engine.scoring.request import DEFAULT_SETTINGS
from engine.trees.decoding import DEFAULT_DECODING


def command_line(study: Study, source: str, encoding: str | None = None, cached: bool = False) -> str:
    """`source` is the treebank as `cpmi eval` takes it. Settings at their defaults are left out."""
    selection = asdict(study.selection) | {"ids": ",".join(study.selection.ids) or None}
    options = [
        ("encoding", encoding),
        *(("model", spec.name) for spec in study.models),
        *_changed(study.decoding, DEFAULT_DECODING, "decoder", "symmetrize"),
        *_changed(study.settings, DEFAULT_SETTINGS, "context", "precision", "seed"),
        *((name.replace("_", "-"), value) for name, value in selection.items()),
        *(("scheme", name) for name in study.scheme.names),
    ]
    words = ["cpmi", "eval", f"./{source}" if source.startswith("-") else source]
    words += [word for name, value in options if value is not None for word in (f"--{name}", str(value))]
    flags = {"--abs": study.decoding.absolute, "--normalize": study.treebank.normalized, "--cached": cached}
    return shlex.join(words + [flag for flag, given in flags.items() if given])


def bias_warning(survey: Survey) -> str:
    """For the terminal and the report: that the sentences are no fair sample, and the flag for a fair one."""
    bias = bias_of(survey)
    if bias is None or bias.fair is None:
        return bias.note if bias else ""
    changed = _changed(bias.fair, survey.study.selection, "sample", "every")
    flags = " ".join(f"--{name} {value}" for name, value in changed if value)
    return f"{bias.note} {flags}{'' if bias.is_fair_scored else ' without --cached'} gives {bias.offer}."


def _changed(chosen: object, default: object, *names: str) -> list[tuple[str, object]]:
    return [
        (name, getattr(chosen, name)) for name in names if getattr(chosen, name) != getattr(default, name)
    ]
