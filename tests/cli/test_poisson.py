"""Poisson batches in `bound`, the accountant in `gap`, and layered noise."""
import math
import re
import statistics

from harness import ProgramTest, gaussian_rows, gram, product

STEP = "--trace 0.02 --eta 0.7 --batch 5 --samples 50"


def cost(cov, g):
    """gᵀC⁻¹g, by elimination."""
    rows = [row + [x] for row, x in zip(cov, g)]
    for i, pivot in enumerate(rows):
        for row in rows[i + 1:]:
            row[:] = [x - row[i] / pivot[i] * y for x, y in zip(row, pivot)]
    return sum(row[-1] ** 2 / row[i] for i, row in enumerate(rows))


def mixture_kl(direction, q, s):
    total, a, h = 0, math.sqrt(s), 0.05
    for i in range(-200, int(a / h) + 200):
        normal = math.exp(-(i * h) ** 2 / 2)
        mixed = (1 - q) * normal + q * math.exp(-(i * h - a) ** 2 / 2)
        total += (mixed if direction == "posterior" else -normal) * math.log(mixed / normal)
    return total * h / math.sqrt(2 * math.pi)


def coins_kl(x, y):
    return x * math.log(x / y) + (1 - x) * math.log((1 - x) / (1 - y))


class Poisson(ProgramTest):
    def setUp(self):
        super().setUp()
        self.spare = gaussian_rows(30, 6)
        self.examples = [[x / 4 + 0.1 for x in row] for row in gaussian_rows(4, 6, seed=2)]
        self.write("g", self.spare)
        self.write("few", self.spare[:5])
        self.write("h", self.examples)

    def test_each_kl_is_just_above_that_of_the_noise_printed(self):
        for spare, flags, floor, direction in [("g", "", "", "posterior"),
                                               ("g", "--rank 2", "--floor", "prior"),
                                               ("few", "", "--cross-validated", "posterior")]:
            table = self.result(f"bound {spare} --poisson h {STEP} {flags} --kl {direction} "
                                "--layers 2x2,2 --per-example")
            self.assertEqual([len(row) for row in table], [5] * 4)
            for column, shape in enumerate(["iso", "diagonal", "ec", "srec",
                                            "layered --layers 2x2,2"]):
                cov = self.result(f"noise {spare} --trace 0.02 {flags} {floor} --shape {shape}")
                for row, g in zip(table, self.examples):
                    exact = mixture_kl(direction, 0.1, (0.7 / 5) ** 2 * cost(cov, g))
                    self.assertTrue(exact <= row[column] <= 1.01 * exact, (shape, row, exact))

    def test_the_row_is_the_mean(self):
        columns = list(zip(*self.result(f"bound g --poisson h {STEP} --per-example")))
        self.assert_prints(f"bound g --poisson h {STEP}", [list(map(statistics.mean, columns))])
        errors = re.findall(r"\d[\d.e-]*", self.notes.split("standard errors")[1])
        self.assert_close([list(map(float, errors))], [[statistics.stdev(c) / 2 for c in columns]],
                          0.05)

    def test_gradients_may_have_any_scale(self):
        line = f"bound g --poisson h {STEP} --rank 2"
        wanted = self.result(line)
        for power in -200, 200:
            self.write("g", [[x * 10.0 ** power for x in row] for row in self.spare])
            self.write("h", [[x * 10.0 ** power for x in row] for row in self.examples])
            self.assert_prints(line.replace("0.7", f"0.7e{-power}"), wanted)
        self.assert_refused(line.replace("0.7", "1e200"), "too large")

    def test_layered_draws_have_the_covariance_printed(self):
        line = "noise g --shape layered --trace 3 --rank 1 --layers 2x1x3"
        cov = self.result(line)
        self.assertAlmostEqual(sum(row[i] for i, row in enumerate(cov)), 3)
        draws = self.result(f"{line} --draws 8000 --seed 1")
        self.assert_close([[x / 8000 for x in row] for row in gram(draws)], cov, 0.07)

    def test_layers_are_turned_with_their_gradients(self):
        turn = [[0.6 * (i == j) + 0.8 * ((i == j + 3) - (j == i + 3)) for j in range(6)]
                for i in range(6)]
        self.write("turned", product(self.spare, turn))
        line = "--shape layered --trace 1 --rank 1 --layers 2x3"
        cov = self.result(f"noise g {line}")
        self.assert_prints(f"noise turned {line}", product(list(zip(*turn)), product(cov, turn)),
                           1e-9)

    def test_refusals(self):
        poisson, noise = f"bound g --poisson h {STEP}", "noise g --trace 1 --shape"
        usage = {f"{poisson} --sigma 1": "cannot be combined",
                 f"{poisson} --held-out h": "cannot be combined",
                 f"{poisson} --population": "cannot be combined",
                 f"{poisson} --kl greedy": "the choices are posterior, prior",
                 poisson.replace("--samples 50", ""): "--poisson needs --samples",
                 poisson.replace("0.02", "0"): "--trace must be positive",
                 f"bound g {STEP} --per-example": "needs --poisson",
                 f"bound g {STEP} --layers 6": "needs --poisson",
                 f"{noise} srec --layers 6": "needs --shape layered"}
        for layers in "2x", "x3", "0", "6,", "2;3", "-6", "2x+3", "99999999999x99999999999":
            usage[f"{noise} layered --layers={layers}"] = "takes positive shapes"
        for line, words in usage.items():
            self.assert_refused(line, words, status=2)
        self.assert_refused(f"{poisson} --layers 2x2", "has 4 cells, but g has 6 columns")
        self.write("h", self.examples[:1])
        self.assert_refused(poisson, "h: a standard error needs 2 rows")
        self.write("g", self.examples[:1] * 3)
        self.assert_refused(f"{noise} layered", "do not vary")


