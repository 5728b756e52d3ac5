"""Covariances and spectra of samples, one a row."""

from typing import Any, NamedTuple

import numpy as np

from . import _kernels as c
from ._native import Array, Error, check_order, choice, count, tolerance_of
from ._operand import DOUBLE, Operand, batch_of, is_ready_matrix, places
from ._refusal import batch_refusal, refusal
from ._samples import covariance_of, in_place, weights_of

SHRINKAGES = {"ledoit-wolf": c.LEDOIT_WOLF, "oas": c.OAS}


class _Default(int):
    """The default ddof, which `shrink` may replace."""


def shrunk(x: Operand, w: Operand | None, method: str) -> tuple[Array, Array]:
    """The covariances and their intensities."""
    kind, batch = choice(method, "shrinkage", SHRINKAGES), batch_of(x, w)
    n, d = x.dense().values.shape[-2:]
    result, intensity = np.empty((*batch, d, d)), np.empty(batch)
    for i in places(batch):
        if status := c.covariance_shrunk_weighted(n, d, x.item(i), w and w.item(i), kind, result[i],
                                                  intensity[*i, ...], c.covariance_workspace(n, d)):
            raise refusal(status, i, x, w)
    return result, intensity


def _bounded(x: Operand, ddof: int) -> tuple[Any, Any]:
    n, d = x.dense().values.shape[-2:]
    result, error = np.empty((*x.batch, d, d)), np.empty((*x.batch, d, d))
    for i in places(x.batch):
        if status := c.covariance_bounded(n, d, x.item(i), ddof, result[i], error[i],
                                          c.covariance_error_workspace(n, d)):
            raise refusal(status, i, x)
    return x.matrix(result), x.matrix(error)


def cov(x: Any, ddof: int = _Default(1), weights: Any = None, shrink: str | None = None, *,
        return_error: bool = False) -> Any:
    """The covariance of the rows of `x` (..., n, d), with divisor n - ddof.

    `weights` (..., n) are NumPy's `aweights`. `shrink` is "ledoit-wolf" or "oas", as in
    scikit-learn, and divides by n. With `return_error`, also a proved bound on each cell's error.
    """
    if weights is None and shrink is None and not return_error and is_ready_matrix(x):
        n, d = x.shape
        if size := c.covariance_workspace(n, d):
            result = np.empty((d, d))
            if not c.covariance(n, d, x, count(ddof, "ddof"), result, size):
                return result
    samples = Operand(x, "x", 2)
    values, w = samples.values, weights_of(weights, samples)
    n, d = values.shape[-2:]
    check_order(d, "x")
    if return_error and (w or shrink is not None):
        raise Error("there is no proved error bound for a weighted or a shrunk covariance")
    if shrink is not None:
        if ddof != 0 and not isinstance(ddof, _Default):
            raise Error("shrinkage divides by the number of rows, so ddof can only be 0")
        return samples.matrix(shrunk(samples, w, shrink)[0])
    ddof = count(ddof, "ddof")
    if return_error:
        return _bounded(samples, ddof)
    batch = batch_of(samples, w)
    result = np.empty((*batch, d, d))
    if batch and not w and (values.dtype is DOUBLE or n * d < 2**12):
        statuses = np.zeros(batch, np.intc)
        if status := c.covariance_batch(statuses.size, n, d, samples.dense().values, ddof, result,
                                        statuses, c.covariance_batch_workspace(n, d)):
            raise batch_refusal(status, statuses, samples)
        return samples.matrix(result)
    for i in places(batch):
        if status := covariance_of(samples.item(i), w.item(i) if w else None, ddof, result[i]):
            raise refusal(status, i, samples, w)
    return samples.matrix(result)


def _diagonal(kernel: Any, x: Operand, ddof: int, result: Array) -> Array:
    n, d = x.values.shape[-2:]
    for i in places(x.batch):
        if status := kernel(n, d, x.item(i), count(ddof, "ddof"), result[*i, ...],
                            c.variances_workspace(d)):
            raise refusal(status, i, x)
    return result


def variances(x: Any, ddof: int = 1) -> Any:
    """The diagonal of the covariance of `x` (..., n, d), with no d×d matrix."""
    samples = Operand(x, "x", 2).dense()
    result = np.empty((*samples.batch, samples.values.shape[-1]))
    return samples.table(_diagonal(c.variances, samples, ddof, result))


def total_variance(x: Any, ddof: int = 1) -> Any:
    """The trace of the covariance of `x` (..., n, d), with no d×d matrix."""
    samples = Operand(x, "x", 2).dense()
    return samples.plain(_diagonal(c.total_variance, samples, ddof, np.empty(samples.batch)))


class Spectrum(NamedTuple):
    """Eigenvalues, largest first, and their directions as rows. Those past `rank` are zero."""

    values: Any
    directions: Any
    rank: Any


def spectrum(g: Any, rank: int | None = None, *, ddof: int = 1,
             tolerance: float | None = None) -> Spectrum:
    """The `rank` leading eigenpairs of the covariance of `g` (..., n, d), or all min(n, d).

    No d×d matrix is formed when n < d.
    """
    samples, limit, ddof = Operand(g, "g", 2), tolerance_of(tolerance), count(ddof, "ddof")
    n, d = samples.values.shape[-2:]
    batch, m = samples.batch, min(n, d)
    check_order(m, "g")
    stride, rounding = in_place(samples)
    kernel, layout = (c.spectrum_f32, (stride,)) if stride else (c.spectrum_leading, ())
    k = m if rank is None else count(rank, "rank", 0, m)
    values, directions = np.empty((*batch, m)), np.empty((*batch, k, d))
    ranks = np.empty(batch, np.uintp)
    for i in places(batch):
        if status := kernel(n, d, samples.item(i), *layout, rounding, ddof, k, k, limit, values[i],
                            directions[i], ranks[*i, ...], c.spectrum_workspace_at(n, d, k, limit)):
            raise refusal(status, i, samples)
    found = np.asarray(np.minimum(ranks, k), np.int64)
    return Spectrum(samples.plain(values[..., :k]), samples.table(directions), samples.plain(found))
