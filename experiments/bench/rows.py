"""The rows of the benchmark, their targets, and how their answers are compared."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from inputs import PARAMETERS, SREC_COLUMNS, Array, Problem

ANISO, CURRENT, PORTABLE, EIGEN = "aniso", "aniso, current OpenBLAS", "aniso, portable", "Eigen"
AVX2, PLAIN = "aniso, AVX2 path", "aniso, plain path"
EQUAL, BOUNDED = "aniso, equal units", "aniso, with its error bound"
GEMM_ORDER = 1536
CSV_ROWS, CSV_COLUMNS = 1_000_000, 8


def relative_gap(ours: Array, theirs: Array) -> float:
    return float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))


def mean_square_gap(ours: Array, theirs: Array) -> float:
    """For draws from different generators."""
    return abs(float(ours @ ours / (theirs @ theirs)) - 1)


def covariance_gap(ours: Array, theirs: Array) -> float:
    """For a peer that only reads the samples."""
    return relative_gap(ours, np.cov(theirs.reshape(-1, CSV_COLUMNS), rowvar=False).ravel())


def early_run_gap(ours: Array, theirs: Array) -> float:
    """Runs with different random numbers part ways, so only the first evaluation compares."""
    first = slice(len(SREC_COLUMNS))
    return float(np.abs(ours[first] / theirs[first] - 1).max())


@dataclass(frozen=True)
class Row:
    key: str
    title: str
    problem: Problem
    threads: int = 1
    target: float | None = None  # the least ratio of the best Python peer's time to aniso's
    also: tuple[str, ...] = (CURRENT,)
    gap: Callable[[Array, Array], float] = relative_gap
    tolerance: float = 1e-11
    rounds: int = 9
    aim: float | None = None  # a ratio that is hoped for, beyond the target

    @property
    def on_files(self) -> bool:
        return self.problem.work.startswith("csv")

    @property
    def in_mixed_units(self) -> bool:
        return self.problem.units != "equal"


def network_rows(threads: int) -> list[Row]:
    # One near tie in a pool, which two roundings may settle differently, costs about 1e-3.
    def row(key: str, title: str, n: int, group: int, target: float | None) -> Row:
        problem = Problem("network", n, PARAMETERS, group)
        return Row(key, title, problem, threads, target, (), tolerance=3e-3)

    batch = row("gradient-200", "network gradient, batch 200", 200, 200, 7 if threads == 1 else 9)
    return [replace(batch, also=(AVX2, PLAIN), rounds=15),
            row("gradient-20", "network gradient, batch 20", 20, 20, None),
            row("per-example", "per-example gradients, 200 at once", 200, 1, 10)]


def dense_rows(threads: int) -> list[Row]:
    rows = []
    for d, target in ((8, 4), (64, 1.3), (1024, 1)):
        small = d <= 64 and threads == 1
        for work, title in (("covariance", "covariance"), ("root", "root"), ("kl", "KL")):
            bounded = (BOUNDED,) if work == "root" and d >= 64 else ()
            rows.append(Row(f"{work}-{d}", f"{title}, d = {d}", Problem(work, 4 * d, d), threads,
                            1 if (work, d) == ("root", 64) else target,
                            ((CURRENT, PORTABLE, EIGEN) if small else (CURRENT,)) + bounded,
                            rounds=9 if d <= 64 else 5, aim=None if d <= 64 else 1.3))
    return rows


def unit_rows(threads: int) -> list[Row]:
    """The peers lose digits in small units, hence the tolerance."""
    names = {"one": "one column × 1e-5", "spread": "columns over 4 decades"}
    return [Row(f"units-{work}-{d}-{units}", f"{work}, d = {d}, {names[units]}",
                Problem(work, 4 * d, d, units=units), threads,
                also=(), tolerance=1e-7, rounds=5)
            for work, d in (("root", 64), ("root", 1024), ("distance", 512)) for units in names]


def file_rows() -> list[Row]:
    def row(work: str, title: str, target: float) -> Row:
        return Row(work, title, Problem(work, CSV_ROWS, CSV_COLUMNS, 1000), 1, target, (), rounds=5)

    return [replace(row("csv-read", "`aniso cov` reads", 3), gap=covariance_gap),
            replace(row("csv-write", "`aniso noise --draws` writes", 5), tolerance=0)]


def low_rank_rows(threads: int) -> list[Row]:
    def row(work: str, title: str, target: float | None) -> Row:
        return Row(work, title, Problem(work, 100, PARAMETERS, 100), threads, target, rounds=7)

    return [replace(row("low-rank-kl", "low-rank KL", 1.5), tolerance=1e-9),
            replace(row("sample", "100 low-rank draws", 1.5), gap=mean_square_gap, tolerance=0.05),
            row("draws", "the same from given normals", None)]


def gemm_rows(threads: int) -> list[Row]:
    return [Row(work, f"{work}, order {GEMM_ORDER}", Problem(work, d=GEMM_ORDER), threads,
                tolerance=tolerance, rounds=3)
            for work, tolerance in (("sgemm", 1e-5), ("dgemm", 1e-11))]


def all_rows(cores: int) -> list[Row]:
    counts = sorted({1, cores})
    run = Row("srec", "a whole SREC run, 500 steps", Problem("srec", 500), cores, 7, (),
              early_run_gap, 0.15, rounds=3)
    rows = [row for group in (network_rows, dense_rows, unit_rows, low_rank_rows, gemm_rows)
            for same in zip(*map(group, counts)) for row in same]
    return [*rows, *file_rows(), run]
