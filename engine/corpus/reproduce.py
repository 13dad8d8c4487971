"""The command line that gives a study's numbers again."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict

from engine.corpus.study import Study
from engine.scoring.request import DEFAULT_SETTINGS
from engine.trees.decoding import DEFAULT_DECODING


def command_line(study: Study, source: str, encoding: str | None = None, versus: Sequence[str] = ()) -> str:
    """`source` is the treebank as `cpmi eval` takes it. Settings at their defaults are left out."""
    selection = asdict(study.selection) | {"ids": ",".join(study.selection.ids) or None}
    options = [
        ("encoding", encoding),
        *(("model", spec.name) for spec in study.models),
        *_changed(study.decoding, DEFAULT_DECODING, "decoder", "symmetrize"),
        *_changed(study.settings, DEFAULT_SETTINGS, "context", "precision", "seed"),
        *((name.replace("_", "-"), value) for name, value in selection.items()),
        *(("scheme", name) for name in study.scheme.names),
        *(("versus", name) for name in versus),
    ]
    words = ["cpmi", "eval", f"./{source}" if source.startswith("-") else source]
    words += [word for name, value in options if value is not None for word in (f"--{name}", str(value))]
    flags = {"--abs": study.decoding.absolute, "--no-normalize": not study.treebank.normalized}
    return shlex.join(words + [flag for flag, given in flags.items() if given])


def _changed(chosen: object, default: object, *names: str) -> list[tuple[str, object]]:
    return [
        (name, getattr(chosen, name)) for name in names if getattr(chosen, name) != getattr(default, name)
    ]
