"""aniso bound on gradients that did not shape the noise, and aniso noise's copy of that noise."""
import math
import random
import re

from harness import ProgramTest, as_npy

STEP = "--trace 1 --eta 1 --batch 1 --samples 50"


def normal_rows(n, deviations, seed):
    generator = random.Random(seed)
    return [[generator.gauss(0, deviation) for deviation in deviations] for _ in range(n)]


def rank_and_floor(notes):
    rank, floor = re.search(r"rank (\d+), and a floor of ([-+.e\d]+)", notes).groups()
    return int(rank), float(floor)


class Validation(ProgramTest):
    def test_no_shape_beats_iso_on_standard_normals(self):
        self.write("g", as_npy(normal_rows(30, [1] * 600, 1)))
        self.write("h", as_npy(normal_rows(30, [1] * 600, 2)))
        for flags in "", "--rank 27 --floor", "--held-out h", "--held-out h --rank 27 --floor":
            with self.subTest(flags):
                (iso, *others), = self.result(f"bound g {STEP} {flags}")
                self.assertAlmostEqual(iso / 3600, 1, delta=0.08)
                self.assertGreater(min(others), 0.99 * iso)
                self.assertLess(others[2], 1.2 * iso)
        (iso, _, _, srec), = self.result(f"bound g {STEP} --population")
        self.assertLess(srec, iso / 10)

    def test_repeated_rows_do_not_flatter(self):
        rows = normal_rows(24, [1] * 400, 6)
        for repeated in (rows + rows, [row for row in rows for _ in range(2)],
                         random.Random(7).choices(rows, k=48)):
            (iso, *others), = self.result(f"bound {self.write('g', as_npy(repeated))} {STEP}")
            self.assertGreater(min(others), 0.97 * iso)
            self.assertLess(others[2], 1.2 * iso)

    def test_noise_gives_what_bound_judged(self):
        deviations = [20, 10, 5] + [1] * 37
        for n in 25, 90:
            self.write("g", normal_rows(n, deviations, 3))
            kls = self.result(f"bound g {STEP}")
            rank, floor = rank_and_floor(self.notes)
            self.assertEqual(self.result(f"bound g {STEP}"), kls)
            self.assertGreaterEqual(rank, 3)
            line = "noise g --shape srec --trace 1"
            noise = self.result(f"{line} --cross-validated")
            self.assertEqual(rank_and_floor(self.notes), (rank, floor))
            self.assert_prints(f"{line} --cross-validated --rank {rank}", noise, 1e-9)
            cost = sum(s * s * cell for s, cell in zip(deviations, inverse_diagonal(noise)))
            self.assertAlmostEqual(kls[0][3] / (cost / 100), 1, delta=0.25)
            self.assertLess(kls[0][3], kls[0][0] / 3)

    def test_the_floor_does_not_collapse(self):
        self.write("g", normal_rows(12, [1] * 60, 4))
        line = "noise g --shape srec --trace 60 --rank 11 --floor"
        self.assertLess(max(inverse_diagonal(self.result(line))), 2)
        self.result(f"{line} --population")
        self.assertIn("spans 11 of 60", self.notes)

    def test_a_row_unlike_all_others_has_a_finite_cost(self):
        self.write("g", [row + [0] for row in normal_rows(19, [1, 1], 5)] + [[0, 0, 1]])
        self.assertTrue(all(map(math.isfinite, self.result(f"bound g {STEP}")[0])))

    def test_refusals(self):
        self.write("g", [[1, 2], [3, 5]])
        self.assert_refused(f"bound g {STEP}", "needs 3 rows; --population")
        self.assert_refused(f"bound g {STEP} --population --cross-validated", "--population", 2)


def inverse_diagonal(matrix):
    """By Gauss-Jordan sweeps, for a positive definite matrix."""
    a = [row[:] for row in matrix]
    for k, pivot_row in enumerate(a):
        pivot, pivot_row[k] = pivot_row[k], 1
        pivot_row[:] = [cell / pivot for cell in pivot_row]
        for row in a:
            if row is not pivot_row:
                factor, row[k] = row[k], 0
                row[:] = [x - factor * y for x, y in zip(row, pivot_row)]
    return [row[i] for i, row in enumerate(a)]
