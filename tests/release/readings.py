"""Running a command as a user does, and reading what it writes into plain values that can be compared."""

import csv
import io
import json
import math
import re
import sys
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from importlib import metadata
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import safetensors.numpy

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.json"))
TOLERANCE = 1e-3  # float32 sums differ between processors


def run(*arguments):
    """The exit code, standard output and standard error of `cpmi`, in this process."""
    [command] = metadata.entry_points(group="console_scripts", name="cpmi")
    out, err, code = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.TextIOWrapper(io.BytesIO(), "utf-8"), 0
    with patch.object(sys, "argv", ["cpmi", *arguments]), redirect_stdout(out), redirect_stderr(err):
        try:
            command.load()()
        except SystemExit as stop:
            code = stop.code or 0
    for stream in (out, err):
        stream.seek(0)
    return code, out.read(), err.read()


def printed(*arguments):
    code, out, err = run(*arguments)
    assert code == 0, err
    return out


def missing(recorded, given, place=""):
    """Each thing in the recorded answer that today's lacks or has otherwise. Dictionaries may gain keys."""
    if isinstance(recorded, dict) and isinstance(given, dict):
        for key, value in recorded.items():
            yield from (
                missing(value, given[key], f"{place}/{key}") if key in given else [f"{place}/{key} is gone"]
            )
    elif isinstance(recorded, list) and isinstance(given, list) and len(recorded) == len(given):
        for at, pair in enumerate(zip(recorded, given, strict=True)):
            yield from missing(*pair, f"{place}/{at}")
    elif isinstance(recorded, float) and isinstance(given, float | int):
        if not math.isclose(recorded, given, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield f"{place} was {recorded} and is {given}"
    elif recorded != given:
        yield f"{place} was {recorded!r:.200} and is {given!r:.200}"


def plain(value):
    """As JSON holds it: lists for tuples and arrays, None for NaN, and no more digits than are compared."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, 5)
    return value


def numbers(text):
    return [float(each) for each in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def columns(text):
    """A CSV file by column name."""
    header, *rows = list(csv.reader(io.StringIO(text.removeprefix("\ufeff")))) or [[]]
    return {name: [_cell(row[at]) for row in rows] for at, name in enumerate(header)}


def _cell(text):
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def heads(conllu):
    """Form, head and label of each word."""
    rows = (line.split("\t") for line in conllu.splitlines() if "\t" in line)
    return [f"{row[1]} {row[6]} {row[7]}" for row in rows]


def arcs(svg):
    drawn = (each for each in ElementTree.fromstring(svg).iter() if "data-low" in each.attrib)
    return sorted(f"{each.get('data-low')}-{each.get('data-high')}" for each in drawn)


def flags(*command):
    """Each flag in a command's help: whether it takes a value, its choices and its default."""
    options = printed(*command, "--help").partition("\nOptions:\n")[2].partition("\n\nCommands:")[0]
    found = {}
    for entry in re.split(r"^  (?=-)", options, flags=re.MULTILINE)[1:]:
        names, value, about = re.match(r"((?:,? ?-[\w-]+)+)(?: (\S+))?(.*)", entry, re.DOTALL).groups()
        facts = {"takes a value": bool(value), "required": "[required]" in about}
        if "|" in (value or ""):
            facts["choices"] = dict.fromkeys(value.strip("<>[]").split("|"), True)
        if default := re.search(r"\[default: ([^\s\];]+)[\];]", " ".join(about.split())):
            facts["default"] = default[1]
        found |= dict.fromkeys(names.split(", "), facts)
    return found


def keys_in_pack(path):
    """Each model's identity, and the keys of its tables."""
    with zipfile.ZipFile(path) as pack:
        models = json.loads(pack.read("manifest.json"))["models"]
        arrays = {
            json.dumps(model["identity"], sort_keys=True): safetensors.numpy.load(pack.read(model["file"]))
            for model in models
        }
    return {
        identity: dict.fromkeys(sorted({name.partition("/")[0] for name in names}), True)
        for identity, names in arrays.items()
    }
