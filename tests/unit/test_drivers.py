"""The scripts that give the verdicts of `make test` and `make coverage`."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SUPPORT = Path(__file__).resolve().parents[1] / "support"
PASSING = "echo '[ RUN      ] a'; echo '[       OK ] a'\n"


class ScriptTest(unittest.TestCase):
    def run_script(self, script, name, text):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / name
            path.write_text(text)
            path.chmod(0o700)
            return subprocess.run(
                [sys.executable, "-B", SUPPORT / script, path],
                capture_output=True,
                text=True,
                env={**os.environ, "ANISO_FILTER": ""},
            )


class SuiteDriver(ScriptTest):
    def expect(self, name, text, status, last_line):
        run = self.run_script("run_suites.py", name, text)
        self.assertEqual((run.returncode, run.stdout.splitlines()[-1]), (status, last_line))

    def expect_of_program(self, body, status, last_line):
        self.expect("suite", "#!/bin/sh\n" + body, status, last_line)

    def expect_of_method(self, body, status, last_line):
        text = "import unittest\nclass T(unittest.TestCase):\n def test_a(self): pass\n"
        self.expect("test_sample.py", f"{text} def test_b(self):\n  {body}\n", status, last_line)

    def test_a_pass(self):
        self.expect_of_program(PASSING, 0, "1 passed, 0 failed")

    def test_a_crash_fails(self):
        self.expect_of_program(PASSING + "kill -KILL $$", 1, "1 passed, 1 failed")

    def test_a_test_that_exits_quietly_fails(self):
        self.expect_of_program(PASSING + "echo '[ RUN      ] b'", 1, "1 passed, 1 failed")

    def test_an_empty_suite_fails(self):
        self.expect_of_program("true", 1, "0 passed, 1 failed")

    def test_a_skip_is_no_pass(self):
        self.expect_of_method("self.skipTest('why')", 0, "1 passed, 0 failed")

    def test_a_failed_subtest_fails(self):
        self.expect_of_method("with self.subTest(): self.fail()", 1, "1 passed, 1 failed")

    def test_a_file_that_cannot_be_imported_fails(self):
        self.expect("test_sample.py", "syntax error here", 1, "0 passed, 1 failed")


class CoverageFloors(ScriptTest):
    def status(self, kernel_lines, kernel_branches, other_lines):
        def source(path, lines, branches):
            return {
                "file": path,
                "lines": [
                    {"line_number": i, "count": i < lines, "branches": [{"count": i < branches}]}
                    for i in range(100)
                ],
            }

        files = [
            source("src/kernels/a.c", kernel_lines, kernel_branches),
            source("src/io/b.c", other_lines, 0),
        ]
        report = json.dumps({"files": files})
        return self.run_script("check_coverage.py", "coverage.json", report).returncode

    def test_each_floor_is_exact(self):
        self.assertEqual(self.status(100, 95, 90), 0)
        self.assertEqual(self.status(99, 95, 90), 1)
        self.assertEqual(self.status(100, 94, 90), 1)
        self.assertEqual(self.status(100, 95, 89), 1)
