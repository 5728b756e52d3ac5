"""aniso noise, bound, gap and descent, on gradients whose spectrum is known."""
import math
import re

from harness import ProgramTest, as_csv, covariance, diagonal, gram, product

# The columns of SIGNS are centred and orthogonal, and TURN is a rotation.
SIGNS = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
TURN = [[1 / 3, 2 / 3, 2 / 3], [2 / 3, 1 / 3, -2 / 3], [2 / 3, -2 / 3, 1 / 3]]
OMEGA = [16, 4, 1]
MEAN = [1, 2, -2]
CENTRED = product(product(SIGNS, diagonal([4, 2, 1])), TURN)
DEVIATIONS = [math.sqrt(row[i]) for i, row in enumerate(covariance(CENTRED, 0))]
STEP = "--eta 0.5 --batch 2 --samples 10"
POPULATION = f"bound g --population --trace 3 {STEP}"
KAPPA = 0.25 * 10 / (2 * 81)


def shifted(rows):
    return [[cell + m for cell, m in zip(row, MEAN)] for row in rows]


def at_trace(levels, trace=3):
    return [level * trace / sum(levels) for level in levels]


def turned(levels):
    return product(list(zip(*TURN)), product(diagonal(levels), TURN))


def step_kl(cost):
    return 0.25 / (2 * 2 * 10) * cost


