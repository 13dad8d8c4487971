"""Stimuli, on their way into a library and out of it."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import PurePath
from typing import Any

import pandas as pd

from engine.errors import CpmiError
from engine.tasks.stimuli.design import (
    EXAMPLE,
    FACTORIAL_EXAMPLE,
    WIDEST,
    Form,
    Limits,
    read_stimuli,
    stimuli_from_table,
)
from engine.tasks.stimuli.materials import Stimuli
from engine.tasks.stimuli.sheets import read_text
from engine.tasks.stimuli.syntaxgym import is_suite, suite_objects
from ui.server.library import Library, Upload
from ui.server.policy import Policy

STIMULI = "stimuli"
EXAMPLES = {"": FACTORIAL_EXAMPLE, "agreement": EXAMPLE}  # by their names in a link
_read = lru_cache(maxsize=32)(read_stimuli)


def limits_of(policy: Policy) -> Limits:
    size = min(WIDEST.bytes, policy.max_upload_mb * 10**6)
    return Limits(policy.max_stimuli or WIDEST.sentences, policy.max_words, size)


def add_stimuli(library: Library, policy: Policy, file_name: str, data: bytes, form: Form) -> Upload:
    """A file that is refused is not kept. One in a layout that the user names is kept in the usual one."""
    policy.check_upload(len(data))
    table = _read(data, file_name, form, limits_of(policy)).table
    if form.columns or form.separator or form.region_names:
        return add_edited(library, policy, f"{PurePath(file_name).stem}-long.csv", table, form.language)
    return library.add(STIMULI, file_name, data, form.encoding or "")


def add_suites(library: Library, policy: Policy, files: Mapping[str, bytes], language: str | None) -> Upload:
    """They are kept as one file that lists them, so that the limits hold for all together."""
    policy.check_upload(sum(map(len, files.values())))
    suites, room = list[Any](), limits_of(policy).bytes
    for name, data in sorted(files.items()):
        if not is_suite(text := read_text(data, name, None, limits_of(policy).bytes)):
            raise CpmiError(f"{name} is no SyntaxGym suite. Upload it by itself.")
        if (room := room - len(text)) < 0:
            raise CpmiError(
                f"Together the suites are past the limit of {limits_of(policy).bytes / 1e6:g} MB."
            )
        suites += suite_objects(text, name)
    return add_stimuli(library, policy, "suites.json", json.dumps(suites).encode(), Form(language))


def add_edited(
    library: Library, policy: Policy, file_name: str, table: pd.DataFrame, language: str | None
) -> Upload:
    checked = stimuli_from_table(table, "The table", form := Form(language), limits_of(policy)).table
    return add_stimuli(library, policy, file_name, checked.to_csv(index=False).encode(), form)


def stimuli_file(library: Library, name: str) -> tuple[bytes, str, str | None]:
    """An upload's content, file name and encoding, by its name in a link."""
    if example := EXAMPLES.get(name):
        return example.read_bytes(), example.name, None
    upload = library.require(STIMULI, name)
    return library.read(upload), upload.file_name, upload.encoding or None


def open_stimuli(library: Library, policy: Policy, name: str, language: str | None, **form: Any) -> Stimuli:
    """`form` has further fields of `Form`."""
    data, file_name, encoding = stimuli_file(library, name)
    return _read(data, file_name, Form(language, encoding, **form), limits_of(policy))
