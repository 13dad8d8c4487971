"""Score tables as named arrays, the form in which the cache and packs store them.

`values` is float32 [target, hidden], with NaN for what is not computed yet. The others are optional, and
`ScoreTable` explains them: `pieces` and `unknown` are int32, `rounded` is bool, `boundaries` is
float32, and `parse` is JSON as bytes. A reader passes over those that it does not know.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray

from engine.models.protocol import Parse, ScoreTable


def to_arrays(table: ScoreTable) -> dict[str, NDArray]:
    arrays: dict[str, NDArray] = {"values": np.ascontiguousarray(table.values, np.float32)}
    if len(table.pieces):
        arrays["pieces"] = np.ascontiguousarray(table.pieces, np.int32)
    if table.unknown:
        arrays["unknown"] = np.array(table.unknown, np.int32)
    if table.parse:
        arrays["parse"] = np.frombuffer(json.dumps(asdict(table.parse)).encode(), np.uint8)
    if table.rounded is not None:
        arrays["rounded"] = np.ascontiguousarray(table.rounded)
    if table.boundaries is not None:
        arrays["boundaries"] = np.ascontiguousarray(table.boundaries, np.float32)
    return arrays


def from_arrays(arrays: Mapping[str, NDArray]) -> ScoreTable:
    """Raises KeyError, TypeError or ValueError if they are not a table's."""
    values = arrays["values"]
    if values.ndim != 2 or values.shape[0] != values.shape[1] or values.dtype != np.float32:
        raise ValueError("a table is a square of float32")
    parse = None
    if "parse" in arrays:
        parse = Parse(
            **{name: tuple(column) for name, column in json.loads(arrays["parse"].tobytes()).items()}
        )
    pieces = arrays.get("pieces", np.zeros(0, np.int32)).reshape(-1, 3)
    unknown = tuple(arrays["unknown"].tolist()) if "unknown" in arrays else ()
    rounded = arrays["rounded"].astype(bool).reshape(values.shape) if "rounded" in arrays else None
    boundaries = arrays["boundaries"].reshape(len(values) + 1) if "boundaries" in arrays else None
    return ScoreTable(values, pieces, unknown, parse, rounded, boundaries=boundaries)


def merged(old: ScoreTable | None, new: ScoreTable) -> ScoreTable:
    """The old table with its gaps filled from the new. A number changes only from rounded to exact."""
    if old is None or old.values.shape != new.values.shape:
        return new
    taken, rounded = np.isnan(old.values), None
    if old.rounded is not None or new.rounded is not None:
        was, now = (np.zeros_like(taken) if each.rounded is None else each.rounded for each in (old, new))
        taken |= was & ~now & ~np.isnan(new.values)
        rounded = np.where(taken, now, was)
    boundaries = new.boundaries if old.boundaries is None else old.boundaries
    return replace(
        new, values=np.where(taken, new.values, old.values), rounded=rounded, boundaries=boundaries
    )


def covers(table: ScoreTable | None, wanted: NDArray[np.bool_]) -> bool:
    return (
        table is not None and table.values.shape == wanted.shape and not np.isnan(table.values[wanted]).any()
    )
