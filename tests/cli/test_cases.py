"""The hard inputs of tests/cases, on both back ends."""
import json
import math
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, parse

CASES = sorted((Path(__file__).parent.parent / "cases").glob("*/case.json"))


def cells(matrix, units):
    return [cell / units[i] / units[j]
            for i, row in enumerate(matrix) for j, cell in enumerate(row)]


class HardCases(unittest.TestCase):
    def check(self, program, folder, case):
        run = subprocess.run([program, *case["args"]], cwd=folder, capture_output=True, text=True,
                             timeout=60)
        if case["expect"] == "refusal" or (case["expect"] == "value-or-refusal" and run.returncode):
            self.assertEqual((run.returncode, run.stdout), (1, ""))
            inputs = [word for word in case["args"] if (folder / word).is_file()]
            self.assertTrue(any(name in run.stderr for name in inputs), run.stderr)
            return
        self.assertEqual(run.returncode, 0, run.stderr)
        got, expected = parse(run.stdout), parse((folder / "expected.csv").read_text())
        self.assertEqual([len(row) for row in got], [len(row) for row in expected])
        largest = max(abs(cell) for row in expected for cell in row)
        if largest in (0, math.inf):
            self.assertEqual(got, expected)
            return
        units = ([math.sqrt(row[i]) for i, row in enumerate(expected)] if case.get("graded")
                 else [math.sqrt(largest)] * (len(expected) + len(expected[0])))
        error = math.dist(cells(got, units), cells(expected, units))
        self.assertLessEqual(error, case["rtol"] * math.hypot(*cells(expected, units)))

    def check_all(self, backend):
        self.assertGreaterEqual(len(CASES), 26)
        for path in CASES:
            with self.subTest(path.parent.name):
                self.check(BUILD / f"aniso-{backend}", path.parent, json.loads(path.read_text()))

    def test_openblas(self):
        self.check_all("openblas")

    def test_portable(self):
        self.check_all("portable")
