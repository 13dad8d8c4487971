"""A run's `record.json`, read back: to cite the run, and to repeat it."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import CpmiError
from engine.files.run_folder import RECORD
from engine.report.options import TaskOptions
from engine.report.report import RECORD_VERSION, Record, Report
from engine.tasks import options_of, task_of
from engine.treebank.unpack import file_bytes

TOLERANCE = 1e-3  # another processor rounds in another way


def read_record(path: Path) -> tuple[Record, str]:
    """The record in a folder or a file, and its methods paragraph."""
    file = path / RECORD if path.is_dir() else path
    try:
        record = json.loads(file_bytes(file))
        if record["format"] > RECORD_VERSION:
            raise CpmiError(f"{file} is from a newer release; update CPMI Explorer.")
        record = _upgraded(record) if record["format"] == 1 else record
        return record, task_of(record["task"]).methods(record)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise CpmiError(f"{file} is not a record that --out wrote.") from error


def recorded_options(record: Record) -> TaskOptions:
    if record["format"] == 1:
        raise CpmiError(f"This run has the intervals of an earlier release. Run: {record['command']}")
    kind = options_of(record["task"])
    moving = (name for name, each in kind.table().items() if each.moves)  # so a record names no cluster
    return kind(**{name: value for name in moving if (value := record["options"].get(name, [])) != []})


def differences(record: Record, folder: Path, report: Report) -> Iterator[str]:
    """A line for each table whose numbers are not those in the record or in the folder's CSV files."""
    for name, rows in json.loads(json.dumps(report.record())).items():
        if name != "models" and isinstance(rows, list) and rows and isinstance(rows[0], dict):
            yield from _compared(f"{name} in {RECORD}", pd.DataFrame(record.get(name)), pd.DataFrame(rows))
    for name, part in report.parts.items():
        if (file := folder / f"{name}.csv").is_file():
            now = b"" if part.table.empty else part.csv().encode()
            yield from _compared(file.name, *(_table(each, part.table) for each in (file_bytes(file), now)))


def _table(content: bytes, like: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say where it comes from."""
    try:
        return pd.read_csv(io.BytesIO(content), low_memory=False).iloc[:, : like.shape[1]]
    except ValueError:  # it is empty, or no longer a table
        return pd.DataFrame()


def _compared(name: str, then: pd.DataFrame, now: pd.DataFrame) -> Iterator[str]:
    if then.shape != now.shape or set(then) != set(now):
        yield "{}: it had {:,} rows of {} columns, and has {:,} of {}.".format(name, *then.shape, *now.shape)
        return
    for column in now:
        old, new = then[column], now[column]
        are_numbers = all(pd.api.types.is_float_dtype(each) for each in (old, new))
        is_same = np.isclose(old, new, TOLERANCE, TOLERANCE) if are_numbers else old == new
        if len(changed := now.index[~(is_same | (old.isna() & new.isna()))]):
            yield f"{name}: {column} in row {changed[0] + 1} was {old[changed[0]]}, and is {new[changed[0]]}."
            return


def _upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """Format 1 named no task, and had its options in several places."""
    task = "stimuli" if "stimuli" in record else "find" if "pattern" in record else "eval"
    options = {"precision": "float32", **record["settings"], **record.get("selection", {})}
    options |= {"versus": record.get("versus", []), "normalize": record.get("normalized", task == "stimuli")}
    return record | {"task": task, "options": options}
