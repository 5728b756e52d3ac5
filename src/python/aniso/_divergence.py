"""How far one Gaussian is from another."""

import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _kernels as c
from ._native import Error, positive, tolerance_of
from ._operand import Operand, align, batch_of, exact_order, is_ready_mean, places, square, vector
from ._refusal import batch_refusal, refusal
from ._stream import Stream

Mean = Operand | None


def _pair(p: Operand, q: Operand, mean_p: Any, mean_q: Any) -> tuple[Operand, Mean, Mean]:
    """Aligns all four, and returns the one whose form the result takes, and the means."""
    mp = None if mean_p is None else vector(mean_p, "mean_p")
    mq = None if mean_q is None else vector(mean_q, "mean_q")
    # An argument without labels follows its own Gaussian's other one.
    if mp and (mp.form or p.form):
        align(p, mp)
    if mq and (mq.form or q.form):
        align(q, mq)
    return align(p, q, mp, mq), mp, mq


def kl(cov_p: Any, cov_q: Any, mean_p: Any = None, mean_q: Any = None, *,
       tolerance: float | None = None, return_error: bool = False) -> Any:
    """KL(P‖Q) in nats, which is infinite unless P and Q have the same support.

    Covariances are (..., d, d) and means (..., d), zero by default. With `return_error`, also a
    proved bound on the error, for which both covariances must be definite.
    """
    limit, d = tolerance_of(tolerance), 0 if return_error else exact_order(cov_p)
    if d and d == exact_order(cov_q) and is_ready_mean(mean_p, d) and is_ready_mean(mean_q, d):
        result = np.empty(())
        if not c.kl(d, mean_p, cov_p, mean_q, cov_q, limit, result, c.kl_workspace(d)):
            return result.item()
    p, q = square(cov_p, "cov_p"), square(cov_q, "cov_q")
    model, mp, mq = _pair(p, q, mean_p, mean_q)
    d, batch = p.values.shape[-1], batch_of(p, q, mp, mq)
    result = np.empty(batch)
    if batch:
        statuses = np.zeros(batch, np.intc)
        if status := c.kl_batch(result.size, d, mp and mp.spread(batch), p.spread(batch),
                                p.precision(), mq and mq.spread(batch), q.spread(batch),
                                q.precision(), limit, result, statuses, c.kl_batch_workspace(d)):
            raise batch_refusal(status, statuses, p, q, mp, mq)
    elif status := c.kl_rounded(d, mp and mp.values, p.values, p.precision(), mq and mq.values,
                                q.values, q.precision(), limit, result, None, None, None,
                                c.kl_workspace(d)):
        raise refusal(status, (), p, q, mp, mq)
    if not return_error:
        return model.plain(result)
    error = np.empty(batch)
    for i in places(batch):
        if status := c.NO_BOUND if np.isinf(result[i]) else c.kl_error(
                d, mp and mp.item(i), p.item(i), mq and mq.item(i), q.item(i), result[i],
                error[*i, ...], c.kl_error_workspace(d)):
            raise refusal(status, i, p, q)
    return model.plain(result), model.plain(error)


def kl_diagonal(variances_p: Any, variances_q: Any, mean_p: Any = None, mean_q: Any = None) -> Any:
    """KL(P‖Q) for diagonal covariances, given as variances (..., d)."""
    p, q = vector(variances_p, "variances_p"), vector(variances_q, "variances_q")
    model, mp, mq = _pair(p, q, mean_p, mean_q)
    result = np.empty(batch_of(p, q, mp, mq))
    for i in places(result.shape):
        if status := c.kl_diagonal(p.values.shape[-1], mp and mp.item(i), p.item(i),
                                   mq and mq.item(i), q.item(i), result[*i, ...]):
            raise refusal(status, i, p, q, mp, mq)
    return model.plain(result)


def kl_low_rank(factor_p: Any, floor_p: float, factor_q: Any, floor_q: float, mean_p: Any = None,
                mean_q: Any = None) -> Any:
    """KL(P‖Q) for covariances FᵀF + floor·I, with factors F (..., k, d), in O(d k²)."""
    p, q = Operand(factor_p, "factor_p", 2).dense(), Operand(factor_q, "factor_q", 2).dense()
    floor_p, floor_q = positive(floor_p, "floor_p"), positive(floor_q, "floor_q")
    model, mp, mq = _pair(p, q, mean_p, mean_q)
    (k_p, d), k_q = p.values.shape[-2:], q.values.shape[-2]
    result = np.empty(batch_of(p, q, mp, mq))
    for i in places(result.shape):
        if status := c.kl_low_rank(d, mp and mp.item(i), k_p, p.item(i), floor_p, mq and mq.item(i),
                                   k_q, q.item(i), floor_q, result[*i, ...],
                                   c.kl_low_rank_workspace(d, k_p, k_q)):
            raise refusal(status, i, p, q, mp, mq)
    return model.plain(result)


def distance(cov_p: Any, cov_q: Any, mean_p: Any = None, mean_q: Any = None, *,
             tolerance: float | None = None) -> Any:
    """The Bures-Wasserstein distance of two Gaussians, given as for `kl`."""
    p, q, limit = square(cov_p, "cov_p"), square(cov_q, "cov_q"), tolerance_of(tolerance)
    model, mp, mq = _pair(p, q, mean_p, mean_q)
    d, precision_p, precision_q = p.values.shape[-1], p.precision(), q.precision()
    result = np.empty(batch_of(p, q, mp, mq))
    for i in places(result.shape):
        if status := c.distance_rounded(d, mp and mp.item(i), p.item(i), precision_p,
                                        mq and mq.item(i), q.item(i), precision_q, limit,
                                        result[*i, ...], None, None, c.distance_workspace(d)):
            raise refusal(status, i, p, q, mp, mq)
    return model.plain(result)


def _statistics(source: Any, name: str) -> tuple[Any, Any]:
    if isinstance(source, (str, os.PathLike)):
        with open(source, "rb") as file:
            return _statistics(np.load(file), os.fspath(source))
    if isinstance(source, Mapping):
        if not {"mu", "sigma"} <= set(source):
            raise Error(f"{name} holds {sorted(source)}, and must hold mu and sigma")
        return source["mu"], source["sigma"]
    if isinstance(source, (tuple, list)) and len(source) == 2 and np.ndim(source[1]) > 1:
        return source[0], source[1]
    stream = source if isinstance(source, Stream) else Stream(source)
    return stream.mean(), stream.cov()


def fid(a: Any, b: Any, *, tolerance: float | None = None) -> Any:
    """The Fréchet distance that FID reports: the square of `distance`, with the means.

    Each side is features (n, d), a pair (mean, cov), a Stream, or the path of an .npz file with mu
    and sigma.
    """
    (mean_a, cov_a), (mean_b, cov_b) = _statistics(a, "a"), _statistics(b, "b")
    root = distance(cov_a, cov_b, mean_a, mean_b, tolerance=tolerance)
    if np.any(np.asarray(root) > math.sqrt(np.finfo(float).max)):
        raise Error(f"a, b: {c.strerror(c.OVERFLOW)}", "OVERFLOW")
    return root * root
