"""A task's options on a page. Those without a control of their own get one here, and a link parameter."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

import streamlit as st

from engine.models.families.recipe import split_variant
from engine.models.spec import ModelSpec
from engine.report.options import Given, Option, TaskOptions, name_of
from engine.tasks.options import rules_in
from engine.treebank.sentence import Treebank
from ui.runtime import library
from ui.server.library import Upload
from ui.server.uploads import upload_of
from ui.state import kept, remembered
from ui.text import plain
from ui.treebanks import open_treebank, upload_named

Options = TypeVar("Options", bound=TaskOptions)
LARGEST, MOST_NAMES, CONTROL_WIDTH = 10**9, 20, 130


def linked(kind: type[Options], **given: Any) -> Options:
    """What is not `given` comes from the link. A name there opens a treebank on offer, never a path."""
    values = {}
    for each in _others(kind, given):
        value = declared(each)
        if each.takes_objects:
            value = [name if rules_in(name) else open_treebank(name) for name in value[:MOST_NAMES]]
        if value != _blank(each):
            values[each.name] = value
    return kind(**values, **given)


def more_options(
    kind: type[TaskOptions], given: Collection[str], first: Callable[[], object] = tuple
) -> None:
    """What `first` draws, and a control for each option that is not `given`."""
    others = list(_others(kind, given))
    changed = sum(declared(each) != _blank(each) for each in others)
    label = f"More options ({changed} set)" if changed else "More options"
    if (more := st.expander(label, key="_more options", on_change="rerun")).open:
        with more, st.container(horizontal=True, vertical_alignment="bottom"):
            first()
            for each in others:
                with st.container(width=CONTROL_WIDTH):
                    _control(each)


def declared(option: Option, valid: Collection[Any] | Callable[[Any], bool] | None = None) -> Any:
    """Its value in the link. `valid` is for a page that allows less than the option does."""
    bounds = range(_least(option), LARGEST) if option.kind is int else option.choices or None
    return remembered(option.key, _blank(option), valid or bounds)


def reproduction(options: TaskOptions) -> tuple[str, str]:
    """The command that gives the same numbers, and which uploads it needs under another name."""
    files = dict[str, Upload]()

    def file_name(thing: Given) -> str:
        upload = upload_of(library(), thing) if isinstance(thing, ModelSpec) else None
        if not (upload := upload_named(thing.name) if isinstance(thing, Treebank) else upload):
            return name_of(thing)
        is_taken = files.setdefault(upload.file_name, upload) != upload
        files[name := f"{upload.number}-{upload.file_name}" if is_taken else upload.file_name] = upload
        return name + split_variant(thing.name)[1]

    command = options.command(file_name)
    renamed = (f"Save {each.title} as {name}." for name, each in files.items() if name != each.file_name)
    return command, " ".join(renamed)


def show_command(options: TaskOptions) -> None:
    command, renamings = reproduction(options)
    st.code(command, "bash", wrap_lines=True)
    if renamings:
        st.caption(plain(renamings))


def _others(kind: type[TaskOptions], given: Collection[str]) -> Iterator[Option]:
    return (each for name, each in kind.table().items() if each.moves and name not in given)


def _blank(option: Option) -> Any:
    """Its default, in a form that a widget and a link can hold."""
    if option.kind is tuple:
        return ",".join(option.default) if option.commas else list(option.default or ())
    return option.kind() if option.default is None else option.default


def _least(option: Option) -> int:
    return 0 if option.default is None else option.least or 0


def _control(option: Option) -> None:
    label = option.name.replace("_", " ").capitalize()
    hint = f"Off: {option.text}" if option.default is True else option.text
    if option.kind is bool:
        st.toggle(label, help=hint, **kept(option.key))
    elif option.kind is int:
        hint += " 0 leaves it open." * (option.default is None)
        st.number_input(label, _least(option), LARGEST - 1, help=hint, **kept(option.key))
    elif option.choices:
        st.selectbox(label, option.choices, help=hint, **kept(option.key))
    elif option.kind is tuple and not option.commas:
        st.multiselect(label, declared(option), accept_new_options=True, help=hint, **kept(option.key))
    else:
        st.text_input(label, help=hint, **kept(option.key))
