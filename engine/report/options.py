"""The options of a task. A field is the one place for an option's name, type, default, bound and help.

Flags, keywords, link parameters, `record.json`, the signature and the manual are made from the fields.
"""

import os
import reprlib
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from engine.errors import CpmiError

Names = tuple[str, ...]
Given = Any  # a name or, from Python and the pages, the thing itself: a treebank, a model, a table
_KINDS = {bool: "True or False", int: "a whole number", str: "a string", tuple: "a name or a list of names"}


def option(default: Any, text: str, *, least: int | None = None, **use: Any) -> Any:
    """A field. With `...` as its default, it is one of the command's arguments. `Option` explains `use`."""
    return Field(default, description=text, ge=least, json_schema_extra={"least": least, **use})


@dataclass(frozen=True)
class Option:
    """A field, as the front ends read it."""

    name: str
    text: str
    default: Any
    kind: type  # bool, int, str, or tuple for several
    choices: Names
    takes_objects: bool
    least: int | None
    flag: str = ""  # where it is not the name
    metavar: str = ""
    commas: bool = False  # several are written A,B and not by repeating the flag
    moves: bool = True  # it can change a number, so it is in the signature and in links
    said: str | None = None  # its sentence in the methods paragraph, with {} for the value

    @property
    def is_argument(self) -> bool:
        return self.default is ...

    @property
    def key(self) -> str:
        """Its name in a link."""
        return self.flag or self.name

    @property
    def switch(self) -> str:
        """The flag that departs from the default."""
        return f"--{'no-' * (self.default is True)}{self.key.replace('_', '-')}"

    def is_default(self, value: Any) -> bool:
        return tuple(value or ()) in (self.default, ()) if self.kind is tuple else value == self.default

    def words(self, value: Any) -> list[str]:
        """As a command line has it."""
        if self.is_argument:
            return [f"./{value}" if value.startswith("-") else value]
        if self.kind is bool:
            return [self.switch]
        several = [",".join(value)] if self.commas else value if self.kind is tuple else [value]
        return [word for each in several for word in (self.switch, str(each))]


def name_of(thing: Given) -> str:
    """What opens a treebank, a model or stimuli again."""
    from engine.treebank.load import with_split

    return thing if isinstance(thing, str) else with_split(thing.name, getattr(thing, "split", ""))


class TaskOptions(BaseModel):
    """A subclass's docstring is its command's help. A wrong value is refused by the option's name."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", defer_build=True)
    task: ClassVar[str]  # the command's name
    tables: ClassVar[Names]  # those of its report, whose files are checked before the work
    product: ClassVar[str] = ""  # the attachment of its report that -o writes

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise CpmiError(self._refusal(error.errors()[0], values)) from None

    @classmethod
    @cache
    def table(cls) -> dict[str, Option]:
        """The arguments come first, then the task's own options, then those that it inherits."""
        names = (name for each in cls.__mro__ for name in vars(each).get("__annotations__", ()))
        options = [_read(name, cls.model_fields[name]) for name in names if name in cls.model_fields]
        arguments = [each for each in reversed(options) if each.is_argument]
        return {each.name: each for each in (*arguments, *options)}

    @classmethod
    def taken_from(cls, other: "TaskOptions") -> Self:
        """With the values of the options that the two have in common."""
        return cls(**{name: value for name, value in other if name in cls.model_fields})

    def changed(self, **values: Any) -> Self:
        return type(self)(**dict(self) | values)

    def written(self, named: Callable[[Given], str] = name_of) -> dict[str, Any]:
        """Those that can move a number, as JSON holds them."""
        values = {}
        for name, each in self.table().items():
            value, plain = getattr(self, name), named if each.takes_objects else lambda value: value
            if each.moves:
                values[name] = [*map(plain, value or ())] if each.kind is tuple else plain(value)
        return values

    def command(self, named: Callable[[Given], str] = name_of) -> str:
        """The command line that gives the same numbers. Options at their defaults are left out."""
        table, words = self.table(), ["cpmi", self.task]
        for name, value in self.written(named).items():
            words += table[name].words(value) if not table[name].is_default(value) else []
        return shlex.join(words)

    def signature(self, versions: Mapping[str, str]) -> str:
        """After sacreBLEU's. `versions` has the revision of each model. Of a path, it shows only the end."""

        def short(thing: Given) -> str:
            name = name_of(thing)
            tail = f"@{versions[name][:7]}" if versions.get(name) else ""
            return (PurePath(name).name if PurePath(name).is_absolute() else name) + tail

        values = {name: value for name, value in self.written(short).items() if value not in (None, "", [])}
        return "|".join(f"{name}:{in_words(value, '+')}" for name, value in values.items())

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: Any, info: ValidationInfo) -> Any:
        """NumPy's numbers count as numbers, paths as names, and one name as a list of one."""
        each = cls.table()[info.field_name or ""]
        value = _plain(value)
        if each.kind is tuple and value is not None:
            if each.commas and isinstance(value, str):
                return tuple(filter(None, map(str.strip, value.split(","))))
            is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
            return tuple(map(_plain, value)) if is_several and not callable(value) else (value,)
        if each.kind is int and isinstance(value, float) and value.is_integer():
            return int(value)
        if each.kind is bool and isinstance(value, int) and value in (0, 1):
            return bool(value)
        return each.default if each.kind is tuple else value

    @classmethod
    def _refusal(cls, error: Any, values: Mapping[str, Any]) -> str:
        if (each := cls.table().get(name := error["loc"][0])) is None:
            return f"{cls.task} has no option {name!r}."
        wanted = f"one of {', '.join(each.choices)}" if each.choices else _KINDS[each.kind]
        wanted = f"{each.least} or more" if error["type"] == "greater_than_equal" else wanted
        return f"{name} must be {wanted}, not {shown(values.get(name))}."


def in_words(value: Any, between: str = ", ") -> str:
    """On one line."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join((between.join(value) if isinstance(value, list | tuple) else str(value)).split())


def shown(value: object) -> str:
    return " ".join(reprlib.repr(value).split())


def _read(name: str, field: Any) -> Option:
    kind = field.annotation
    if get_origin(kind) in (Union, UnionType):
        [kind] = (each for each in get_args(kind) if each is not NoneType)
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    takes_objects = Any in (kind, *get_args(kind))
    kind = str if choices or kind is Any else get_origin(kind) or kind
    default = ... if field.is_required() else field.default
    return Option(name, field.description, default, kind, choices, takes_objects, **field.json_schema_extra)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return value.item() if getattr(value, "ndim", None) == 0 else value