class Gap(ProgramTest):
    def test_the_risk_follows_the_direction(self):
        self.write("kls", [[0.001, math.inf], [0.003, 1]])
        gap, risk = self.result("gap kls --steps 5 --train-error 0.1 --kl posterior")
        self.assert_close([gap, [coins_kl(0.1, risk[0]), risk[1]]], [[0.1, math.inf], [0.02, 1]],
                          1e-9)
        self.assertGreater(risk[0], 0.1)
        self.assert_prints("gap kls --steps 5 --train-error 0.3 --kl prior --loss-range 2",
                           [[0.2, math.inf], [0.5, 2]])

    def test_an_example_is_summed_over_its_blocks(self):
        self.write("kls", [[0.01], [0.03], [0.02], [0.1]])
        error = math.sqrt(0.13 / 2) - 0.2
        self.assert_prints("gap kls --examples 2", [[0.2], [error]])
        run = self.aniso("gap kls --examples 2 --train-error 0.1 --kl prior --labels")
        self.assertEqual([line.split('"')[1] for line in run.stdout.splitlines()[1:]],
                         ["gap", "gap_error", "risk", "risk_error"])

    def test_runs_are_averaged_before_the_root(self):
        self.write("one", "a,b\n0.01,2\n0.02,0\n")
        self.write("two", "b,a\n2,0.13\n")
        error = math.sqrt(0.13 / 2) - 0.2
        self.assert_prints("gap one two --train-error 0.1 --kl prior",
                           [[0.2, 1], [error, 0], [0.3, 1], [error, 0]])
        self.assert_prints("gap" + " two" * 32, [[1, error + 0.2], [0, 0]])

    def test_refusals(self):
        self.write("kls", [[1], [2], [3]])
        self.assert_refused("gap kls --train-error 0.1", "needs --kl", status=2)
        self.assert_refused("gap kls --kl prior", "needs --train-error", status=2)
        self.assert_refused("gap kls --train-error 15 --kl prior", "at most", status=2)
        self.assert_refused("gap kls --steps 2 --loss-range 0", "must be positive", status=2)
        self.assert_refused("gap kls --examples 2", "not whole blocks")
        self.assert_refused("gap kls " + self.write("wide", [[1, 2]]), "dimension")
