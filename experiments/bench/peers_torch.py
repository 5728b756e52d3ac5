"""PyTorch on every work that it has a way to do. The kernels' work is in float64, with PyTorch's
own checks off. peers.py says what the functions return."""

import math
from typing import Any

import numpy as np
import torch
from torch.distributions import LowRankMultivariateNormal, MultivariateNormal, kl_divergence

import peers_network
import peers_optimiser
from inputs import Array, Methods, Problem, Works
from peers_numpy import (centred_product, centred_products, kls_from_factors, root_from_pairs,
                         roots_from_pairs)

VERSIONS = f"PyTorch {torch.__version__}"


def covariance(_: Problem, x: Array) -> Methods:
    tensor = torch.from_numpy(x)
    return {"PyTorch cov": lambda: torch.cov(tensor.T),
            "PyTorch centred product": lambda: centred_product(tensor)}


def root(_: Problem, a: Array) -> Methods:
    tensor = torch.from_numpy(a)
    return {"PyTorch eigh": lambda: root_from_pairs(*torch.linalg.eigh(tensor))}


def inverse_root(_: Problem, a: Array) -> Methods:
    tensor = torch.from_numpy(a)
    return {"PyTorch eigh": lambda: root_from_pairs(*torch.linalg.eigh(tensor), power=-0.5)}


def float_covariance(_: Problem, x: Array) -> Methods:
    def widened_product() -> Any:
        centred = single.double()
        centred -= centred.mean(0)
        return centred.T @ centred / (len(centred) - 1)

    single = torch.from_numpy(x).float()
    return {"PyTorch centred product": widened_product}


def fid(_: Problem, *arrays: Array) -> Methods:
    p, q = map(torch.from_numpy, arrays)
    return {"torchmetrics' formula": lambda: (
        p.trace() + q.trace() - 2 * torch.linalg.eigvals(p @ q).sqrt().real.sum()).sqrt()}


def batch_covariance(_: Problem, x: Array) -> Methods:
    tensor = torch.from_numpy(x)
    return {"PyTorch centred product": lambda: centred_products(tensor)}


def batch_root(_: Problem, a: Array) -> Methods:
    tensor = torch.from_numpy(a)
    return {"PyTorch eigh": lambda: roots_from_pairs(*torch.linalg.eigh(tensor))}


def batch_kl(problem: Problem, *arrays: Array) -> Methods:
    def by_cholesky() -> Any:
        of_p, of_q = torch.linalg.cholesky_ex(cov_p)[0], torch.linalg.cholesky_ex(cov_q)[0]
        ratios, gaps = (torch.linalg.solve_triangular(of_q, b, upper=False)
                        for b in (of_p, (mean_p - mean_q)[..., None]))
        return kls_from_factors(ratios, gaps, torch.log)

    mean_p, cov_p, mean_q, cov_q = map(torch.from_numpy, arrays)
    return {**kl(problem, *arrays), "PyTorch cholesky": by_cholesky}


def kl(_: Problem, mean_p: Array, cov_p: Array, mean_q: Array, cov_q: Array) -> Methods:
    pairs = [(torch.from_numpy(m), torch.from_numpy(c))
             for m, c in ((mean_p, cov_p), (mean_q, cov_q))]
    return {"PyTorch MultivariateNormal": lambda: kl_divergence(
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


def limit_threads(threads: int) -> None:
    torch.set_num_threads(threads)


WORKS: Works = {"covariance": covariance, "root": root, "kl": kl, "low-rank-kl": low_rank_kl,
                "draws": draws, "sample": sample, "network": peers_network.network,
                "srec": peers_network.srec, "inverse-root": inverse_root, "fid": fid,
                "float-covariance": float_covariance, "batch-covariance": batch_covariance,
                "batch-root": batch_root, "batch-kl": batch_kl,
                "optimiser": peers_optimiser.optimiser}
