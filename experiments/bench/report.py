"""The measurements as Markdown. A section with no measurements is left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from race import HOPELESS, Result
from rows import (ANISO, AVX2, BOUNDED, CSV_COLUMNS, CSV_ROWS, CURRENT, EIGEN, EQUAL, GEMM_ORDER,
                  PLAIN, PORTABLE)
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


def against_peer(result: Result, name: str) -> list[str]:
    quartiles = result.ratio(result.best_peer(), name)
    goals = (("", result.row.target), ("aim of ", result.row.aim))
    return [spread(quartiles), "; ".join(verdict(f"{kind}{least:g}×", quartiles[1] >= least)
                                         for kind, least in goals if least)]


def is_gemm(result: Result) -> bool:
    return result.row.problem.work.endswith("gemm")


def python_section(results: list[Result]) -> list[str]:
    return section(
        "Against the best Python peer",
        "The ratio is the peer's time over aniso's. The network's times are for one example. A\n"
        "covariance has 4d samples, and the low-rank rows have d = 11,330 and k = 100.",
        "Work | Threads | aniso | Peer | Best peer | Ratio | Target",
        ([r.row.title, r.row.threads, time_of(r, ANISO), time_of(r, r.best_peer()), r.best_peer(),
          *against_peer(r, ANISO)] for r in results if not is_gemm(r)))


def variant_section(results: list[Result], title: str, text: str, names: list[str]) -> list[str]:
    return section(
        title, text, "Work | Threads | Build | Time | Ratio to the best Python peer | Target",
        ([r.row.title, r.row.threads, name, time_of(r, name),
          *(against_peer(r, name) if name != PLAIN else [against_peer(r, name)[0], ""])]
         for r in results for name in names if name in r.seconds and not is_gemm(r)))


def small_row(result: Result) -> list[str]:
    problem = result.row.problem
    to_eigen, to_default = result.ratio(ANISO, EIGEN), result.ratio(PORTABLE, ANISO)
    most = 10 if problem.work == "root" else 3
    return [result.row.title, time_of(result, EIGEN), spread(to_eigen),
            verdict("within 2×", to_eigen[1] <= 2 if problem.d == 8 else None),
            time_of(result, PORTABLE), spread(to_default),
            verdict(f"within {most}×", to_default[1] <= most)]


def small_section(results: list[Result]) -> list[str]:
    return section(
        "Eigen, and the portable back end",
        "One thread; lower ratios are better here. Eigen checks no input, is compiled for this\n"
        "processor, and has fixed-size matrices at d = 8. aniso is the default build.",
        "Work | Eigen | aniso / Eigen | Target | Portable | Portable / default | Target",
        (small_row(r) for r in results if EIGEN in r.seconds))


def units_section(results: list[Result]) -> list[str]:
    return section(
        "Mixed units",
        "The same samples in mixed and in equal units; a lower ratio is better here. aniso is "
        "accurate in\nevery cell of a root, and its distance does not cancel. The peers' errors "
        "are relative to the\nlargest cell, and their distance is the trace formula.",
        "Work | Threads | Mixed | Equal | Mixed / equal | Target | Peer | Best peer | Peer / mixed",
        ([r.row.title, r.row.threads, time_of(r, ANISO), time_of(r, EQUAL),
          spread(r.ratio(ANISO, EQUAL)), verdict("within 5×", r.ratio(ANISO, EQUAL)[1] <= 5),
          time_of(r, r.best_peer()), r.best_peer(), against_peer(r, ANISO)[0]] for r in results))


def bound_section(results: list[Result]) -> list[str]:
    return section(
        "The root's error bound",
        "`aniso_sqrt` alone, and followed by `aniso_root_error`; a lower ratio is better here.",
        "Work | Threads | Alone | With the bound | Ratio | Target",
        ([r.row.title, r.row.threads, time_of(r, ANISO), time_of(r, BOUNDED),
          spread(r.ratio(BOUNDED, ANISO)), verdict("within 2×", r.ratio(BOUNDED, ANISO)[1] <= 2)]
         for r in results if BOUNDED in r.seconds))


def files_section(results: list[Result]) -> list[str]:
    return section(
        "CSV files",
        f"{CSV_ROWS:,} × {CSV_COLUMNS} doubles in full precision, on one thread. aniso's time is "
        "the whole command's, and the\npeer's is its reading or writing alone. The file that "
        "aniso writes must read back to the bit.",
        "Work | aniso | Peer | Best peer | Ratio | Target",
        ([r.row.title, time_of(r, ANISO), time_of(r, r.best_peer()), r.best_peer(),
          *against_peer(r, ANISO)] for r in results))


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
        f"{LINEAR}×. Each answer is checked\nagainst NumPy's. The largest spectrum and the "
        "command are timed once, and the rest are the best of\ntwo or three calls.",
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
        "Every Python peer, and agreement",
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
    return "\n".join([
        "# Performance", "",
        "Written by `make bench`. aniso and its peers take turns on the same inputs and thread "
        "count, for\n3 to 15 rounds. A time is the median of the rounds. A ratio is taken within "
        "each round, and shown\nas its median and quartiles. aniso's input checks are on, and its "
        "workspace is allocated once.\n[The benchmark](../docs/benchmarks.md) has the method.", "",
        *section("Rows with no result", "This run is incomplete.", "Row | Why",
                 found.missing.items()),
        *python_section([r for r in results if not (r.row.in_mixed_units or r.row.on_files)]),
        *units_section([r for r in results if r.row.in_mixed_units]),
        *bound_section(results),
        *files_section([r for r in results if r.row.on_files]),
        *variant_section(results, "With a current OpenBLAS",
                         "The same source, linked through `BLAS_CFLAGS` and `BLAS_LIBS`.",
                         [CURRENT]),
        *variant_section(results, "The network's other paths",
                         "The peer still uses every instruction that this processor has.",
                         [AVX2, PLAIN]),
        *small_section(results), *gemm_section(results), *scale_section(found.series),
        *repeat_section(found.repeats), *peers_section(results),
        *section("Machine and versions", "As the programs report them.", "Part | Version",
                 found.machine.items())])
