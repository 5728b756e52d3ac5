"""Lists, arrays, tensors and tables as the kernels take them, and results in the same form."""

import functools
import importlib
import sys
from typing import Any, NamedTuple

import numpy as np

from . import _kernels as c
from ._native import Array, Error, Index, struct

DOUBLE, FLOAT = np.dtype(np.float64), np.dtype(np.float32)
DOUBLE_BITS, FLOAT_BITS, BFLOAT_BITS = 53, 24, 8


@functools.cache
def precision_of(rounding: float) -> Any:
    return struct("precision", rounding=rounding)


class Rounded(NamedTuple):
    """Data that has been widened from a type with a significand of `bits`."""

    data: Any
    bits: int


class Operand:
    """An argument whose last `core` axes are one item, and whose others are a batch.

    `bits` is the significand of the cells' type, or 0 for integers. `form` is the module, torch or
    pandas, whose kind of object the caller gave. `labels` names the coordinates.
    """

    bits = DOUBLE_BITS
    form: Any = None
    labels: Any = None
    row_labels: Any = None
    is_square = False

    def __init__(self, data: Any, name: str, core: int) -> None:
        self.name, self.core = name, core
        plain = type(data) is np.ndarray and data.dtype is DOUBLE
        self.values: Any = data if plain else self._convert(data)
        if self.values.ndim < core:
            wanted = "a vector" if core == 1 else "a matrix; for one column, use .reshape(-1, 1)"
            raise Error(f"{name} has shape {self.values.shape}, and must be {wanted}")

    def _convert(self, data: Any) -> Any:
        if isinstance(data, Rounded):
            values = self._convert(data.data)
            self.bits = data.bits
            return values
        torch, pandas = sys.modules.get("torch"), sys.modules.get("pandas")
        if torch and isinstance(data, torch.Tensor):
            return self._of_tensor(torch, data)
        if pandas and isinstance(data, (pandas.DataFrame, pandas.Series)):
            return self._of_table(pandas, data)
        if isinstance(data, np.ma.MaskedArray) and data.mask.any():
            raise Error(f"{self.name} has masked cells: drop or fill them")
        try:
            values = np.asarray(data)
        except ValueError as ragged:
            raise Error(f"{self.name} is not rectangular") from ragged
        return self._numbers(values)

    def _numbers(self, values: Any) -> Any:
        kind = values.dtype.kind
        if kind not in "biuf":
            raise Error(f"{self.name} must hold real numbers, and its dtype is {values.dtype}")
        self.bits = min(np.finfo(values.dtype).nmant + 1, DOUBLE_BITS) if kind == "f" else 0
        if kind in "iu" and values.dtype.itemsize == 8:
            large = values[(values > 2**DOUBLE_BITS) | (values < -(2**DOUBLE_BITS))]
            if any(float(whole) != whole for whole in large.tolist()):
                raise Error(f"{self.name} has integers that no double holds: subtract an offset")
        return values

    def _of_tensor(self, torch: Any, tensor: Any) -> Any:
        self.form = torch
        if tensor.device.type != "cpu":
            raise Error(f"{self.name} is on {tensor.device}: pass {self.name}.cpu()")
        if tensor.requires_grad and torch.is_grad_enabled():
            raise Error(f"{self.name} requires a gradient, which this call would lose: "
                        f"pass {self.name}.detach(), or use aniso.torch")
        if tensor.dtype != torch.bfloat16:
            return self._numbers(tensor.numpy(force=True))
        self.bits = BFLOAT_BITS
        return tensor.float().numpy(force=True)

    def _of_table(self, pandas: Any, table: Any) -> Any:
        self.form, self.labels, self.row_labels = pandas, table.axes[-1], table.index
        if table.ndim > self.core:
            if 1 not in table.shape:
                raise Error(f"{self.name} is a table of shape {table.shape}, and must be a vector")
            return self._of_table(pandas, (table if table.shape[1] == 1 else table.T).iloc[:, 0])
        frame = pandas.DataFrame(table)
        bits = []
        for place, dtype in enumerate(frame.dtypes):
            if dtype.kind not in "biuf":
                raise Error(f"{self.name}: column {frame.columns[place]!r} is {dtype}, "
                            "and must hold real numbers")
            stored = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))
            cells = frame.iloc[:, place].dropna() if dtype.kind in "iu" else []
            self._numbers(np.asarray(cells, stored))
            bits.append(self.bits)
        self.bits = min(filter(None, bits), default=0)
        if all(isinstance(dtype, np.dtype) for dtype in frame.dtypes):
            return table.to_numpy(FLOAT if set(frame.dtypes) == {FLOAT} else DOUBLE)
        return table.to_numpy(DOUBLE, na_value=np.nan)

    def dense(self) -> "Operand":
        """Makes the values contiguous doubles, copying them only if they are not."""
        flags = self.values.flags
        if not (flags.c_contiguous and flags.aligned and self.values.dtype is DOUBLE):
            self.values = np.require(self.values, DOUBLE, ("C", "A"))
        return self

    def rounding(self) -> Any:
        """Of dense values, as the aniso program finds it for a binary file."""
        return c.cell_rounding(self.values.size, self.values, self.bits) if self.bits else 0.0

    def precision(self) -> Any:
        return precision_of(self.rounding())

    @property
    def batch(self) -> Index:
        return tuple(self.values.shape[:-self.core])

    def item(self, index: Index) -> Any:
        """The item at a place of a batch to which this one broadcasts."""
        if not index:
            return self.values
        batch = self.batch
        return self.values[tuple(i % n for i, n in zip(index[len(index) - len(batch):], batch))]

    def spread(self, batch: Index) -> Array:
        shape = batch + self.values.shape[-self.core:]
        return np.ascontiguousarray(np.broadcast_to(self.values, shape))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "form": self.form and self.form.__name__}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, form=saved["form"] and importlib.import_module(saved["form"]))

    def coordinates(self, name: str | None = None) -> "Operand":
        """The numbers of the coordinates, in this form and with these labels, to be aligned."""
        numbers = Operand(np.arange(self.values.shape[-1], dtype=float), name or self.name, 1)
        numbers.form, numbers.labels = self.form, self.labels
        return numbers

    def table(self, values: Any, rows: Any = None) -> Any:
        """A result whose last axis is the coordinates."""
        if self.labels is None or values.ndim > 2:
            return self.plain(values)
        if values.ndim == 1:
            return self.form.Series(values, self.labels, copy=False)
        return self.form.DataFrame(values, rows, self.labels, copy=False)

    def matrix(self, values: Any) -> Any:
        return values if self.form is None else self.table(values, self.labels)

    def for_rows(self, values: Any) -> Any:
        """A result with a number for each row."""
        if self.row_labels is None or values.shape != self.row_labels.shape:
            return self.plain(values)
        return self.form.Series(values, self.row_labels, copy=False)

    def plain(self, values: Any) -> Any:
        """A result without labels; a single number is Python's own."""
        if values.ndim == 0:
            return values.item()
        return self.form.from_numpy(values) if hasattr(self.form, "from_numpy") else values


