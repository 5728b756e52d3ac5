"""Puts each bug of proofs/mutants into a copy of the project, and asks the proofs and the tests.

Fails if a bug escapes the check that its entry names. Run it from the project's root."""
import argparse
import configparser
import os
import queue
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from project import COMMENT, block_end
from report import table

COPIED = ("Makefile", "mk", "spec", "src", "proofs", "tests")
# A bug may make a test loop for ever. Processor time, unlike wall time, does not depend on load.
TEST_CPU_SECONDS = 60
INTRODUCTION = """# Seeded bugs
`make mutants` writes this page from the bugs in [proofs/mutants](../proofs/mutants). Each goes into
a copy of the project; its function is proved again, and the kernels' tests run on both back ends.

Of {count} bugs, the proofs catch {proofs} and the tests {tests}. The proofs must catch the {owed}
that lie under a functional contract, and catch {met}. The others change nothing over the reals, or
lie under no such contract, and are left to the tests.

"""


@dataclass(frozen=True)
class Mutant:
    name: str
    file: Path
    function: str
    before: str
    after: str
    caught_by: str
    suite: str
    proved_in: str

    def mutated_source(self) -> str:
        source = self.file.read_text()
        # Blanking the comments keeps every offset, and keeps bugs out of the annotations.
        code = COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment.group()), source)
        head = re.search(rf"^\S[^\n;]*?\b{self.function}\s*\([^;{{]*\)\s*\{{", code, re.M)
        if not head:
            raise SystemExit(f"{self.name}: {self.file} does not define {self.function}")
        end = block_end(code, head.end())
        if (count := code.count(self.before, head.end(), end)) != 1:
            raise SystemExit(f"{self.name}: {self.function} has `{self.before}` {count} times")
        start = code.index(self.before, head.end())
        return source[:start] + self.after.replace("\\n", "\n") + source[start + len(self.before):]


@dataclass(frozen=True)
class Outcome:
    mutant: Mutant
    failed_clause: str | None
    tests_fail: bool

    @property
    def as_required(self) -> bool:
        return self.tests_fail if self.mutant.caught_by == "tests" else bool(self.failed_clause)

    def cells(self) -> list[str]:
        mutant = self.mutant
        proofs = f"caught: {self.failed_clause}" if self.failed_clause else "missed"
        return [f"`{mutant.function}`", mutant.name, f"`{mutant.before}` → `{mutant.after or ' '}`",
                mutant.caught_by, proofs, "caught" if self.tests_fail else "missed"]


def read_mutants() -> list[Mutant]:
    mutants = []
    for path in sorted(Path("proofs/mutants").glob("*.ini")):
        defaults = {"caught_by": "proofs", "suite": f"test_{path.stem}"}
        entries = configparser.ConfigParser(interpolation=None, defaults=defaults)
        entries.read(path)
        for name in entries.sections():
            entry = entries[name]
            if entry["caught_by"] not in ("proofs", "tests"):
                raise SystemExit(f"{path}: {name}: caught_by must be proofs or tests")
            mutants.append(Mutant(name, Path(entry["file"]), entry["function"], entry["from"],
                                  entry["to"], entry["caught_by"], entry["suite"],
                                  entry.get("proved_in", entry["file"])))
    return mutants


