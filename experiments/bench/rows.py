"""The rows of the benchmark, their targets, and how their answers are compared."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from inputs import NEAR, PARAMETERS, PIXELS, SIDE, SREC_COLUMNS, Array, Problem, optimiser_problem

ANISO, CURRENT, PORTABLE, EIGEN = "aniso", "aniso, current OpenBLAS", "aniso, portable", "Eigen"
AVX2, PLAIN = "aniso, AVX2 path", "aniso, plain path"
EQUAL, BOUNDED = "aniso, equal units", "aniso, with its error bound"
FROM_PYTHON, PYTHON = "aniso, from Python", "Python"
GEMM_ORDER = 1024
CSV_ROWS, CSV_COLUMNS = 1_000_000, 8
TITLES = {"covariance": "covariance", "root": "root", "kl": "KL"}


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


class Target(NamedTuple):
    """The least ratio of the time of the best peer of a kind to ours. A kind is PYTHON, the start
    of some peers' names, or empty for all."""

    ratio: float
    kind: str = ""
    ours: str = ANISO


@dataclass(frozen=True)
class Row:
    key: str
    title: str
    problem: Problem
    threads: int = 1
    targets: tuple[Target, ...] = ()
    also: tuple[str, ...] = ()
    gap: Callable[[Array, Array], float] = relative_gap
    tolerance: float = 1e-11
    rounds: int = 9
    curve: str = ""  # the line of the plot that this row is a point of

    @property
    def on_files(self) -> bool:
        return self.problem.work.startswith("csv")

    @property
    def in_mixed_units(self) -> bool:
        return self.problem.units != "equal"


def at_least(ratio: float | None, kind: str = "") -> tuple[Target, ...]:
    return (Target(ratio, kind),) if ratio else ()


def network_rows(threads: int) -> list[Row]:
    # One near tie in a pool, which two roundings may settle differently, costs about 1e-3.
    def row(key: str, title: str, n: int, group: int, target: float | None) -> Row:
        problem = Problem("network", n, PARAMETERS, group)
        return Row(key, title, problem, threads, at_least(target), tolerance=3e-3)

    batch = row("gradient-200", "network gradient, batch 200", 200, 200, 7 if threads == 1 else 9)
    return [replace(batch, also=(AVX2, PLAIN), rounds=15),
            row("gradient-20", "network gradient, batch 20", 20, 20, None),
            row("per-example", "per-example gradients, 200 at once", 200, 1, 10)]


DENSE_TARGETS = {("covariance", 64): 1.3, ("covariance", 1024): 1, ("kl", 64): 1.3,
                 ("kl", 1024): 1.3, ("root", 64): 3, ("root", 256): 1.5, ("root", 1024): 1.5}


def dense_row(work: str, d: int, threads: int) -> Row:
    problem = Problem(work, 4 * d, d, condition="1e4" if work == "root" else "")
    row = Row(f"{work}-{d}", f"{TITLES[work]}, d = {d}", problem, threads,
              rounds=9 if d <= 256 else 5)
    if threads > 1:
        least = 4 if d == 8 else 1.3 if d == 64 and work != "root" else 1
        return replace(row, targets=at_least(least))
    also, targets = [EIGEN], at_least(DENSE_TARGETS.get((work, d)))
    if d in (64, 1024):
        also += [CURRENT, PORTABLE, BOUNDED] if work == "root" else [CURRENT, PORTABLE]
    if d == 8:
        also += [PORTABLE, FROM_PYTHON]
        targets = (Target(4, PYTHON), Target(0.5, EIGEN), Target(2, PYTHON, FROM_PYTHON))
    return replace(row, targets=targets, also=tuple(also), curve=TITLES[work])


def dense_rows(cores: int) -> list[Row]:
    alone = [(d, 1) for d in (8, 19, 64, 101, 256, 1024)]
    shared = [(d, cores) for d in (8, 64, 1024) if cores > 1]
    return [dense_row(work, d, threads) for work in TITLES for d, threads in alone + shared]


def root_rows() -> list[Row]:
    """Other spectra, where the peers' small eigenvalues set the tolerance, and the inverse."""
    def row(work: str, d: int, condition: str, tolerance: float) -> Row:
        named = {PIXELS: "Fashion-MNIST's pixels", "": "a covariance of 4d samples"}
        matrix = named.get(condition, f"condition {condition}")
        return Row(f"{work}-{d}-{condition or 'samples'}",
                   f"{work.replace('-', ' ')}, d = {d}, {matrix}",
                   Problem(work, d=d, condition=condition), also=(EIGEN,) if d <= 256 else (),
                   tolerance=tolerance, rounds=5)

    return [*(row("root", d, condition, 1e-10) for condition in ("10", "1e8") for d in (64, 1024)),
            row("root", 1024, "", 1e-10),
            row("root", SIDE * SIDE, PIXELS, 1e-10),
            *(row("inverse-root", d, "1e4", 1e-10) for d in (64, 1024))]


