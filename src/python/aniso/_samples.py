"""Samples, one a row, which may be too many to copy."""

from typing import Any

import numpy as np

from . import _kernels as c
from ._native import Array, Error
from ._operand import DOUBLE, FLOAT, FLOAT_BITS, Operand, order, share_names, vector

BLOCK_CELLS, FEWEST_BLOCK_ROWS = 2**18, 256


def weights_of(weights: Any, x: Operand) -> Operand | None:
    if weights is None:
        return None
    w = vector(weights, "weights")
    if share_names(w.labels, x.row_labels):
        w.values = w.values[order(w.labels, x.row_labels, "weights", f"the rows of {x.name}")]
        w.labels = x.row_labels
    if w.values.shape[-1] != x.values.shape[-2]:
        raise Error(f"there are {w.values.shape[-1]} weights for {x.values.shape[-2]} samples")
    return w


def row_stride(rows: Any) -> int | None:
    """In cells, if a kernel can read these rows where they are."""
    if rows.dtype not in (DOUBLE, FLOAT) or not rows.flags.aligned:
        return None
    if rows.flags.c_contiguous:
        return int(rows.shape[1])
    stride, step = (size // rows.itemsize for size in rows.strides)
    return int(stride) if step == 1 and stride >= rows.shape[1] else None


def in_place(x: Operand) -> tuple[int | None, float]:
    """The row stride of float32 samples that need no copy, and their rounding. Samples of any other
    kind are made dense."""
    if x.values.dtype == FLOAT and x.bits == FLOAT_BITS and x.values.size:
        if x.values.flags.aligned and (stride := row_stride(x.item((0,) * len(x.batch)))):
            return stride, c.FLOAT_ROUNDING
    return None, x.dense().rounding()


def add_rows(rows: Any, weights: Array | None, state: Array) -> int:
    """Updates a stream. Other layouts are converted a block at a time, so a refusal may leave
    `state` with some of the rows."""
    (n, d), stride = rows.shape, row_stride(rows)
    if stride is not None:
        update = c.stream_update_f32 if rows.dtype == FLOAT else c.stream_update_strided
        return int(update(n, d, rows, stride, weights, state, c.stream_workspace(d)))
    size = max(BLOCK_CELLS // max(d, 1), FEWEST_BLOCK_ROWS)
    for start in range(0, n, size):
        block = slice(start, start + size)
        if status := add_rows(np.require(rows[block], DOUBLE, ("C", "A")),
                              None if weights is None else weights[block], state):
            return status
    return 0


def stream_of(rows: Any, weights: Array | None) -> tuple[int, Array]:
    d = rows.shape[1]
    state = np.empty(c.stream_size(d))
    return c.stream_init(d, state) or add_rows(rows, weights, state), state


def covariance_of(rows: Any, weights: Array | None, ddof: int, result: Array) -> int:
    (n, d), stride = rows.shape, row_stride(rows)
    if stride is not None:
        kernel = c.covariance_f32 if rows.dtype == FLOAT else c.covariance_strided
        return int(kernel(n, d, rows, stride, weights, ddof, result, c.covariance_workspace(n, d)))
    status, state = stream_of(rows, weights)
    if not status and weights is not None and n and not weights.any():
        return int(c.BAD_WEIGHTS)
    return status or int(c.stream_covariance(d, state, ddof, result))
