"""One Python peer in a process of its own, answering as worker.c does."""

import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import scipy
import threadpoolctl
import torch

import peers_linalg
import peers_network
from inputs import Stored

WORKS: dict[str, Callable[..., peers_linalg.Methods]] = {
    "dgemm": peers_linalg.gemm,
    "sgemm": peers_linalg.gemm,
    "covariance": peers_linalg.covariance,
    "root": peers_linalg.root,
    "kl": peers_linalg.kl,
    "low-rank-kl": peers_linalg.low_rank_kl,
    "draws": peers_linalg.draws,
    "sample": peers_linalg.sample,
    "spectrum": peers_linalg.spectrum,
    "network": peers_network.network,
}


def methods(stored: Stored, data: Path) -> peers_linalg.Methods:
    if stored.problem.work == "srec":
        return {"PyTorch": lambda: peers_network.srec_run(stored.problem.n, data)}
    return WORKS[stored.problem.work](stored.problem, *stored.load())


def serve(pipe: Connection, stored: Stored, data: Path, threads: int, index: int) -> None:
    """Sends the names of the work's methods, then times method `index` until told 0 repeats."""
    threadpoolctl.threadpool_limits(threads)
    torch.set_num_threads(threads)
    found = methods(stored, data)
    pipe.send(list(found))
    method, answer = list(found.values())[index], None
    while repeats := pipe.recv():
        start = time.perf_counter()
        for _ in range(repeats):
            answer = method()
        pipe.send(time.perf_counter() - start)
    pipe.send(np.asarray(answer, np.float64).ravel())


def describe(pipe: Connection) -> None:
    libraries = {f"{found['internal_api']} {found['version']}"
                 for found in threadpoolctl.threadpool_info() if found["user_api"] == "blas"}
    pipe.send(f"NumPy {np.__version__}, SciPy {scipy.__version__}, PyTorch {torch.__version__}, "
              f"on {' and '.join(sorted(libraries))}")