def is_ready_matrix(a: Any) -> bool:
    """Whether a kernel takes it as it is. A small call then saves most of its time by making no
    Operand."""
    return type(a) is np.ndarray and a.ndim == 2 and a.dtype is DOUBLE and a.flags.carray


def exact_order(a: Any) -> int:
    """The order of a ready square matrix whose doubles are no widened floats, and otherwise 0."""
    if not is_ready_matrix(a):
        return 0
    d: int = len(a)
    return d if d == a.shape[1] and not c.cell_rounding(d * d, a, DOUBLE_BITS) else 0


def is_ready_mean(a: Any, d: int) -> bool:
    return a is None or (type(a) is np.ndarray and a.dtype is DOUBLE and a.shape == (d,) and
                         a.flags.carray)


def square(data: Any, name: str) -> Operand:
    a = Operand(data, name, 2)
    a.is_square = True
    shape = a.values.shape
    if shape[-1] != shape[-2]:
        raise Error(f"{name} has shape {shape}, and must be square")
    if a.labels is not None and is_named(a.row_labels):
        if is_named(a.labels) or set(a.labels) == set(a.row_labels):
            a.values = a.values[order(a.row_labels, a.labels, f"the rows of {name}", "its columns")]
        else:
            a.labels = a.row_labels
    return a.dense()


def vector(data: Any, name: str) -> Operand:
    return Operand(data, name, 1).dense()


def is_named(labels: Any) -> bool:
    """The numbers that pandas gives to a bare array name nothing."""
    return labels is not None and not labels.equals(sys.modules["pandas"].RangeIndex(len(labels)))


def order(labels: Any, wanted: Any, subject: str, model: str) -> Any:
    """Where each of `wanted` is in `labels`."""
    if labels.equals(wanted):
        return slice(None)
    lone = labels.symmetric_difference(wanted, sort=False)
    if len(lone):
        raise Error(f"{subject} and {model} have different labels: only one has {lone[0]!r}")
    if not (labels.is_unique and wanted.is_unique):
        raise Error(f"{subject} and {model} cannot be aligned, since a label repeats")
    return labels.get_indexer(wanted)


def share_names(labels: Any, wanted: Any) -> bool:
    """Whether two sets of labels are to be matched, and not taken by position."""
    if labels is None or wanted is None:
        return False
    return is_named(labels) and is_named(wanted) or set(labels) == set(wanted)


def align(*operands: Operand | None) -> Operand:
    """Gives them all the coordinates of the first that names its own, and returns that one."""
    given = [operand for operand in operands if operand]
    model = given[0]
    for other in given:
        if other.form is None or share_names(other.labels, model.labels):
            continue
        if model.form is None or is_named(other.labels) and not is_named(model.labels):
            model = other
    d = model.values.shape[-1]
    for other in given:
        if other.labels is not None and share_names(other.labels, model.labels):
            places = order(other.labels, model.labels, other.name, model.name)
            if not isinstance(places, slice):
                other.values = other.values.take(places, -1)
                other.values = other.values.take(places, -2) if other.is_square else other.values
        if other.values.shape[-1] != d:
            raise Error(f"{other.name} has {other.values.shape[-1]} coordinates, "
                        f"and {model.name} has {d}")
        if model.labels is not None:
            other.form, other.labels = model.form, model.labels
    return model


def batch_of(*operands: Operand | None) -> Index:
    batched = {a.name: a.batch for a in operands if a and a.values.ndim > a.core}
    try:
        return np.broadcast_shapes(*batched.values()) if batched else ()
    except ValueError as clash:
        raise Error(f"the batch shapes do not broadcast: {batched}") from clash


def places(batch: Index) -> Any:
    return np.ndindex(batch) if batch else ((),)
