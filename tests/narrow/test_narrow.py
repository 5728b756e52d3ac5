"""The portable library on a 32-bit target, against the 64-bit one that the other suites check."""

import math
import os
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ["ANISO_BUILD"])
WIDE, NARROW = BUILD / "tests/narrow/replay", BUILD / "narrow/tests/narrow/replay"
# These call nothing from libm but sqrt, so they have one right answer to the bit.
EXACT = ("covariance", "variances", "stream", "scale", "sqrt")


def output_of(*command, stdin=""):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


class Narrow(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        inputs = output_of(WIDE, "inputs")
        cls.outputs = [output_of(program, stdin=inputs).splitlines() for program in (WIDE, NARROW)]

    def pairs(self, kind):
        wide, narrow = ([line.split()[1:] for line in lines if line.startswith(kind)]
                        for lines in self.outputs)
        self.assertEqual(len(wide), len(narrow))
        self.assertTrue(wide)
        return zip(wide, narrow)

    def test_results_agree(self):
        for (name, status, *wanted), (_, narrow_status, *got) in self.pairs("result"):
            self.assertEqual((name, narrow_status, len(got)), (name, status, len(wanted)))
            wanted, got = ([float.fromhex(x) for x in cells] for cells in (wanted, got))
            largest = max((abs(x) for x in wanted if math.isfinite(x)), default=0)
            allowed = 0 if name.startswith(EXACT) else 2**-46 * largest
            for x, y in zip(got, wanted):
                self.assertTrue(repr(x) == repr(y) or abs(x - y) <= allowed, (name, x, y))

    def test_no_query_wraps(self):
        for (*call, wanted), (*_, got) in self.pairs("query"):
            if int(got) or max(map(int, call[1:])) <= 256:
                self.assertEqual(got, wanted, call)
            self.assertLess(8 * int(got), 2**32, call)

    def test_the_message_names_the_limits(self):
        ((wide, narrow),) = self.pairs("limits")
        self.assertLess(int(narrow[1]), int(wide[1]))
        for order, cells, *words in wide, narrow:
            self.assertIn(f"order {order}, an array at 2^{math.log2(int(cells)):.0f} cells",
                          " ".join(words))
