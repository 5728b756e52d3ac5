"""A covariance of rows that arrive in blocks or lie in shards."""

import threading
from typing import Any

import numpy as np

from . import _kernels as c
from ._native import Array, Error, check, check_order, count
from ._operand import Operand, align
from ._refusal import refusal
from ._samples import stream_of, weights_of


class Stream:
    """The mean and covariance of all the rows so far, in O(d²) memory.

    Streams pickle, and `a + b` has the rows of both. After a refusal a stream is as it was.
    """

    __module__ = "aniso"

    def __init__(self, x: Any = None, weights: Any = None) -> None:
        self.rows = 0
        self._state: Array | None = None
        self._columns = Operand(np.empty(0), "the stream", 1)
        self._lock = threading.Lock()
        if x is not None:
            self.update(x, weights)

    def update(self, x: Any, weights: Any = None) -> "Stream":
        """Adds the rows of `x` (n, d), whose labels are aligned with the earlier ones."""
        samples = Operand(x, "x", 2)
        w = weights_of(weights, samples)
        if samples.batch or w and w.batch:
            raise Error("a stream takes one table of rows at a time, and no batch")
        check_order(samples.values.shape[1], "x")
        status, state = stream_of(samples.values, w.values if w else None)
        if status:
            raise refusal(status, (), samples, w)
        return self._add(len(samples.values), state, samples.coordinates())

    def merge(self, other: "Stream") -> "Stream":
        """Adds the rows that `other` has seen."""
        rows, state, columns = other.rows, other._state, other._columns
        return self if state is None else self._add(rows, state, columns.coordinates("the other"))

    def __add__(self, other: "Stream") -> "Stream":
        return Stream().merge(self).merge(other)

    def _add(self, rows: int, state: Array, columns: Operand) -> "Stream":
        """A state is never written once it is kept, so readers need no lock."""
        with self._lock:
            if self._state is not None:
                d, added = len(self._columns.values), state
                align(self._columns, columns)
                state = np.empty_like(added)
                check(c.stream_reorder(d, columns.values.astype(np.uintp), added, state) or
                      c.stream_merge(d, self._state, state, c.stream_workspace(d)), "the stream")
            self._columns, self._state = columns.coordinates("the stream"), state
            self.rows += rows
        return self

    def _seen(self) -> tuple[int, Array]:
        if self._state is None:
            raise Error("the stream has seen no rows", "TOO_FEW_SAMPLES")
        return len(self._columns.values), self._state

    def mean(self) -> Any:
        d, state = self._seen()
        result = np.empty(d)
        if c.stream_mean(d, state, result):
            raise Error("the stream has no rows, or their weights are all zero", "TOO_FEW_SAMPLES")
        return self._columns.table(result)

    def cov(self, ddof: int = 1) -> Any:
        d, state = self._seen()
        result = np.empty((d, d))
        check(c.stream_covariance(d, state, count(ddof, "ddof"), result), "the stream")
        return self._columns.matrix(result)

    def __getstate__(self) -> dict[str, Any]:
        """The library's export, which every later release opens."""
        with self._lock:
            d, stored = len(self._columns.values), None
            if self._state is not None:
                stored = np.empty(c.stream_export_size(d))
                check(c.stream_export(d, self._state, stored), "the stream")
            columns = self._columns
            return {"rows": self.rows, "stored": stored, "columns": columns.table(columns.values)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        Stream.__init__(self)
        if saved["stored"] is not None:
            stored, columns = np.array(saved["stored"], float), Operand(saved["columns"], "", 1)
            d = len(columns.values)
            state = np.empty(c.stream_size(d))
            check(c.stream_import(d, stored.size, stored, state), "the stored stream")
            self._add(saved["rows"], state, columns)