class Noise(ProgramTest):
    SHAPES = {"iso": diagonal([1, 1, 1]),
              "diagonal": diagonal(at_trace(DEVIATIONS)),
              "ec": turned(at_trace(OMEGA)),
              "srec": turned(at_trace([4, 2, 1])),
              "srec --rank 2": turned(at_trace([4, 2, 0])),
              "srec --rank 1 --floor": turned(at_trace([4, 2.5**0.5, 2.5**0.5]))}
    GREEDY = [step_kl(cost) for cost in (21, sum(DEVIATIONS)**2 / 3, 21, 49 / 3)]

    def setUp(self):
        super().setUp()
        self.write("g", shifted(CENTRED))

    def test_shapes(self):
        for shape, expected in self.SHAPES.items():
            with self.subTest(shape):
                self.assert_prints(f"noise g --trace 3 --shape {shape}", expected)

    def test_draws_have_the_covariance(self):
        for shape, expected in self.SHAPES.items():
            with self.subTest(shape):
                draws = self.result(f"noise g --trace 3 --shape {shape} --draws 6400 --seed 1")
                self.assert_close(gram([[x / 80 for x in row] for row in draws]), expected, 0.08)

    def test_a_seed_fixes_the_draws(self):
        line = "noise g --trace 3 --shape srec --rank 1 --floor --draws 4 --seed "
        self.assertEqual(self.result(line + "1"), self.result(line + "1"))
        self.assertNotEqual(self.result(line + "1"), self.result(line + "2"))

    def test_draws_take_a_fresh_seed_and_print_it(self):
        line = "noise g --trace 3 --shape srec --draws 2"
        first, second = self.result(line), self.result(line)
        self.assertNotEqual(first, second)
        seed = re.search(r"--seed \d+", self.notes)[0]
        self.assertEqual(self.result(f"{line} {seed}"), second)

    def test_later_blocks_are_new_draws(self):
        self.write("wide", [[0] * 2**17, [1] * 2**17])
        for shape in "iso", "diagonal":
            self.result(f"noise wide --trace 1 --shape {shape} --draws 18 --out z.npy")
            data, size = (self.folder / "z.npy").read_bytes()[128:], 8 * 2**17
            self.assertEqual(len({data[i:i + size] for i in range(0, len(data), size)}), 18)

    def test_fixed_prior_is_stationary(self):
        line = f"noise g --shape fixed-prior {STEP} --sigma 2 --trace "
        inner = product(TURN, product(self.result(line + "3"), list(zip(*TURN))))
        levels = [inner[i][i] for i in range(3)]
        self.assert_close(inner, diagonal(at_trace(levels)))
        multipliers = [(2 + KAPPA * w) / s**2 - 1 / s for w, s in zip(OMEGA, levels)]
        self.assert_close([multipliers], [multipliers[:1] * 3], 1e-9)
        self.assert_refused(line + "7", f"which ends at {6 + KAPPA * 21:.9g}")

    def test_constant_gradients_have_no_shape(self):
        self.write("g", [[1, 2], [1, 2]])
        self.assert_prints("noise g --shape iso --trace 4", diagonal([2, 2]))
        self.assert_refused("noise g --shape srec --trace 4", "do not vary")

    def test_bound(self):
        self.assert_prints(POPULATION, [self.GREEDY])
        self.assertIn("iso, diagonal, ec, srec", self.notes)
        self.assert_prints(f"{POPULATION} --rank 2", [self.GREEDY[:2] + [math.inf] * 2])
        self.assert_prints(f"{POPULATION} --rank 2 --floor", [self.GREEDY])
        self.assert_refused("bound g --trace 3 --eta 1 --batch 5",
                            "exceeds the 4 training examples")

    def test_flags_that_a_shape_ignores_are_noted(self):
        self.result("noise g --shape iso --trace 1 --rank 1 --sigma 3")
        self.assertIn("--rank has no effect on iso noise", self.notes)
        self.assertIn("--sigma has no effect on iso noise", self.notes)

    def test_bound_with_a_fixed_prior(self):
        greedy, posterior, prior = self.result(f"{POPULATION} --sigma 2")
        self.assert_close([greedy[:4]], [self.GREEDY])
        for name, row in ("greedy", greedy), ("posterior", posterior), ("prior", prior):
            self.assertEqual(self.result(f"{POPULATION} --sigma 2 --kl {name}"), [row])
        self.assert_refused(f"{POPULATION} --kl prior", "--kl needs --sigma", status=2)
        for column, omega, levels in [(0, OMEGA, [1, 1, 1]), (3, OMEGA, at_trace([4, 2, 1])),
                                      (1, [s * s for s in DEVIATIONS], at_trace(DEVIATIONS))]:
            pairs = list(zip(omega, levels))
            self.assertAlmostEqual(
                posterior[column],
                sum((s + KAPPA * w) / 2 - 1 + math.log(2 / s) for w, s in pairs) / 2)
            self.assertAlmostEqual(
                prior[column], sum((2 + KAPPA * w) / s - 1 + math.log(s / 2) for w, s in pairs) / 2)
        self.assertEqual(min(prior), prior[4])

    def test_bound_on_held_out_gradients(self):
        self.assert_prints(f"bound g --trace 3 {STEP} --held-out g", [self.GREEDY])
        self.write("h", shifted([TURN[2]]))
        along_axes = sum(x * x / s for x, s in zip(TURN[2], at_trace(DEVIATIONS)))
        self.assert_prints(f"bound g --trace 3 {STEP} --held-out h",
                           [[step_kl(cost) for cost in (1, along_axes, 7, 7 / 3)]])
        self.assertEqual(self.result(f"bound g --trace 3 {STEP} --held-out h --rank 2")[0][3],
                         math.inf)
        self.assert_refused(f"bound g --trace 3 {STEP} --held-out -", "has dimension 2",
                            stdin=b"1,2\n")

    def test_bound_warns_of_a_deficient_rank(self):
        self.write("g", CENTRED[:2])
        for line in POPULATION, "noise g --shape srec --trace 1":
            self.result(line)
            self.assertIn("spans 1 of 3 dimensions", self.notes)

    def test_rows_may_be_means_of_a_group(self):
        self.write("doubled", [[2 * cell for cell in row] for row in CENTRED])
        prior = f"--trace 3 {STEP} --sigma 2"
        for line in (f"bound %s {prior}", f"bound %s --population {prior}",
                     f"noise %s --shape fixed-prior {prior}"):
            self.assert_prints(line % "g --group 4", self.result(line % "doubled"))
        line = "bound g --population --trace 3 --eta 0.5 --batch 2 --group 4"
        self.assert_prints(line, self.result(f"{line} --samples 16"))
        noise = 4 * 0.25 * (10 - 2) / (2 * 9) * 21 + 3
        self.assert_prints(f"descent g --trace 3 {STEP} --smoothness 2 --group 4",
                           [[-0.5 * 0.5 * 9 + noise]])

    def test_the_fixed_prior_on_held_out_gradients(self):
        self.assert_prints(f"bound g --trace 3 {STEP} --sigma 2 --held-out g",
                           self.result(f"{POPULATION} --sigma 2"))

    def test_labels(self):
        self.write("g", "a,b,c\n" + as_csv(CENTRED))
        for line, header, first in [
                (f"{POPULATION} --sigma 2 --kl prior", "iso,diagonal,ec,srec,fixed-prior", "prior"),
                ("noise g --shape ec --trace 1", "a,b,c", "a"),
                ("noise g --shape ec --trace 1 --draws 2", "a,b,c", "0"),
                ("spectrum g --directions u.csv", "eigenvalue", "0"),
                (f"descent g --trace 3 {STEP} --smoothness 2", "descent", "0")]:
            lines = self.aniso(f"{line} --labels").stdout.replace('"', "").splitlines()
            self.assertEqual((lines[0], lines[1].split(",")[0]), (f",{header}", first))
        self.assertIn("a,b,c", (self.folder / "u.csv").read_text().replace('"', ""))

    def test_directions_spare_the_input(self):
        self.assertNotEqual(self.aniso("spectrum g --directions g").returncode, 0)
        self.assert_prints("spectrum g", [[value] for value in OMEGA])

    def test_gap(self):
        self.assert_prints("gap - --loss-range 3", [[6, math.inf]], stdin=b"3,1\n5,inf\n")
        self.assert_refused("gap -", "row 2, column 1: a KL cannot be negative", stdin=b"3\n-1\n")

    def test_descent(self):
        noise = 0.25 * (10 - 2) / (2 * 9) * 21 + 3
        self.assert_prints(f"descent g --trace 3 {STEP} --smoothness 2", [[-0.5 * 0.5 * 9 + noise]])
