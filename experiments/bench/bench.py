"""Times aniso beside its peers. `make bench` builds the programs and calls this."""

import argparse
import fnmatch
import os
import platform
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import plot
import report
import scale
from contenders import FILES, NUMPY, TORCH, BenchError, Library, Setup
from inputs import unpack_data_set
from race import FORCED_PATHS, race
from rows import ANISO, AVX2, BOUNDED, CURRENT, EIGEN, PLAIN, PORTABLE, all_rows


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--data", type=Path, required=True, help="the Fashion-MNIST folder")
    parser.add_argument("--current", type=Path, help="a worker linked to a current OpenBLAS")
    parser.add_argument("--openblas", type=Path, help="that OpenBLAS, for NumPy and SciPy")
    parser.add_argument("--report", type=Path, required=True, help="written if no row fails")
    parser.add_argument("--rows", default="", help="patterns such as 'kl-* root-64/1'; these rows "
                        "alone run, and their results are printed")
    return parser.parse_args()


def version_of(worker: Path, path: str = "best") -> str:
    """Empty if the worker cannot run that path of the network."""
    return subprocess.run([worker], env=os.environ | {"BENCH_PATH": path}, capture_output=True,
                          text=True).stdout.strip()


def find_workers(build: Path, current: Path | None) -> dict[str, Path]:
    default = build / "bench/worker-openblas"
    workers = {ANISO: default, PORTABLE: build / "bench/worker-portable",
               EIGEN: build / "bench/worker-eigen", PLAIN: default, BOUNDED: default}
    if current:
        workers[CURRENT] = current
    if version_of(default, FORCED_PATHS[AVX2]):
        workers[AVX2] = default
    return workers


def find_libraries(openblas: Path | None) -> list[Library]:
    """No BLAS is the fastest on every processor, so NumPy and SciPy run on OpenBLAS as well."""
    if openblas is None or any(blas.startswith("openblas") for blas in NUMPY.describe()[1]):
        return [NUMPY, TORCH]
    if not openblas.is_file():
        raise BenchError(f"{openblas} is missing: CURRENT_OPENBLAS must name an OpenBLAS prefix")
    return [NUMPY, Library(NUMPY.module, openblas), TORCH]


def describe_machine(setup: Setup) -> dict[str, str]:
    facts = Path("/proc/cpuinfo").read_text()
    models = re.findall(r"model name\s*: (.*)", facts)
    vectors = "AVX-512" if " avx512f" in facts else "AVX2" if " avx2" in facts else "no AVX2"
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / scale.GIB
    described = [library.describe() for library in (*setup.libraries, FILES)]
    peers = ", ".join(dict.fromkeys(versions for versions, _ in described))
    blas = ", ".join(dict.fromkeys(name for _, names in described for name in names))
    return {"Processor": f"{(models or [platform.machine()])[0]} with {vectors}",
            "Cores and memory": f"{setup.cores} cores, {memory:.0f} GiB",
            "System": platform.freedesktop_os_release()["PRETTY_NAME"],
            **{name: version_of(setup.workers[name])
               for name in (ANISO, CURRENT, EIGEN) if name in setup.workers},
            "Python peers": f"Python {platform.python_version()}, {peers}",
            "Their BLAS": blas}


def choose(keys: list[str], patterns: list[str]) -> list[str]:
    """A key such as kl-64/2 ends in a thread count, which a pattern may leave out."""
    chosen = set(keys if not patterns else [])
    for pattern in patterns:
        found = fnmatch.filter(keys, pattern) + fnmatch.filter(keys, f"{pattern}/*")
        if not found:
            raise BenchError(f"no row matches '{pattern}'; the rows are {' '.join(keys)}")
        chosen.update(found)
    return [key for key in keys if key in chosen]


def write_whole(path: Path, text: str) -> None:
    unfinished = path.with_suffix(".tmp")
    path.parent.mkdir(exist_ok=True)
    unfinished.write_text(text, encoding="utf-8")
    unfinished.replace(path)


def run(setup: Setup, patterns: list[str], draft: Path) -> report.Findings:
    """Carries on past a row that fails, and rewrites `draft` after every row."""
    rows = {f"{row.key}/{row.threads}": row for row in all_rows(setup.cores)}
    thread_counts = {f"repeat/{threads}": threads for threads in (1, setup.cores)}
    keys = choose([*rows, *thread_counts, *scale.SERIES], patterns)
    found = report.Findings(describe_machine(setup), dict.fromkeys(keys, "not run"))
    print(f"bench: the results so far are kept in {draft}", file=sys.stderr)
    start = time.monotonic()
    for number, key in enumerate(keys, 1):
        print(f"bench: {key} ({number} of {len(keys)}, {time.monotonic() - start:.0f} s in)",
              file=sys.stderr)
        try:
            if key in rows:
                found.results.append(race(setup, rows[key]))
            elif key in thread_counts:
                found.repeats.append(scale.repeat(setup, thread_counts[key]))
            else:
                found.series += scale.SERIES[key](setup)
            del found.missing[key]
        except Exception as error:
            found.missing[key] = "**failed**"
            cause = error if isinstance(error, BenchError) else traceback.format_exc()
            print(f"bench: {key} failed: {cause}", file=sys.stderr)
        write_whole(draft, report.render(found))
    return found


def main() -> None:
    arguments = parse_arguments()
    if not arguments.data.is_dir():
        raise BenchError(f"{arguments.data} is missing: run `make setup`, or set ANISO_DATA")
    # Leave as on Ctrl-C, so that stopped contenders and large inputs do not stay behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    patterns = arguments.rows.split()
    draft = arguments.build / "bench" / ("rows.md" if patterns else "performance.md")
    with tempfile.TemporaryDirectory(dir=arguments.build / "bench") as folder:
        scratch = Path(folder)
        setup = Setup(arguments.build, find_workers(arguments.build, arguments.current),
                      find_libraries(arguments.openblas), scratch / "data", scratch,
                      len(os.sched_getaffinity(0)))
        unpack_data_set(arguments.data, setup.data)
        found = run(setup, patterns, draft)
    if patterns:
        print(report.render(found))
    if found.missing:
        raise BenchError(f"{' '.join(found.missing)} failed; the other results are in {draft}")
    if not patterns:
        plot.draw(found.results, found.machine["Processor"], arguments.report.with_suffix(".svg"))
        write_whole(arguments.report, report.render(found))
        print(f"bench: wrote {arguments.report}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")
