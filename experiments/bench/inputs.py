"""The seeded inputs of each work, and the file through which every contender gets them."""

import gzip
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
Methods = dict[str, Callable[[], Any]]
Works = dict[str, Callable[..., Methods]]
PARAMETERS = 11330
SIDE = 28
DATA_SET_SIZE = 10000
PIXELS, NEAR = "pixels", "near"
# The columns of metrics.csv by which two SREC runs are compared.
SREC_COLUMNS = ("train_loss", "gradient_trace", "realised_trace", "top_share")
UNITS: dict[str, Callable[[int], Array]] = {
    "equal": np.ones,
    "one": lambda d: np.where(np.arange(d) == d // 2, 1e-5, 1),
    "spread": lambda d: np.random.default_rng(0).permutation(np.logspace(0, -4, d))}


@dataclass(frozen=True)
class Problem:
    """n samples, examples or draws, of dimension d. k is a rank, or the size of a group or batch.
    `units` names an entry of UNITS. A matrix has the `condition` number, or is PIXELS, or is by
    default the covariance of 4d normal samples. Pairs may be NEAR."""

    work: str
    n: int = 0
    d: int = 0
    k: int = 0
    units: str = "equal"
    condition: str = ""


@dataclass(frozen=True)
class Stored:
    """A problem whose arrays lie end to end in a file of raw doubles."""

    problem: Problem
    path: Path
    shapes: list[tuple[int, ...]]

    def load(self) -> list[Array]:
        with self.path.open("rb") as file:
            return [np.fromfile(file, count=math.prod(s)).reshape(s) for s in self.shapes]


def optimiser_problem(parameters: int) -> Problem:
    """25 steps, with enough hidden units for about that many parameters."""
    return Problem("optimiser", 25, k=-(-parameters // (SIDE * SIDE + 11)))


def read_idx(folder: Path, name: str, count: int) -> Array:
    """The first `count` images or labels of a plain or gzip IDX file."""
    plain = folder / name
    with plain.open("rb") if plain.exists() else gzip.open(f"{plain}.gz") as file:
        rank = file.read(4)[3]
        shape = [count, *np.frombuffer(file.read(4 * rank), ">u4")[1:].tolist()]
        return np.frombuffer(file.read(math.prod(shape)), np.uint8).reshape(shape)


def idx_names(part: str) -> tuple[str, str]:
    return f"{part}-images-idx3-ubyte", f"{part}-labels-idx1-ubyte"


def unpack_data_set(source: Path, target: Path) -> None:
    """Copies the examples that a run uses, so that no contender's time is gzip's."""
    target.mkdir(exist_ok=True)
    for name in idx_names("train") + idx_names("t10k"):
        array = read_idx(source, name, DATA_SET_SIZE)
        header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
        (target / name).write_bytes(header + array.tobytes())


def sample_covariance(rng: Any, d: int, units: str = "equal") -> Array:
    return np.cov(rng.standard_normal((4 * d, d)) * UNITS[units](d), rowvar=False)


def matrix(rng: Any, problem: Problem, data: Path) -> Array:
    if problem.condition == PIXELS:
        images = read_idx(data, idx_names("train")[0], DATA_SET_SIZE)
        return np.cov(images.reshape(DATA_SET_SIZE, -1) / 255, rowvar=False)
    if not problem.condition:
        return sample_covariance(rng, problem.d, problem.units)
    vectors = np.linalg.qr(rng.standard_normal((problem.d, problem.d)))[0]
    half = vectors * np.geomspace(1, 1 / float(problem.condition), problem.d) ** 0.5
    return half @ half.T


def covariances(rng: Any, count: int, d: int) -> Array:
    return np.array([sample_covariance(rng, d) for _ in range(count)])


def factor(rng: Any, k: int, d: int) -> Array:
    """Rows of length near 1. Uniform cells are the quickest to make by the hundred million."""
    rows = rng.random((k, d))
    rows -= 0.5
    rows *= math.sqrt(12 / d)
    return rows


def noise(rng: Any, k: int, d: int) -> list[Array]:
    """Orthonormal directions, their levels and a floor, with half the trace in the floor."""
    rows = factor(rng, k, d)
    directions = np.linalg.inv(np.linalg.cholesky(rows @ rows.T)) @ rows
    return [directions, np.linspace(1.5, 0.5, k) + k / d, np.array(k / d)]


def make_arrays(problem: Problem, data: Path) -> list[Array]:
    rng = np.random.default_rng(2021)
    n, d, k = problem.n, problem.d, problem.k
    match problem.work:
        case "dgemm" | "sgemm":
            return [rng.standard_normal((d, d)), rng.standard_normal((d, d))]
        case "covariance" | "stream" | "csv-read" | "csv-write":
            return [rng.standard_normal((k or n, d)) + rng.standard_normal(d)]
        case "float-covariance":
            return [(rng.standard_normal((n, d)) + rng.standard_normal(d)).astype(np.float32)]
        case "root" | "inverse-root":
            return [matrix(rng, problem, data)]
        case "batch-covariance":
            return [rng.standard_normal((k, n, d)) + rng.standard_normal((k, 1, d))]
        case "batch-root":
            return [covariances(rng, k, d)]
        case "batch-kl" if problem.condition == NEAR:
            mean, p = rng.standard_normal((k, d)), covariances(rng, k, d)
            return [mean, p, mean + 0.01, p + 0.01 * covariances(rng, k, d)]
        case "batch-kl":
            return [a for _ in "pq" for a in (rng.standard_normal((k, d)), covariances(rng, k, d))]
        case "fid":
            root = np.linalg.cholesky(matrix(rng, problem, data))
            return [np.cov(root @ rng.standard_normal((d, n))) for _ in "pq"]
        case "distance":
            return [sample_covariance(rng, d, problem.units) for _ in "pq"]
        case "kl":
            return [a for _ in "pq" for a in (rng.standard_normal(d), sample_covariance(rng, d))]
        case "low-rank-kl":
            return [a for floor in (0.01, 0.02)
                    for a in (factor(rng, 1, d)[0], factor(rng, k, d), np.array(floor))]
        case "draws":
            return [*noise(rng, k, d), rng.standard_normal((n, k)), rng.standard_normal((n, d))]
        case "sample":
            return noise(rng, k, d)
        case "optimiser":
            return [read_idx(data, name, DATA_SET_SIZE) for name in idx_names("train")]
        case "srec":
            return []
        case "network":
            parameters = rng.normal(0, 0.1, PARAMETERS).astype(np.float32)
            return [parameters, *(read_idx(data, name, n) for name in idx_names("train"))]
    raise ValueError(f"no inputs are defined for {problem.work}")


def store(problem: Problem, arrays: list[Array], path: Path) -> Stored:
    with path.open("wb") as file:
        for array in arrays:
            np.asarray(array, np.float64).tofile(file)
    return Stored(problem, path, [array.shape for array in arrays])