class Copy:
    """A copy of the project, which holds one bug at a time."""

    def __init__(self, root: Path, cache: Path) -> None:
        self.root, self.cache = root, cache
        root.mkdir()
        for name in COPIED:
            if Path(name).is_dir():
                shutil.copytree(name, root / name)
            else:
                shutil.copy(name, root / name)

    def make(self, *arguments: str, limit: str = "unlimited") -> subprocess.CompletedProcess[str]:
        environment = {name: value for name, value in os.environ.items() if "MAKE" not in name}
        return subprocess.run(
            ["prlimit", f"--cpu={limit}", "make", "JOBS=1", "BUILD=build", *arguments], text=True,
            cwd=self.root, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def failed_clause(self, mutant: Mutant, function: str) -> str | None:
        done = self.make("prove", f"FILE={mutant.proved_in}", f"FUNCTION={function}", "SMOKE=0",
                         "FAIL_FAST=1", f"PROOF_CACHE={self.cache}")
        goal = re.search(rf"goal: (?:{mutant.function}_)?(\w+)", done.stdout)
        if not goal and re.search(r"^ *refused: ", done.stdout, re.M):
            return "the gate's audit"
        if done.returncode and not goal:
            raise SystemExit(f"{mutant.name}: the gate did not run:\n{done.stdout}")
        return goal[1] if goal else None

    def tests_fail(self, name: str, suite: str = "") -> bool:
        done = self.make("test-kernels", "FAIL_FAST=1", f"SUITE={suite}", "FILTER=",
                         limit=str(TEST_CPU_SECONDS))
        counts = re.search(r"^(\d+) passed, (\d+) failed", done.stdout, re.M)
        if not counts or counts.groups() == ("0", "0"):
            raise SystemExit(f"{name}: the tests did not run:\n{done.stdout}")
        return done.returncode != 0

    def try_mutant(self, mutant: Mutant) -> Outcome:
        # A check that fails without the bug says nothing about the bug. The whole file's verdict is
        # in the cache after `make prove`.
        if clause := self.failed_clause(mutant, ""):
            raise SystemExit(f"{mutant.proved_in} fails {clause} without any bug")
        (self.root / mutant.file).write_text(mutant.mutated_source())
        try:
            return Outcome(mutant, self.failed_clause(mutant, mutant.function),
                           any(self.tests_fail(mutant.name, suite) for suite in (mutant.suite, "")))
        finally:
            (self.root / mutant.file).write_text(mutant.file.read_text())


def try_all(mutants: list[Mutant], jobs: int, cache: Path) -> list[Outcome]:
    idle: queue.Queue[Copy] = queue.Queue()

    def try_one(mutant: Mutant) -> Outcome:
        copy = idle.get()
        try:
            outcome = copy.try_mutant(mutant)
        finally:
            idle.put(copy)
        function, name, _, _, proofs, tests = outcome.cells()
        print(f"{function}, {name}: proofs {proofs}; tests {tests}", flush=True)
        return outcome

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        copies = [Copy(Path(scratch, str(job)), cache) for job in range(jobs)]
        if copies[0].tests_fail("the project"):
            raise SystemExit("the tests fail without any bug")
        for copy in copies:
            idle.put(copy)
        return list(pool.map(try_one, mutants))


def render(outcomes: list[Outcome]) -> str:
    owed = [outcome for outcome in outcomes if outcome.mutant.caught_by == "proofs"]
    return INTRODUCTION.format(
        count=len(outcomes), proofs=sum(bool(outcome.failed_clause) for outcome in outcomes),
        tests=sum(outcome.tests_fail for outcome in outcomes), owed=len(owed),
        met=sum(outcome.as_required for outcome in owed)) + table(
        ["Function", "Bug", "Change", "Must be caught by", "Proofs", "Tests"],
        (outcome.cells() for outcome in outcomes))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", default="", help="only bugs with this in their name or place")
    parser.add_argument("--check", action="store_true", help="only check that each bug applies")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--cache", type=Path, required=True, help="the gate's cache")
    parser.add_argument("--report", type=Path, help="written when no filter is given")
    arguments = parser.parse_args()
    mutants = [mutant for mutant in read_mutants()
               if arguments.filter in f"{mutant.name} {mutant.file} {mutant.function}"]
    if not mutants:
        raise SystemExit("no bug matches that filter")
    for mutant in mutants:
        mutant.mutated_source()
    if arguments.check:
        print(f"mutants: all {len(mutants)} apply to the source")
        return 0
    outcomes = try_all(mutants, min(arguments.jobs, len(mutants)), arguments.cache.resolve())
    if arguments.report and not arguments.filter:
        arguments.report.write_text(render(outcomes))
    escaped = [outcome.mutant for outcome in outcomes if not outcome.as_required]
    for mutant in escaped:
        print(f"escaped the {mutant.caught_by}: {mutant.function}, {mutant.name}")
    print(f"mutants: {len(outcomes) - len(escaped)} of {len(outcomes)} caught as required")
    return 1 if escaped else 0


if __name__ == "__main__":
    sys.exit(main())
