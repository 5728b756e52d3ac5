"""Runs cmocka programs, unittest files and pytest files side by side, and adds up their results.

A test that starts and never reports, a non-zero exit and a suite with no tests are failures.
A skipped test is counted apart, never as a pass.
"""

import argparse
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

PROGRESS = re.compile(r"\[(=+| RUN +| +OK | +PASSED +)\]|\d+ cases$")
MOST_LINES = 60


@dataclass
class Outcome:
    name: str
    passed: int
    failed: int
    skipped: int
    cases: int
    seconds: float
    output: str


class CmockaStyleResult(unittest.TestResult):
    """Reports as cmocka does, so that one reader serves both kinds of suite."""

    def startTest(self, test):
        super().startTest(test)
        self.before = (self.fault_count(), len(self.skipped))
        print(f"[ RUN      ] {test.id()}", flush=True)

    def stopTest(self, test):
        super().stopTest(test)
        if self.fault_count() > self.before[0]:
            print(f"[  FAILED  ] {test.id()}", flush=True)
        elif len(self.skipped) == self.before[1]:
            print(f"[       OK ] {test.id()}", flush=True)

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        print(f"[  SKIPPED ] {test.id().replace(' ', '')}\n{reason}", flush=True)

    def fault_count(self):
        return sum(
            map(len, (self.errors, self.failures, self.expectedFailures, self.unexpectedSuccesses))
        )


def run_unittest_file(path):
    # A background job starts with Ctrl-C ignored, and the programs under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.path[0] = str(path.resolve().parent)
    result = CmockaStyleResult()
    unittest.defaultTestLoader.loadTestsFromName(path.stem).run(result)
    for test, trace in result.errors + result.failures:
        print(f"{test}\n{trace}")
    return 1 if result.fault_count() else 0


def judge(name, output, status, seconds):
    started = set(re.findall(r"\[ RUN      \] (.+)", output))
    skipped = set(re.findall(r"\[  SKIPPED \] (?!\d+ test\(s\))(.+)", output))
    passed = output.count("[       OK ]")
    failed = max(output.count("[ RUN      ]") - passed - len(skipped & started), 0)
    if status != 0:
        failed = max(failed, 1)
        output += f"\nkilled by signal {-status}" if status < 0 else f"\nexit status {status}"
    elif not started and not skipped and not os.environ.get("ANISO_FILTER"):
        failed = 1
        output += "\nthe suite ran no test"
    cases = sum(map(int, re.findall(r"^(\d+) cases$", output, re.MULTILINE)))
    return Outcome(name, passed, failed, len(skipped), cases, seconds, output)


def runner_of(path):
    if path.startswith("tests/python/"):
        return [*shlex.split(os.environ["ANISO_PYTEST"]), "-ppytest_report", "-pno:terminal"]
    return [sys.executable, "-B", __file__, "--unittest"] if path.endswith(".py") else []


def run_suite(path):
    # The suites already fill the cores; a test of threading sets its own count.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "CMOCKA_MESSAGE_OUTPUT": "stdout"}
    if path.endswith("-portable") and "ANISO_PORTABLE_CASES" in environment:
        environment["ANISO_CASES"] = environment["ANISO_PORTABLE_CASES"]
    start = time.monotonic()
    run = subprocess.run(
        [*runner_of(path), os.path.abspath(path)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment,
        text=True,
        errors="replace",
    )
    name = "/".join(Path(path).parts[-2:])
    return judge(name, run.stdout, run.returncode, time.monotonic() - start)


def show(outcome, verbose):
    if not outcome.passed + outcome.failed + outcome.skipped:
        return
    verdict = "FAIL" if outcome.failed else "ok"
    cases = f", {outcome.cases} cases" if outcome.cases else ""
    print(f"{verdict:4} {outcome.name:40} {outcome.seconds:5.1f} s  {outcome.passed} passed{cases}")
    lines = [line for line in outcome.output.splitlines() if line.strip()]
    if not verbose:
        last_started = [line for line in lines if "[ RUN      ]" in line][-1:]
        lines = [line for line in lines if not PROGRESS.match(line)]
        if outcome.failed and "[  FAILED  ]" not in outcome.output:
            lines = last_started + lines
        if len(lines) > MOST_LINES:
            lines = [*lines[:MOST_LINES], "... V=1 shows the rest"]
    if verbose or outcome.failed or outcome.skipped:
        print("".join(f"     {line}\n" for line in lines), end="")
    sys.stdout.flush()


def run_all(suites, jobs, verbose, fail_fast):
    stop = threading.Event()

    def run_unless_stopped(suite):
        outcome = None if stop.is_set() else run_suite(suite)
        if outcome and outcome.failed and fail_fast:
            stop.set()
        return outcome

    outcomes = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for future in as_completed([pool.submit(run_unless_stopped, s) for s in suites]):
                if outcome := future.result():
                    show(outcome, verbose)
                    outcomes.append(outcome)
        finally:
            stop.set()
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="show all output")
    parser.add_argument("--fail-fast", action="store_true", help="start no suite after a failure")
    parser.add_argument("--unittest", type=Path, help="run one unittest file in this process")
    options = parser.parse_args()
    if options.unittest:
        return run_unittest_file(options.unittest)

    outcomes = run_all(options.suites, options.jobs, options.verbose, options.fail_fast)
    passed, failed, skipped, cases = (
        sum(getattr(outcome, field) for outcome in outcomes)
        for field in ("passed", "failed", "skipped", "cases")
    )
    if cases:
        print(f"{cases} property cases")
    if skipped:
        print(f"{skipped} skipped")
    if not passed + failed:
        print("no test ran: check SUITE and FILTER")
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
