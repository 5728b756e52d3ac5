"""--error: its bounds hold of the printed digits, and come with the result or not at all."""
import math
import os
from decimal import Context
from fractions import Fraction

from harness import ProgramTest, gaussian_rows, gram, load_npy

EPSILON = 2.0 ** -52
WIDE = Context(prec=80)


def digits(text):
    """The numbers as they are spelt, not as they would be rounded."""
    return [[Fraction(cell) for cell in line.split(",")] for line in text.splitlines()]


def exact_covariance(rows, ddof):
    columns = [[Fraction(cell) for cell in column] for column in zip(*rows)]
    centred = [[cell - mean for cell in column]
               for column in columns for mean in [sum(column) / len(rows)]]
    return [[sum(x * y for x, y in zip(a, b)) / (len(rows) - ddof) for b in centred]
            for a in centred]


def evaluate(function, x):
    return Fraction(function(WIDE.divide(x.numerator, x.denominator)))


def exact_root(matrix):
    """For a semidefinite 2×2 matrix."""
    a, b, _, c = map(Fraction, sum(matrix, []))
    shift = evaluate(WIDE.sqrt, a * c - b * b)
    trace = evaluate(WIDE.sqrt, a + c + 2 * shift)
    return [[(a + shift) / trace, b / trace], [b / trace, (c + shift) / trace]]


def exact_kl(p, q, gap):
    """For 2×2 covariances."""
    (a, b, _, c), (e, f, _, g), (x, y) = (map(Fraction, v) for v in (sum(p, []), sum(q, []), gap))
    det_p, det_q = a * c - b * b, e * g - f * f
    spread = g * (a + x * x) - 2 * f * (b + x * y) + e * (c + y * y)
    return (spread / det_q - 2 + evaluate(WIDE.ln, det_q / det_p)) / 2


class ErrorFile(ProgramTest):
    def assert_bounded(self, line, exact, share):
        """Each bound holds, and is within `share` of √(cᵢᵢ cⱼⱼ)."""
        run = self.aniso(line + " --error e.csv")
        self.assertEqual(run.returncode, 0, run.stderr)
        values, bounds = digits(run.stdout), digits((self.folder / "e.csv").read_text())
        for array in values, bounds:
            self.assertEqual([len(row) for row in array], [len(row) for row in exact])
        for i, row in enumerate(exact):
            for j, cell in enumerate(row):
                self.assertLessEqual(abs(values[i][j] - cell), bounds[i][j])
                self.assertLess(bounds[i][j], share * math.sqrt(exact[i][i] * exact[j][j]))

    def assert_nothing_written(self, line, words, status=1):
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        self.assert_refused(line, words, status)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_covariance(self):
        for n, offset, ddof in (3, 0, 1), (300, 1e12, 0), (40, -1e6, 1):
            rows = [[cell + offset for cell in row] for row in gaussian_rows(n, 3)]
            self.assert_bounded(f"cov {self.write('x.csv', rows)} --ddof {ddof}",
                                exact_covariance(rows, ddof), 10 * n * EPSILON)

    def test_scaling(self):
        a = gram(gaussian_rows(8, 4))
        factor = Fraction(0.1) / sum(Fraction(a[i][i]) for i in range(4))
        self.assert_bounded(f"scale {self.write('a.csv', a)} --trace 0.1",
                            [[factor * Fraction(cell) for cell in row] for row in a], 12 * EPSILON)

    def test_root(self):
        for a, share in (gram(gaussian_rows(6, 2)), 1e-13), ([[1, 3], [3, 9]], 1e-5):
            self.assert_bounded(f"sqrt {self.write('a.csv', a)}", exact_root(a), share)

    def test_kl(self):
        p, q = gram(gaussian_rows(6, 2)), gram(gaussian_rows(6, 2, seed=2))
        line = f"kl --cov-p {self.write('p.csv', p)} --cov-q {self.write('q.csv', q)}"
        self.assert_bounded(line, [[exact_kl(p, q, [0, 0])]], 1e-12)
        self.assert_bounded(f"{line} --mean-q {self.write('m.csv', [[0.1, 3]])}",
                            [[exact_kl(p, q, [0.1, 3])]], 1e-12)

    def test_a_singular_kl_has_no_bound(self):
        self.write("p.csv", [[1, 1], [1, 1]])
        for q in [[2, 2], [2, 2]], [[1, 0], [0, 1]]:
            self.write("q.csv", q)
            self.assert_nothing_written("kl --cov-p p.csv --cov-q q.csv --error e.csv",
                                        "since a covariance is singular")

    def test_text_pays_for_its_digits(self):
        line = f"scale {self.write('a.csv', [[1, 0], [0, 2]])} --trace 1"
        self.result(line + " --error text.npy")
        self.result(line + " --error binary.npy --out scaled.npy")
        (header, text), (_, binary) = (load_npy(self.folder / name)
                                       for name in ("text.npy", "binary.npy"))
        self.assertEqual(header["shape"], (2, 2))
        self.assertGreaterEqual(text[0] - binary[0], math.ulp(1 / 3) / 2)

    def test_labels_and_standard_output(self):
        self.write("x.csv", "u,v\n1,2\n3,5\n5,2\n")
        run = self.aniso("cov x.csv --labels --out c.csv --error -")
        for text in run.stdout, (self.folder / "c.csv").read_text():
            self.assertRegex(text, r'^,"u","v"\n"u",.*\n"v",.*\n$')

    def test_results_without_a_bound(self):
        for line, words in {"cov x --weights w": "no proved bound for a weighted",
                            "cov x --shrink oas": "no proved bound for a shrunk",
                            "cov x --only trace": "no proved bound for --only",
                            "cov x --out s.npz": "no proved bound for the mean",
                            "kl --variances-p v --variances-q v": "no proved bound for a KL",
                            "kl --floor-p 1 --floor-q 2 --mean-p m": "no proved bound for a KL",
                            "sqrt a --power -0.5": "no proved bound for a power",
                            "cov x --out e.csv": "the same file"}.items():
            with self.subTest(line):
                self.assert_nothing_written(line + " --error e.csv", words, status=2)
        self.assert_nothing_written("scale a --trace 1 --error -", "needs --out", status=2)

    def test_inputs_without_a_bound(self):
        self.write("e.csv", "earlier")
        self.assert_nothing_written(f"cov {self.write('x', [[1e200], [-1e200]])} --error e.csv",
                                    "could be proved, since the covariance overflows")
        self.assert_nothing_written(f"cov {self.write('x', [[1]])} --error e.csv", "samples")
        self.assert_nothing_written("cov x --ddof 0 --error x", "is also an input")

    def test_both_or_neither(self):
        self.write("x.csv", gaussian_rows(5, 2))
        self.write("earlier.csv", "earlier")
        lines = ["--error no/e.csv", "--error e.csv --out no/c.csv", "--error . --out earlier.csv"]
        if os.path.exists("/dev/full"):
            lines += ["--error /dev/full", "--error /dev/full --out earlier.csv",
                      "--error earlier.csv --out /dev/full"]
        for line in lines:
            with self.subTest(line):
                self.assert_nothing_written("cov x.csv " + line, "cannot write")
