"""Time and peak memory at one and ten times a size, and whether a run repeats under load."""

import io
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from contenders import (PACKAGE, TORCH, BenchError, LabRun, Served, Setup, Worker, environment,
                        start_peers)
from inputs import PARAMETERS, Array, Problem, Stored, make_arrays, optimiser_problem, store
from rows import ANISO, relative_gap

GIB = 2 ** 30
RANK = 100
# What "flat" and "linear" allow at ten times the size.
FLAT, LINEAR = 1.1, 15


@dataclass(frozen=True)
class Point:
    size: str
    seconds: float
    peak_bytes: int


@dataclass
class Series:
    title: str
    points: list[Point] = field(default_factory=list)
    target: str = ""
    met: bool | None = None


def measure(contender: Served, size: str, tries: int) -> tuple[Point, Array]:
    with closing(contender):
        seconds = min(contender.time(1) for _ in range(tries))
        return Point(size, seconds, contender.peak_bytes()), contender.answer()


def aniso_on(setup: Setup, stored: Stored) -> Worker:
    return Worker(ANISO, setup.workers[ANISO], stored, setup.cores)


def require_close(title: str, ours: Array, expected: Array) -> None:
    gap = relative_gap(np.ravel(ours), np.ravel(expected))
    if not gap <= 1e-9:
        raise BenchError(f"{title}: the answer differs from NumPy's by {gap:.2g}")


def judged_flat(series: Series) -> list[Series]:
    series.target = "memory flat"
    series.met = series.points[1].peak_bytes <= FLAT * series.points[0].peak_bytes
    return [series]


def stream(setup: Setup) -> list[Series]:
    series = Series("streaming covariance, d = 64")
    for n in (200_000, 2_000_000):
        problem = Problem("stream", n, 64, 1000)
        arrays = make_arrays(problem, setup.data)
        stored = store(problem, arrays, setup.scratch / "input")
        point, answer = measure(aniso_on(setup, stored), f"{n:,} rows", 2)
        require_close(series.title, answer, np.cov(arrays[0], rowvar=False, ddof=0))
        series.points.append(point)
    return judged_flat(series)


