"""Holds gcovr's JSON report to the project's floors, and names what the tests miss."""

import json
import sys
from collections import defaultdict
from pathlib import Path

LIBRARY = ("src/kernels/", "src/linalg/")
# (name, whether it covers the library, what is counted, the least percentage)
FLOORS = [
    ("kernels and linalg", True, "lines", 100),
    ("kernels and linalg", True, "branches", 95),
    ("everything else", False, "lines", 90),
]


def counts(source, unit):
    """(line number, times run) for each line or each branch of one source file."""
    lines = [line for line in source["lines"] if not line.get("gcovr/noncode")]
    if unit == "lines":
        return [(line["line_number"], line["count"]) for line in lines]
    return [(line["line_number"], arm["count"]) for line in lines for arm in line["branches"]]


def meets_floor(sources, name, library, unit, floor):
    total, missed = 0, defaultdict(list)
    for source in sources:
        if source["file"].startswith(LIBRARY) == library:
            for number, count in counts(source, unit):
                total += 1
                if count == 0:
                    missed[source["file"]].append(number)
    reached = total - sum(map(len, missed.values()))
    met = total > 0 and 100 * reached >= floor * total
    print(
        f"{'ok' if met else 'FAIL':4} {name}: {reached} of {total} {unit}, "
        f"{100 * reached / max(total, 1):.1f}% (at least {floor}%)"
    )
    for path, numbers in sorted({} if met else missed.items()):
        print(f"     {path}: {' '.join(map(str, sorted(set(numbers))))}")
    return met


def main(report):
    sources = json.loads(report.read_text())["files"]
    verdicts = [meets_floor(sources, *floor) for floor in FLOORS]
    print(f"line by line: {report.with_name('index.html')}")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
