"""The work between two 8-bit products, a row at a time so that each row is read from memory once.

A row is one token. `choice[row]` says which row of a base it is measured from. A product comes in
unscaled: its true value is `base[choice[row]] + scales[row] * products[row]`.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiled import compiled

Floats = NDArray[np.float32]
Codes = NDArray[np.uint8]
Choice = NDArray[np.int64]
F = np.float32  # a bare Python float would widen the whole loop to 64 bits

ZERO = 128  # the code of no difference
ROTATED_PLACES = 16  # a row's length must be a multiple of this
# x·P(x²)/Q(x²) is erf(x) within 5e-7 on ±4, highest power first. The coefficients are Eigen's.
_ERF_ABOVE = tuple(
    map(
        F,
        (
            -2.72614226e-10,
            2.77068142e-08,
            -2.10102402e-06,
            -5.69250639e-05,
            -7.34990630e-04,
            -2.95459981e-03,
            -1.60960333e-02,
        ),
    )
)
_ERF_BELOW = tuple(
    map(F, (-1.45660718e-05, -2.13374055e-04, -1.68282697e-03, -7.37332917e-03, -1.42647391e-02))
)

_ROWS, _ROW, _CHOICE, _CODES = "f4[:, ::1]", "f4[::1]", "i8[::1]", "u1[:, ::1]"
_compiled = partial(compiled, nogil=True, fastmath=True, error_model="numpy")


def kernel(*arguments: str) -> Any:
    """Compiled on import, so that the wait belongs to loading a model and not to its first sentence."""
    return _compiled(f"void({', '.join(arguments)})")


@_compiled()
def _mix_quarters(values: Floats, mixed: Floats) -> None:
    """The orthogonal 4 × 4 Hadamard transform, across the four quarters of a row."""
    size = len(values) // 4
    a, b, c, d = values[:size], values[size:], values[2 * size :], values[3 * size :]
    w, x, y, z = mixed[:size], mixed[size:], mixed[2 * size :], mixed[3 * size :]
    for at in range(size):
        w[at] = F(0.5) * (a[at] + b[at] + c[at] + d[at])
        x[at] = F(0.5) * (a[at] - b[at] + c[at] - d[at])
    for at in range(size):
        y[at] = F(0.5) * (a[at] + b[at] - c[at] - d[at])
        z[at] = F(0.5) * (a[at] - b[at] - c[at] + d[at])


@_compiled()
def _rotate_row(values: Floats, spare: Floats) -> None:
    _mix_quarters(values, spare)
    size = len(values) // 4
    for start in range(0, len(values), size):
        _mix_quarters(spare[start : start + size], values[start : start + size])


@kernel(_ROWS)
def rotate(rows: Floats) -> None:
    """Share each number out among 16 places of its row, in place. Dot products stay as they were.

    A few large numbers would otherwise set a row's scale and leave the rest only two or three bits.
    """
    spare = np.empty(rows.shape[1], F)
    for row in range(len(rows)):
        _rotate_row(rows[row], spare)


@_compiled()
def _quantise_row(difference: Floats, spare: Floats, codes: Codes) -> np.float32:
    _rotate_row(difference, spare)
    largest = np.int32(0)
    for at in range(len(codes)):  # as integers, since that order is the same and the loop then vectorises
        largest = max(largest, F(abs(difference[at])).view(np.int32))
    scale = max(np.int32(largest).view(F), F(1e-20)) / F(127)
    inverse = F(1) / scale
    for at in range(len(codes)):
        codes[at] = np.int32(difference[at] * inverse + F(ZERO + 0.5))
    return scale


@kernel(_ROWS, _ROWS, _CHOICE, _CODES, _ROW)
def quantise(values: Floats, base: Floats, choice: Choice, codes: Codes, scales: Floats) -> None:
    """Each row's difference from its base, rotated, as 8-bit `codes` with one scale."""
    difference, spare = np.empty(codes.shape[1], F), np.empty(codes.shape[1], F)
    for row in range(len(choice)):
        own, start = values[row], base[choice[row]]
        for at in range(len(own)):
            difference[at] = own[at] - start[at]
        scales[row] = _quantise_row(difference, spare, codes[row])


@kernel(_ROWS, _ROW, _ROWS, _CHOICE)
def restore(products: Floats, scales: Floats, base: Floats, choice: Choice) -> None:
    """The products' true values, in place."""
    for row in range(len(choice)):
        values, scale, start = products[row], scales[row], base[choice[row]]
        for at in range(len(values)):
            values[at] = start[at] + scale * values[at]


@_compiled()
def _gelu(value: np.float32) -> np.float32:
    x = min(max(value * F(0.5**0.5), F(-4)), F(4))
    s, p, q = x * x, _ERF_ABOVE, _ERF_BELOW
    above = (((((p[0] * s + p[1]) * s + p[2]) * s + p[3]) * s + p[4]) * s + p[5]) * s + p[6]
    below = (((q[0] * s + q[1]) * s + q[2]) * s + q[3]) * s + q[4]
    return F(0.5) * value * (F(1) + x * above / below)


@kernel(_ROWS, _ROW, _ROWS, _ROWS, _CHOICE, _CODES)
def gelu_and_quantise(
    products: Floats, scales: Floats, base: Floats, next_base: Floats, choice: Choice, codes: Codes
) -> None:
    """Restore, apply GELU, and quantise for the next product. Its scales replace `scales`."""
    difference, spare = np.empty(codes.shape[1], F), np.empty(codes.shape[1], F)
    for row in range(len(choice)):
        values, scale = products[row], scales[row]
        start, next_start = base[choice[row]], next_base[choice[row]]
        for at in range(len(values)):
            difference[at] = _gelu(start[at] + scale * values[at]) - next_start[at]
        scales[row] = _quantise_row(difference, spare, codes[row])


@kernel(_ROWS, _ROW, _ROWS, _CHOICE, _ROWS, _ROW, _ROW, "f8")
def add_and_normalise(
    products: Floats,
    scales: Floats,
    base: Floats,
    choice: Choice,
    states: Floats,
    gain: Floats,
    shift: Floats,
    epsilon: float,
) -> None:
    """Restore, add to `states`, and normalise those in place as a LayerNorm does."""
    size = states.shape[1]
    for row in range(len(choice)):
        values, product, scale, start = states[row], products[row], scales[row], base[choice[row]]
        total = squares = F(0)
        for at in range(size):
            values[at] += start[at] + scale * product[at]
            total += values[at]
        mean = total / F(size)
        for at in range(size):
            squares += (values[at] - mean) * (values[at] - mean)
        inverse = F(1) / np.sqrt(squares / F(size) + F(epsilon))
        for at in range(size):
            values[at] = (values[at] - mean) * inverse * gain[at] + shift[at]
