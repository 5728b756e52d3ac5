"""NumPy, SciPy and PyTorch on the kernels' work, in float64 and with their own checks off.

Each function takes a work's arrays and returns the ways to do it, by name. What it does before
it returns is not timed.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg
import torch
from scipy.linalg import blas, lapack
from torch.distributions import LowRankMultivariateNormal, MultivariateNormal, kl_divergence

from inputs import Array, Problem

Methods = dict[str, Callable[[], Any]]


def gemm(problem: Problem, a: Array, b: Array) -> Methods:
    kind = np.float32 if problem.work == "sgemm" else np.float64
    a, b, product = a.astype(kind), b.astype(kind), np.empty(a.shape, kind)
    return {"NumPy matmul": lambda: np.matmul(a, b, out=product)}


def covariance(problem: Problem, x: Array) -> Methods:
    def centred_product(samples: Any) -> Any:
        centred = samples - samples.mean(0)
        product = centred.T @ centred
        product *= 1 / (problem.n - 1)
        return product

    tensor = torch.from_numpy(x)
    return {"NumPy cov": lambda: np.cov(x, rowvar=False),
            "NumPy centred product": lambda: centred_product(x),
            "PyTorch cov": lambda: torch.cov(tensor.T),
            "PyTorch centred product": lambda: centred_product(tensor)}


def root(_: Problem, a: Array) -> Methods:
    def from_pairs(values: Any, vectors: Any) -> Any:
        half = vectors * values ** 0.25
        return half @ half.T

    tensor = torch.from_numpy(a)
    return {"NumPy eigh": lambda: from_pairs(*np.linalg.eigh(a)),
            "SciPy dsyevd": lambda: from_pairs(*lapack.dsyevd(a.T, lower=1)[:2]),
            "SciPy sqrtm": lambda: scipy.linalg.sqrtm(a),
            "PyTorch eigh": lambda: from_pairs(*torch.linalg.eigh(tensor))}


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

    pairs = [(torch.from_numpy(m), torch.from_numpy(c))
             for m, c in ((mean_p, cov_p), (mean_q, cov_q))]
    return {"SciPy cholesky": by_scipy,
            "SciPy dpotrf": by_lapack,
            "PyTorch MultivariateNormal": lambda: kl_divergence(
                *(MultivariateNormal(m, c, validate_args=False) for m, c in pairs))}


def low_rank_arguments(mean: Array, rows: Array, floor: Array) -> list[Any]:
    return [torch.from_numpy(a) for a in (mean, rows.T, np.full(len(mean), floor))]


def low_rank_kl(_: Problem, *arrays: Array) -> Methods:
    sides = [low_rank_arguments(*arrays[:3]), low_rank_arguments(*arrays[3:])]
    return {"PyTorch LowRankMultivariateNormal": lambda: kl_divergence(
        *(LowRankMultivariateNormal(*side, validate_args=False) for side in sides))}


def noise_factor(directions: Array, levels: Array, floor: Array) -> Array:
    return directions * np.sqrt(levels - floor)[:, None]


def sample(problem: Problem, directions: Array, levels: Array, floor: Array) -> Methods:
    rows = noise_factor(directions, levels, floor)
    arguments = low_rank_arguments(np.zeros(problem.d), rows, floor)
    normal = LowRankMultivariateNormal(*arguments, validate_args=False)
    return {"PyTorch LowRankMultivariateNormal": lambda: normal.sample((problem.n,))}


def draws(_: Problem, directions: Array, levels: Array, floor: Array, *normals: Array) -> Methods:
    rows = torch.from_numpy(noise_factor(directions, levels, floor))
    along, across = (torch.from_numpy(z) for z in normals)
    out = torch.empty_like(across)
    return {"PyTorch addmm":
            lambda: torch.addmm(across, along, rows, beta=math.sqrt(floor), out=out)}


def spectrum(problem: Problem, gradients: Array) -> Methods:
    def by_gram() -> Any:
        centred = gradients - gradients.mean(0)
        gram = centred @ centred.T
        del centred
        return np.linalg.eigvalsh(gram)[::-1] / problem.n

    return {"NumPy eigvalsh": by_gram}