def fid_rows() -> list[Row]:
    """More samples make a nearer pair, which needs the slower route and costs the peers digits."""
    return [Row(f"fid-{d}-{n}-{condition}", f"FID, d = {d}, {n:,} samples, condition {condition}",
                Problem("fid", n, d, condition=condition), targets=at_least(1.3, "torchmetrics"),
                tolerance=1e-9, rounds=3)
            for d, n, condition in ((1024, 4096, "1"), (1024, 4096, "1e4"), (1024, 16384, "1e4"),
                                    (2048, 8192, "1e4"))]


def tall_rows() -> list[Row]:
    kinds = (("covariance", "", (4, 2.5)), ("float-covariance", " from float32", (4, 2)))
    return [Row(f"tall-{work}-{d}", f"covariance{origin}, 1,000,000 × {d}",
                Problem(work, 1_000_000, d), 1, at_least(target), (EIGEN,), rounds=5)
            for work, origin, targets in kinds for d, target in zip((8, 64), targets)]


def batch_rows() -> list[Row]:
    def targets(work: str, d: int) -> tuple[Target, ...]:
        if work == "root":
            return at_least(2.5)
        return at_least(1.4 if work == "kl" and d >= 8 else None) + at_least(3, "PyTorch")

    rows = [Row(f"batch-{work}-{d}", f"2,000 {title}s, d = {d}",
                Problem(f"batch-{work}", 4 * d, d, 2000), 1, targets(work, d), (EIGEN,), rounds=7,
                curve=f"batch of {title}s")
            for work, title in TITLES.items() for d in (2, 4, 8, 16)]
    near = Problem("batch-kl", d=8, k=2000, condition=NEAR)
    return [*rows, Row("batch-kl-near", "2,000 KLs of near pairs, d = 8", near, also=(EIGEN,),
                       tolerance=1e-9, rounds=7)]


def unit_rows() -> list[Row]:
    """The peers lose digits in small units, hence the tolerance."""
    names = {"one": "one column × 1e-5", "spread": "columns over 4 decades"}
    return [Row(f"units-{work}-{d}-{units}", f"{work}, d = {d}, {names[units]}",
                Problem(work, 4 * d, d, units=units), tolerance=1e-7, rounds=5)
            for work, d in (("root", 64), ("root", 1024), ("distance", 512)) for units in names]


def file_rows() -> list[Row]:
    def row(work: str, title: str, target: float) -> Row:
        return Row(work, f"{title} {CSV_ROWS:,} × {CSV_COLUMNS} as CSV",
                   Problem(work, CSV_ROWS, CSV_COLUMNS, 1000), 1, at_least(target), rounds=5)

    return [replace(row("csv-read", "`aniso cov` reads", 3), gap=covariance_gap),
            replace(row("csv-write", "`aniso noise --draws` writes", 5), tolerance=0)]


def low_rank_rows(threads: int) -> list[Row]:
    def row(work: str, title: str, target: float | None) -> Row:
        return Row(work, title, Problem(work, 100, PARAMETERS, 100), threads, at_least(target),
                   rounds=7)

    return [replace(row("low-rank-kl", "low-rank KL", 1.5), tolerance=1e-9),
            replace(row("sample", "100 low-rank draws", 1.5), gap=mean_square_gap, tolerance=0.05),
            row("draws", "the same from given normals", None)]


def gemm_rows(threads: int) -> list[Row]:
    single, double = (Row(work, f"{work}, order {GEMM_ORDER}", Problem(work, d=GEMM_ORDER), threads,
                          rounds=5) for work in ("sgemm", "dgemm"))
    return [replace(single, tolerance=1e-5),
            replace(double, also=(CURRENT, PORTABLE) if threads == 1 else (CURRENT,))]


def optimiser_rows(threads: int) -> list[Row]:
    return [Row(f"optimiser-{d}", f"`aniso.torch.SGLD`, 25 steps, {d:,} parameters",
                optimiser_problem(d), threads, at_least(1), gap=mean_square_gap, tolerance=0.5,
                rounds=rounds) for d, rounds in ((25_000, 15), (1_000_000, 3))]


def all_rows(cores: int) -> list[Row]:
    run = Row("srec", "a whole SREC run of the built-in network, 500 steps", Problem("srec", 500),
              cores, at_least(7), (), early_run_gap, 0.15, rounds=3)
    on_each_count = [row for group in (low_rank_rows, gemm_rows, network_rows)
                     for same in zip(*map(group, sorted({1, cores}))) for row in same]
    return [*dense_rows(cores), *root_rows(), *fid_rows(), *tall_rows(), *batch_rows(),
            *unit_rows(), *file_rows(), *on_each_count, run, *optimiser_rows(cores)]
