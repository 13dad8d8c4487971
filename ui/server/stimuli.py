"""Stimuli, on their way into a library and out of it."""

from functools import lru_cache
from pathlib import PurePath

import pandas as pd

from engine.tasks.stimuli.design import (
    EXAMPLE,
    WIDEST,
    Form,
    Limits,
    Stimuli,
    read_stimuli,
    stimuli_from_table,
)
from ui.server.library import Library, Upload
from ui.server.policy import Policy

STIMULI = "stimuli"
_read = lru_cache(maxsize=32)(read_stimuli)


def limits_of(policy: Policy) -> Limits:
    size = min(WIDEST.bytes, policy.max_upload_mb * 10**6)
    return Limits(policy.max_stimuli or WIDEST.sentences, policy.max_words, size)


def add_stimuli(library: Library, policy: Policy, file_name: str, data: bytes, form: Form) -> Upload:
    """A file that is refused is not kept. One with a column for each condition is kept in the usual form."""
    policy.check_upload(len(data))
    table = _read(data, file_name, form, limits_of(policy)).table
    if form.conditions:
        return add_edited(library, policy, f"{PurePath(file_name).stem}-long.csv", table, form.language)
    return library.add(STIMULI, file_name, data, form.encoding or "")


def add_edited(
    library: Library, policy: Policy, file_name: str, table: pd.DataFrame, language: str | None
) -> Upload:
    checked = stimuli_from_table(table, "The table", form := Form(language), limits_of(policy)).table
    return add_stimuli(library, policy, file_name, checked.to_csv(index=False).encode(), form)


def stimuli_file(library: Library, name: str) -> tuple[bytes, str, str | None]:
    """An upload's content, file name and encoding, by its name in a link. No name stands for the example."""
    if not name:
        return EXAMPLE.read_bytes(), EXAMPLE.name, None
    upload = library.require(STIMULI, name)
    return library.read(upload), upload.file_name, upload.encoding or None


def open_stimuli(
    library: Library, policy: Policy, name: str, language: str | None, normalize: bool = True
) -> Stimuli:
    data, file_name, encoding = stimuli_file(library, name)
    return _read(data, file_name, Form(language, encoding, (), normalize), limits_of(policy))