def stream_command(setup: Setup) -> list[Series]:
    series = Series("`aniso cov` on a CSV file, d = 8")
    block = make_arrays(Problem("stream", 0, 8, 1000), setup.data)[0]
    text, path = io.StringIO(), setup.scratch / "rows.csv"
    np.savetxt(text, block, fmt="%.17g", delimiter=",")
    for n in (100_000, 1_000_000):
        path.write_text(text.getvalue() * (n // len(block)))
        # A child of this process would inherit its peak, so GNU time stands between them.
        command = ["time", "-f", "%M", str(setup.programs / "aniso"), "cov", str(path), "--ddof=0"]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=True,
                              env=environment(setup.cores))
        peak = 1024 * int(done.stderr.split()[-1])
        series.points.append(Point(f"{n:,} rows", time.perf_counter() - start, peak))
        require_close(series.title, np.loadtxt(io.StringIO(done.stdout), delimiter=","),
                      np.cov(block, rowvar=False, ddof=0))
    return judged_flat(series)


def expected_kl(mean_p: Array, p: Array, floor_p: Array,
                mean_q: Array, q: Array, floor_q: Array) -> Array:
    """By Woodbury's identity and the determinant lemma."""
    k, d = p.shape
    gap, gram_p = mean_p - mean_q, p @ p.T
    core_p, core_q = gram_p + floor_p * np.eye(k), q @ q.T + floor_q * np.eye(k)
    cross, along = q @ p.T, q @ gap
    seen = cross @ cross.T + floor_p * (core_q - floor_q * np.eye(k)) + np.outer(along, along)
    total = np.trace(gram_p) + d * floor_p + gap @ gap - np.trace(np.linalg.solve(core_q, seen))
    logs = np.linalg.slogdet(core_q)[1] - np.linalg.slogdet(core_p)[1]
    return (total / floor_q - d + logs + (d - k) * np.log(floor_q / floor_p)) / 2


def expected_draws(directions: Array, levels: Array, floor: Array,
                   along: Array, across: Array) -> Array:
    return (along * np.sqrt(levels - floor)) @ directions + np.sqrt(floor) * across


def low_rank(setup: Setup, title: str, work: str, factors: int,
             expected: Callable[..., Array]) -> list[Series]:
    series = Series(f"{title}, k = {RANK}")
    for d in (100_000, 1_000_000):
        problem = Problem(work, 10, d, RANK)
        arrays = make_arrays(problem, setup.data)
        stored = store(problem, arrays, setup.scratch / "input")
        point, answer = measure(aniso_on(setup, stored), f"d = {d:,}", 3)
        require_close(title, answer, expected(*arrays))
        series.points.append(point)
    small, large = series.points
    factor_bytes = factors * RANK * d * 8
    series.target = f"time linear; memory under twice the factors' {factor_bytes / 2**20:,.0f} MiB"
    series.met = large.seconds <= LINEAR * small.seconds and large.peak_bytes < 2 * factor_bytes
    return [series]


def spectrum(setup: Setup, largest: int = 10_000) -> list[Series]:
    ours = Series("exact spectrum of per-example gradients",
                  target="under 3 GiB; no slower than NumPy")
    theirs = Series("the same by NumPy's `eigvalsh`, on its faster BLAS")
    libraries = [library for library in setup.libraries if library != TORCH]
    for n in (largest // 10, largest):
        problem, size = Problem("network", n, PARAMETERS, 1), f"{n:,} gradients"
        path = setup.scratch / "input"
        worker = aniso_on(setup, store(problem, make_arrays(problem, setup.data), path))
        measure(worker, size, 1)
        stored = Stored(Problem("spectrum", n, PARAMETERS), worker.output.replace(path),
                        [(n, PARAMETERS)])
        tries = 1 if n == largest else 3
        our_point, our_values = measure(aniso_on(setup, stored), size, tries)
        timed = {library: measure(peer, size, tries) for library in libraries
                 for peer in start_peers(setup, [library], stored, setup.cores)}
        their_point, their_values = min(timed.values(), key=lambda pair: pair[0].seconds)
        require_close(ours.title, our_values, their_values)
        ours.points.append(our_point)
        theirs.points.append(their_point)
    ours.met = our_point.peak_bytes < 3 * GIB and our_point.seconds <= their_point.seconds
    return [ours, theirs]


def optimiser(setup: Setup) -> list[Series]:
    series = Series("`aniso.torch.SGLD` with its defaults, 25 steps", target="under 8 GiB")
    for d in (1_000_000, 10_000_000):
        problem = optimiser_problem(d)
        stored = store(problem, make_arrays(problem, setup.data), setup.scratch / "input")
        (ours,) = start_peers(setup, [PACKAGE], stored, setup.cores)
        point, moved = measure(ours, f"{d:,} parameters", 1)
        if not 0 < np.linalg.norm(moved) < np.inf:
            raise BenchError(f"{series.title}: the weights did not move, or are not finite")
        series.points.append(point)
    series.met = point.peak_bytes < 8 * GIB
    return [series]


SERIES: dict[str, Callable[[Setup], list[Series]]] = {
    "scale-stream": stream,
    "scale-command": stream_command,
    "scale-draws": lambda setup: low_rank(setup, "10 low-rank draws", "draws", 1, expected_draws),
    "scale-kl": lambda setup: low_rank(setup, "low-rank KL", "low-rank-kl", 2, expected_kl),
    "scale-spectrum": spectrum,
    "scale-optimiser": optimiser,
}


@dataclass(frozen=True)
class Repeat:
    threads: int
    alone: float
    crowded: float
    same_bytes: bool


REPEAT_STEPS = 250


def results_of(run: LabRun) -> list[bytes]:
    return [(run.folder / name).read_bytes() for name in ("metrics.csv", "parameters.npy")]


def repeat(setup: Setup, threads: int) -> Repeat:
    """A short SREC run alone, and again beside a process that keeps a core busy."""
    with closing(LabRun(setup, REPEAT_STEPS, threads)) as run:
        alone, first = run.time(1), results_of(run)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                crowded = run.time(1)
            finally:
                busy.kill()
        return Repeat(threads, alone, crowded, results_of(run) == first)
