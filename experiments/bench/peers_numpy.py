"""NumPy and SciPy on the kernels' work, in float64 and with their own checks off. peers.py says
what the functions return."""

from typing import Any

import numpy as np
import scipy.linalg
import threadpoolctl
from scipy.linalg import blas, lapack

from inputs import Array, Methods, Problem, Works

VERSIONS = f"NumPy {np.__version__}, SciPy {scipy.__version__}"


def gemm(problem: Problem, a: Array, b: Array) -> Methods:
    kind = np.float32 if problem.work == "sgemm" else np.float64
    a, b, product = a.astype(kind), b.astype(kind), np.empty(a.shape, kind)
    return {"NumPy matmul": lambda: np.matmul(a, b, out=product)}


def centred_product(samples: Any, shares: Any = None) -> Any:
    """A product with 1/n in every cell may find the mean of tall samples sooner."""
    centred = samples - (samples.mean(0) if shares is None else shares @ samples)
    product = centred.T @ centred
    product *= 1 / (len(samples) - 1)
    return product


def covariance(_: Problem, x: Array) -> Methods:
    shares = np.full(len(x), 1 / len(x))
    return {"NumPy cov": lambda: np.cov(x, rowvar=False),
            "NumPy, mean by a product": lambda: centred_product(x, shares),
            "NumPy centred product": lambda: centred_product(x)}


def float_covariance(_: Problem, x: Array) -> Methods:
    def widened_product() -> Any:
        centred = single.astype(np.float64)
        centred -= shares @ centred
        return centred.T @ centred / (len(centred) - 1)

    single, shares = x.astype(np.float32), np.full(len(x), 1 / len(x))
    return {"NumPy cov": lambda: np.cov(single, rowvar=False),
            "NumPy centred product": widened_product}


def centred_products(samples: Any) -> Any:
    centred = samples - samples.mean(1)[:, None]
    products = centred.mT @ centred
    products *= 1 / (samples.shape[1] - 1)
    return products


def batch_covariance(_: Problem, x: Array) -> Methods:
    return {"NumPy centred product": lambda: centred_products(x)}


def root_from_pairs(values: Any, vectors: Any, *, power: float = 0.5) -> Any:
    half = vectors * values ** (power / 2)
    return half @ half.T


def roots_from_pairs(values: Any, vectors: Any) -> Any:
    return (vectors * values[:, None] ** 0.5) @ vectors.mT


def batch_root(_: Problem, a: Array) -> Methods:
    return {"NumPy eigh": lambda: roots_from_pairs(*np.linalg.eigh(a))}


def inverse_root(_: Problem, a: Array) -> Methods:
    return {"SciPy dsyevd": lambda: root_from_pairs(*lapack.dsyevd(a.T, lower=1)[:2], power=-0.5)}


def root(_: Problem, a: Array) -> Methods:
    return {"NumPy eigh": lambda: root_from_pairs(*np.linalg.eigh(a)),
            "SciPy dsyevd": lambda: root_from_pairs(*lapack.dsyevd(a.T, lower=1)[:2]),
            "SciPy sqrtm": lambda: scipy.linalg.sqrtm(a)}


def distance(problem: Problem, p: Array, q: Array) -> Methods:
    def from_overlap(overlap: Any) -> Any:
        return np.sqrt(np.trace(p) + np.trace(q) - 2 * overlap)

    def by_cholesky() -> Any:
        factor = np.linalg.cholesky(p)
        return from_overlap(np.sqrt(np.linalg.eigvalsh(factor.T @ q @ factor).clip(0)).sum())

    if problem.work == "fid":
        return {"NumPy cholesky and eigvalsh": by_cholesky}
    return {"NumPy cholesky and eigvalsh": by_cholesky,
            "SciPy sqrtm": lambda: from_overlap(np.trace(scipy.linalg.sqrtm(p @ q)).real)}


def kl(problem: Problem, mean_p: Array, cov_p: Array, mean_q: Array, cov_q: Array) -> Methods:
    def total(ratio: Array, gap: Array) -> Any:
        cells = ratio.ravel("K")
        return (cells @ cells + gap @ gap - problem.d) / 2 - np.log(ratio.diagonal()).sum()

    def by_scipy() -> Any:
        of_p, of_q = (scipy.linalg.cholesky(c.T, lower=True, check_finite=False)
                      for c in (cov_p, cov_q))
        return total(*(scipy.linalg.solve_triangular(of_q, b, lower=True, check_finite=False)
                       for b in (of_p, mean_p - mean_q)))

    def by_lapack() -> Any:
        of_p, of_q = lapack.dpotrf(cov_p.T, lower=1)[0], lapack.dpotrf(cov_q.T, lower=1)[0]
        return total(blas.dtrsm(1.0, of_q, of_p, lower=1, overwrite_b=1),
                     blas.dtrsv(of_q, mean_p - mean_q, lower=1))

    return {"SciPy cholesky": by_scipy, "SciPy dpotrf": by_lapack}


def kls_from_factors(ratios: Any, gaps: Any, log: Any) -> Any:
    squares = (ratios * ratios).sum((1, 2)) + (gaps * gaps).sum((1, 2))
    return (squares - ratios.shape[1]) / 2 - log(ratios.diagonal(0, 1, 2)).sum(1)


def batch_kl(_: Problem, mean_p: Array, cov_p: Array, mean_q: Array, cov_q: Array) -> Methods:
    def by_cholesky() -> Any:
        sides = np.concatenate([np.linalg.cholesky(cov_p), (mean_p - mean_q)[..., None]], 2)
        solved = np.linalg.solve(np.linalg.cholesky(cov_q), sides)
        return kls_from_factors(solved[..., :-1], solved[..., -1:], np.log)

    return {"NumPy cholesky": by_cholesky}


def spectrum(problem: Problem, gradients: Array) -> Methods:
    def by_gram() -> Any:
        centred = gradients - gradients.mean(0)
        gram = centred @ centred.T
        del centred
        return np.linalg.eigvalsh(gram)[::-1] / problem.n

    return {"NumPy eigvalsh": by_gram}


def limit_threads(threads: int) -> None:
    threadpoolctl.threadpool_limits(threads)


WORKS: Works = {"dgemm": gemm, "sgemm": gemm, "covariance": covariance, "root": root, "kl": kl,
                "distance": distance, "fid": distance, "spectrum": spectrum,
                "inverse-root": inverse_root, "float-covariance": float_covariance,
                "batch-covariance": batch_covariance, "batch-root": batch_root,
                "batch-kl": batch_kl}
