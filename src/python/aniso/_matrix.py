"""Functions of one covariance matrix, or of a batch of them."""

from typing import Any, NamedTuple

import numpy as np

from . import _kernels as c
from ._native import Array, positive, tolerance_of
from ._operand import Operand, exact_order, places, square
from ._refusal import batch_refusal, describe, find_flaw, refusal


def sqrt(a: Any, *, tolerance: float | None = None, return_error: bool = False) -> Any:
    """The symmetric positive semidefinite square root of `a` (..., d, d).

    With `return_error`, also a proved bound on the error of each cell.
    """
    limit = tolerance_of(tolerance)
    if not return_error and (d := exact_order(a)):
        root = np.empty((d, d))
        if not c.sqrt(d, a, limit, root, c.power_workspace(d)):
            return root
    m = square(a, "a")
    shape, statuses = m.values.shape, np.zeros(m.batch, np.intc)
    d, root = shape[-1], np.empty(shape)
    status = (c.sqrt_batch(statuses.size, d, m.values, m.precision(), limit, root, statuses,
                           c.sqrt_batch_workspace(d)) if m.batch else
              c.sqrt_rounded(d, m.values, m.precision(), limit, root, None, c.power_workspace(d)))
    if status:
        raise batch_refusal(status, statuses, m)
    if not return_error:
        return m.matrix(root)
    error, bound = np.empty(shape), np.empty(())
    for i in places(m.batch):
        if status := c.root_error(d, m.item(i), root[i], bound, c.root_error_workspace(d)):
            raise refusal(status, i, m)
        error[i] = bound
    return m.matrix(root), m.matrix(error)


def power(a: Any, p: float, *, tolerance: float | None = None) -> Any:
    """Any real power of `a` (..., d, d). One that is not positive acts on the support."""
    if p == 0.5:
        return sqrt(a, tolerance=tolerance)
    positive(abs(p), "the size of p", or_zero=True)
    m, limit = square(a, "a"), tolerance_of(tolerance)
    d, result, precision = m.values.shape[-1], np.empty(m.values.shape), m.precision()
    for i in places(m.batch):
        if status := c.power_rounded(d, m.item(i), precision, p, limit, result[i], None,
                                     c.power_workspace(d)):
            raise refusal(status, i, m)
    return m.matrix(result)


def scale(a: Any, trace: float, *, tolerance: float | None = None,
          return_error: bool = False) -> Any:
    """The multiple of `a` (..., d, d) that has this trace.

    With `return_error`, also a proved bound on the error of each cell.
    """
    m, limit = square(a, "a"), tolerance_of(tolerance)
    trace, precision = positive(trace, "trace", or_zero=True), m.precision()
    d, scaled, error = m.values.shape[-1], np.empty(m.values.shape), np.empty(m.values.shape)
    for i in places(m.batch):
        status = c.scale_rounded(d, m.item(i), precision, trace, limit, scaled[i], None,
                                 c.scale_workspace(d))
        if return_error and not status:
            status = c.scale_error(d, m.item(i), trace, scaled[i], error[i],
                                   c.scale_error_workspace(d))
        if status:
            raise refusal(status, i, m)
    return (m.matrix(scaled), m.matrix(error)) if return_error else m.matrix(scaled)


def _factored(kernel: Any, m: Operand, tolerance: float | None, result: Array) -> Array:
    d, precision, limit = m.values.shape[-1], m.precision(), tolerance_of(tolerance)
    for i in places(m.batch):
        if status := kernel(d, m.item(i), precision, limit, result[*i, ...], None,
                            c.factor_workspace(d)):
            raise refusal(status, i, m)
    return result


def cholesky(a: Any, *, tolerance: float | None = None) -> Any:
    """A lower triangular L with L Lᵀ = `a` (..., d, d), which may be singular."""
    m = square(a, "a")
    return m.matrix(_factored(c.cholesky_factor, m, tolerance, np.empty(m.values.shape)))


def correlation(a: Any, *, tolerance: float | None = None) -> Any:
    """The correlations of the covariance `a` (..., d, d). A constant has none with the others."""
    m = square(a, "a")
    return m.matrix(_factored(c.correlation, m, tolerance, np.empty(m.values.shape)))


def logdet(a: Any, *, tolerance: float | None = None) -> Any:
    """The logarithm of the product of the eigenvalues of `a` (..., d, d) that are not zero."""
    m = square(a, "a")
    return m.plain(_factored(c.log_determinant, m, tolerance, np.empty(m.batch)))


def nearest_semidefinite(a: Any) -> Any:
    """The covariance that is nearest to any square `a` (..., d, d), in the Frobenius norm."""
    m = square(a, "a")
    d, result = m.values.shape[-1], np.empty(m.values.shape)
    for i in places(m.batch):
        if status := c.nearest_semidefinite(d, m.item(i), result[i], c.nearest_workspace(d)):
            raise refusal(status, i, m)
    return m.matrix(result)


def least_eigenvalue(a: Any) -> Any:
    """A proved lower bound on the eigenvalues of (a + aᵀ) / 2. If positive, `a` is definite."""
    m = square(a, "a")
    d, least = m.values.shape[-1], np.empty(m.batch)
    for i in places(m.batch):
        if status := c.least_eigenvalue(d, m.item(i), least[*i, ...],
                                        c.least_eigenvalue_workspace(d)):
            raise refusal(status, i, m)
    return m.plain(least)


class Finding(NamedTuple):
    """`rank` is 0 unless `is_covariance`. `flaw` is why not, or what the kernels repair."""

    is_covariance: Any
    rank: Any
    flaw: Any


def inspect(a: Any) -> Finding:
    """Whether the kernels take `a` (..., d, d) as a covariance, and its numerical rank."""
    m = square(a, "a")
    found = []
    for i in places(m.batch):
        status, finding = find_flaw(m, i)
        if status not in (c.OK, c.ASYMMETRIC, c.INDEFINITE):
            raise refusal(status, i, m)
        found.append((not status, 0 if status else int(finding["rank"]), describe(m, finding)))
    if not m.batch:
        return Finding(*found[0])
    return Finding(*(np.array([item[k] for item in found]).reshape(m.batch) for k in range(3)))
