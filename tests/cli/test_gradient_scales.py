"""aniso noise, bound and descent, on gradients that are huge, tiny, graded or far from zero."""
import math
from fractions import Fraction

from harness import ProgramTest, diagonal, gaussian_rows

# The covariance is diag(8/3, 2), and the mean (3, 3).
ROWS = [[1, 2], [3, 5], [5, 2]]
VARIANCES = [8 / 3, 2]
ROOTS = [math.sqrt(v) for v in VARIANCES]
SREC = [root / sum(ROOTS) for root in ROOTS]
EC = [4 / 7, 3 / 7]
SHAPES = {"diagonal": SREC, "ec": EC, "srec": SREC}
GRADED = [[1, 1e-8], [1, -1e-8], [-1, 1e-8], [-1, -1e-8]]
UNIT_STEP = "--trace 1 --eta 1 --batch 1"


def scaled(scale, rows=ROWS, offset=0):
    return [[(cell + offset) * scale for cell in row] for row in rows]


def greedy(moments, factor=1):
    """The KLs at UNIT_STEP of noise shaped on ROWS, from the second moments along the axes."""
    return [[factor * sum(m / level for m, level in zip(moments, levels)) / 6
             for levels in ([0.5, 0.5], SREC, EC, SREC)]]


class Scales(ProgramTest):
    def test_a_shape_has_no_scale(self):
        inputs = [scaled(scale) for scale in (1e160, 1e-160, 1e-170, 5e-324)]
        for rows in inputs + [scaled(8e307, offset=-3)]:
            self.write("g", rows)
            for shape, levels in SHAPES.items():
                with self.subTest(shape, first=rows[0]):
                    self.assert_prints(f"noise g --trace 1 --shape {shape}", diagonal(levels))

    def test_a_huge_constant_column_hides_no_tiny_one(self):
        for scale, constants in (1e-170, 1), (1e-9, 1), (1e-9, 3):
            self.write("g", [row + [1e300] * constants for row in scaled(scale)])
            for shape, levels in SHAPES.items():
                self.assert_prints(f"noise g --trace 1 --shape {shape}",
                                   diagonal(levels + [0] * constants))

    def test_gaps_beyond_the_largest_double(self):
        self.write("g", scaled(1.7e308, [[-1, 0], [1, 1], [1, -1]]))
        self.assert_prints("noise g --trace 1 --shape ec", diagonal(EC))

    def test_bound(self):
        for scale, eta, trace, factor in [(1e160, 1e-160, 1, 1), (1e-160, 1e160, 1, 1),
                                          (1e160, 1, 1e300, 1e20), (1e-170, 1, 1e-308, 1e-32),
                                          (1e-200, 1e-200, 1, 0)]:
            self.write("g", scaled(scale))
            for held_out in "--population", "--held-out g":
                with self.subTest(held_out, scale=scale, eta=eta):
                    self.assert_prints(f"bound g --trace {trace} --eta {eta} --batch 1 {held_out}",
                                       greedy(VARIANCES, factor))

    def test_cross_validation_has_no_scale(self):
        rows = [[round(8 * cell) for cell in row] for row in gaussian_rows(12, 3)]
        line = "bound g --trace 1 --batch 1 --sigma 1 --eta"
        self.write("g", rows)
        kls = self.result(f"{line} 0.125")
        for scale, offset in (2.0**600, 0), (2.0**-600, 0), (1, 2**44):
            self.write("g", scaled(scale, rows, offset))
            self.assert_prints(f"{line} {0.125 / scale}", kls, 1e-10)

    def test_bound_without_noise(self):
        self.write("g", scaled(1e-170))
        for mode in "", "--population":
            self.assert_prints(f"bound g --trace 0 --eta 1 --batch 1 {mode}", [[math.inf] * 4])

    def test_results_beyond_the_largest_double_are_refused(self):
        self.write("g", scaled(1e200))
        for line in (f"bound g {UNIT_STEP}", "bound g --trace 1 --eta 1e200 --batch 1",
                     f"descent g {UNIT_STEP} --smoothness 1"):
            self.assert_refused(line, "too large")

    def test_the_fixed_prior_depends_on_ratios_alone(self):
        noise = "noise g --shape fixed-prior --rank 1"
        self.write("g", ROWS)
        covariance = self.result(f"{noise} {UNIT_STEP} --sigma 2")
        kls = self.result(f"bound g --population {UNIT_STEP} --sigma 2")
        for scale, eta, unit in [(1e160, 1e-160, 1), (1e-170, 1e170, 1), (1e160, 1e-10, 1e300),
                                 (1e-170, 1e20, 1e-300)]:
            with self.subTest(scale=scale, eta=eta):
                self.write("g", scaled(scale))
                step = f"--eta {eta} --batch 1 --sigma {2 * unit} --trace"
                self.assert_prints(f"{noise} {step} {unit}", scaled(unit, covariance))
                self.assert_prints(f"bound g --population {step} {unit}", kls)
                self.assert_refused(f"{noise} {step} {8 * unit}", f"ends at {7.5 * unit:.9g}")

    def test_the_fixed_prior_runs_from_isotropic_noise_to_srec(self):
        for scale, levels in (1e-170, [0.5, 0.5]), (1e160, SREC):
            self.write("g", scaled(scale))
            self.assert_prints(f"noise g --shape fixed-prior {UNIT_STEP} --sigma 2",
                               diagonal(levels))

    def test_descent(self):
        for scale, offset, eta, beta, trace in [
                (1e160, 0, 1e-200, 1, 1), (1e-170, 0, 1e100, 1e-101, 1e-139),
                (1e-170, 0, 1e170, 1e170, 1), (1e-170, 0, 1e170, 0, 1),
                (2.0**1000, -3, 1e-200, 1e-200, 1e200), (2.0**500, 2**44, 1e-100, 1, 1)]:
            with self.subTest(scale=scale, eta=eta, beta=beta):
                self.write("g", scaled(scale, offset=offset))
                s, e, b, c = map(Fraction, (scale, eta, beta, trace))
                exact = ((b * e / 2 - 1) * e * 2 * ((3 + offset) * s)**2
                         + b / 2 * (e * e * Fraction(14, 3) * s * s + c))
                self.assert_prints(
                    f"descent g --trace {trace} --eta {eta} --batch 1 --smoothness {beta}",
                    [[float(exact)]])

    def test_held_out_gradients_share_an_offset(self):
        # The mean, (1/3, 0), is no double.
        rows = [[-1, 0], [1, 1], [1, -1]]
        for offset in 0, 2**44, 2**52:
            self.write("g", scaled(1, rows, offset))
            self.write("h", scaled(1, [[2, 1], [9, -3]], offset))
            self.assert_prints(f"bound g {UNIT_STEP} --held-out h",
                               greedy([(5**2 + 26**2) / 18, 5]))

    def test_held_out_gradients_have_their_own_scale(self):
        self.write("g", scaled(1e-170))
        self.write("h", [[1e150, 2e150]])
        self.assert_prints(f"bound g {UNIT_STEP} --held-out h", greedy([1e300, 4e300]))

    def test_a_column_in_a_small_unit_gets_its_noise(self):
        self.write("g", GRADED)
        self.assert_prints("noise g --shape srec --trace 1",
                           diagonal([1 / (1 + 1e-8), 1e-8 / (1 + 1e-8)]))
        self.assertNotIn("rank", self.notes)

    def test_a_reduced_rank_is_reported(self):
        self.write("g", [[x, y, x + y] for x, y in ROWS + [[7, 1], [0, 4]]])
        bound = f"bound g {UNIT_STEP}"
        for line in ("noise g --shape srec --trace 1", bound, f"{bound} --population",
                     f"{bound} --held-out g"):
            self.result(line)
            self.assertRegex(self.notes, "numerical rank 2 of a possible 3.*--tolerance")

    def test_few_rows_are_not_blamed_on_the_tolerance(self):
        self.write("g", ROWS[:2])
        for line in "noise g --shape srec --trace 1", f"bound g {UNIT_STEP} --population":
            self.result(line)
            self.assertNotIn("--tolerance", self.notes)
