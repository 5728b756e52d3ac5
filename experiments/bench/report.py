"""The measurements as Markdown. A section with no measurements is left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from race import HOPELESS, Result
from rows import (ANISO, AVX2, BOUNDED, CURRENT, EQUAL, FROM_PYTHON, GEMM_ORDER, PLAIN, PORTABLE,
                  Target)
from scale import FLAT, LINEAR, REPEAT_STEPS, Repeat, Series

# Multiply-adds for one example's gradient. The first layer has two passes, and the others three.
DENSE_PRODUCTS = 3 * (160 * 50 + 50 * 10)
DIRECT_PRODUCTS = 2 * 24 * 24 * 25 * 10 + 3 * 8 * 8 * 25 * 100 + DENSE_PRODUCTS
WINOGRAD_PRODUCTS = 24 * 6 * 8 * 5 * 10 + 2 * 4 * 64 * 100
POOL_WINNER_PRODUCTS = 12 * 12 * 10 * 25 + 4 * 4 * 10 * 250
TUNED_PRODUCTS = WINOGRAD_PRODUCTS + POOL_WINNER_PRODUCTS + DENSE_PRODUCTS


@dataclass
class Findings:
    machine: dict[str, str]
    missing: dict[str, str]  # why a row has no result
    results: list[Result] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    repeats: list[Repeat] = field(default_factory=list)


def duration(seconds: float) -> str:
    unit, size = next((u, s) for u, s in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
                      if seconds >= 0.9995 * s or u == "ns")
    return f"{seconds / size:.3g} {unit}"


def spread(quartiles: list[float]) -> str:
    low, middle, high = (f"{q:.{2 if q < 10 else 1}f}" for q in quartiles)
    return f"**{middle}** ({low}–{high})"


def verdict(target: str, met: bool | None) -> str:
    return "" if met is None else f"{target}: {'met' if met else '**missed**'}"


def section(title: str, text: str, columns: str, rows: Iterable[Iterable[object]]) -> list[str]:
    body = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    rule = "|---" * (columns.count("|") + 1) + "|"
    return [f"## {title}", "", text, "", f"| {columns} |", rule, *body, ""] if body else []


def time_of(result: Result, name: str) -> str:
    problem = result.row.problem
    return duration(result.median(name) / (problem.n if problem.work == "network" else 1))


def is_gemm(result: Result) -> bool:
    return result.row.problem.work.endswith("gemm")


def against(result: Result, target: Target) -> str:
    ratio = result.ratio(result.best_peer(target.kind), target.ours)[1]
    plain = target == Target(target.ratio)
    called = " from Python" if target.ours == FROM_PYTHON else ""
    wanted = f"{target.ratio:g}× {target.kind}{called}".strip()
    return verdict(wanted, ratio >= target.ratio) + ("" if plain else f" ({ratio:.2f})")


def main_section(results: list[Result]) -> list[str]:
    return section(
        "Against the best peer",
        "The ratio is the time of the fastest of NumPy, SciPy, PyTorch and Eigen over aniso's. A "
        "target that\nnames its peer gives its own ratio. Unless a row says otherwise, a "
        "covariance has 4d samples, a root\nhas condition 1e4, and the other matrices are such "
        "covariances. The low-rank rows have d = 11,330\nand k = 100. The network's times are for "
        "one example.\n\nEigen runs on one thread, is compiled for this processor, and has "
        "fixed-size matrices at d = 2, 4, 8\nand 16. In mixed units the peers lose the small "
        "cells of a root, and their FID and distance cancel\nfor near pairs; aniso's do neither. "
        "For a CSV file aniso's time is the whole command's.",
        "Work | Threads | aniso | Peer | Best peer | Ratio | Target",
        ([r.row.title, r.row.threads, time_of(r, ANISO), time_of(r, r.best_peer()), r.best_peer(),
          spread(r.ratio(r.best_peer(), ANISO)),
          "; ".join(against(r, target) for target in r.row.targets)]
         for r in results if not is_gemm(r)))


def most_times(result: Result, name: str) -> float | None:
    """The target for a variant's time over the default's."""
    work, d = result.row.problem.work, result.row.problem.d
    if name == PORTABLE and d <= 64:
        return 10 if work == "root" else 3
    return {(PORTABLE, "dgemm"): 1 / 0.7, (BOUNDED, "root"): 2}.get((name, work))


def variant_row(result: Result, name: str) -> list[object]:
    over, under, most = ((ANISO, EQUAL, 5.0) if name == EQUAL else
                         (name, ANISO, most_times(result, name)))
    ratio = result.ratio(over, under)
    variant = "mixed units over equal ones" if name == EQUAL else name.removeprefix("aniso, ")
    return [result.row.title, result.row.threads, variant, time_of(result, over), spread(ratio),
            verdict(f"within {most:.3g}×", ratio[1] <= most) if most else ""]


def variants_section(results: list[Result]) -> list[str]:
    names = (PORTABLE, CURRENT, FROM_PYTHON, BOUNDED, EQUAL, AVX2, PLAIN)
    return section(
        "Other builds and calls",
        "Each time is divided by that of the default build's plain call, so lower is better here.",
        "Work | Threads | Variant | Time | Ratio | Target",
        (variant_row(r, name) for name in names for r in results if name in r.seconds))


def gemm_section(results: list[Result]) -> list[str]:
    found = {(r.row.key, r.row.threads): r for r in results}
    works = [("network, products made", "gradient-200", "sgemm", 2 * 200 * TUNED_PRODUCTS),
             ("network, as direct convolution", "gradient-200", "sgemm", 2 * 200 * DIRECT_PRODUCTS),
             ("covariance, d = 64", "covariance-64", "dgemm", 4 * 64 * 64 * 65),
             ("covariance, d = 1024", "covariance-1024", "dgemm", 4 * 1024 * 1024 * 1025)]
    rows = []
    for title, key, gemm, operations in works:
        for threads in sorted(t for k, t in found if k == key and (gemm, t) in found):
            limit = found[gemm, threads]
            best = 2 * GEMM_ORDER ** 3 / min(map(limit.median, limit.seconds)) / 1e9
            rate = operations / found[key, threads].median(ANISO) / 1e9
            rows.append([title, threads, f"{rate:.1f}", f"{best:.1f} ({gemm})",
                         f"{rate / best:.0%}"])
    return section(
        "Share of the gemm rate",
        f"The limit is the fastest product of order {GEMM_ORDER} in this run. A covariance counts "
        "one triangle.\nWith Winograd's method, and patches at the pool winners alone, a gradient "
        f"makes at most\n{TUNED_PRODUCTS:,} multiply-adds where direct convolution makes "
        f"{DIRECT_PRODUCTS:,}. Transforms and pools are not counted.",
        "Work | Threads | GFLOP/s | gemm GFLOP/s | Share", rows)


def scale_section(series: list[Series]) -> list[str]:
    return section(
        "Scale",
        "All cores. Memory is the peak of the whole process, with its inputs and, for Python, its "
        f"imports.\nAt ten times the size, flat means at most {FLAT}× and linear at most "
        f"{LINEAR}×. Each kernel's answer is\nchecked against NumPy's. The largest "
        "spectrum, the optimiser and the command are timed once, and the rest\nare the best of two "
        "or three calls.",
        "Work | Size | Time | Memory | Ten times the size | Time | Memory | Target",
        ([s.title, *(cell for p in s.points
                     for cell in (p.size, duration(p.seconds), f"{p.peak_bytes / 2**20:,.1f} MiB")),
          verdict(s.target, s.met)] for s in series))


def repeat_section(repeats: list[Repeat]) -> list[str]:
    return section(
        "The same run twice",
        f"{REPEAT_STEPS} steps of SREC, alone and beside a process that keeps one core busy.",
        "Threads | Alone | Beside it | Metrics and parameters",
        ([r.threads, duration(r.alone), duration(r.crowded), verdict("same bytes", r.same_bytes)]
         for r in repeats))


def peers_section(results: list[Result]) -> list[str]:
    return section(
        "Every peer, and agreement",
        "The gap is the largest relative distance from aniso's answer to another contender's; "
        "past its\nlimit the benchmark fails. Random draws compare their mean square, and SREC "
        "runs their training\nloss, tr Σ, the noise's realised trace and its top share at step "
        "250. The loss has not begun to\nfall by then, so this checks the size and shape of their "
        "noise; the gradient rows check the rest of\na step. "
        f"A slow peer over {HOPELESS}× behind the best is timed once.\n\n"
        "PyTorch always runs on the BLAS that it comes with. Where the gemm rows show that BLAS "
        "to be the\nslower, it accounts for part of the low-rank and SREC ratios, whose only peer "
        "is PyTorch.",
        "Work | Threads | Peers | Gap | Limit",
        ([r.row.title, r.row.threads, "; ".join(f"{p} {time_of(r, p)}" for p in r.peers),
          f"{r.gap:.0e}", f"{r.row.tolerance:g}"] for r in results))


def render(found: Findings) -> str:
    results = found.results
    picture = ["![The ratio to the best peer against the order](performance.svg)", ""]
    return "\n".join([
        "# Performance", "",
        f"Written by `make bench` on {found.machine['Processor']}.\n"
        "aniso and its peers take turns on the same inputs and thread "
        "count, for\n3 to 15 rounds. A time is the median of the rounds. A ratio is taken within "
        "each round, and shown\nas its median and quartiles. aniso's input checks are on, and its "
        "workspace is allocated once.\n[The benchmark](../docs/benchmarks.md) has the method.", "",
        *section("Rows with no result", "This run is incomplete.", "Row | Why",
                 found.missing.items()),
        *picture, *main_section(results), *variants_section(results), *gemm_section(results),
        *scale_section(found.series),
        *repeat_section(found.repeats), *peers_section(results),
        *section("Machine and versions", "As the programs report them.", "Part | Version",
                 found.machine.items())])
