"""The precision that an input's storage gives, and the words for what the rule finds."""
import itertools
import math
import struct

from harness import (ProgramTest, as_csv, as_npy, covariance, diagonal, gaussian_rows, parse,
                     product)


def as_floats(rows):
    return [[struct.unpack("f", struct.pack("f", cell))[0] for cell in row] for row in rows]


def with_sum(rows):
    return [row + [math.fsum(row)] for row in rows]


def rounded_forms(rows):
    return {"6 digits": as_csv(rows, "%.6g"), "6 decimals": as_csv(rows, "%.6f"),
            "12 digits": as_csv(rows, "%.12g"), "float32": as_npy(rows, "<f4"),
            "float32 as text": as_csv(as_floats(rows), "%.9g"),
            "float32 in full": as_csv(as_floats(rows)), "widened": as_npy(as_floats(rows))}


class RoundedInput(ProgramTest):
    def test_a_singular_matrix_stays_singular_for_either_sign_of_its_rounding(self):
        for seed in range(8):
            exact = covariance(with_sum(gaussian_rows(30, 4, seed)))
            self.write("exact", exact)
            whitening = self.result("sqrt exact --power -0.5")
            forms = {**rounded_forms(exact), "float16": as_npy(exact, "<f2"),
                     "large": as_csv([[cell * 1e9 for cell in row] for row in exact], "%.6g")}
            for name, content in forms.items():
                with self.subTest(name, seed=seed):
                    got = self.result("sqrt " + self.write("a", content) + " --power -0.5")
                    self.assertIn("a: the numerical rank is 4 of 5", self.notes)
                    if name != "large":
                        self.assert_close(got, whitening, 1e-2 if name == "float16" else 1e-4)

    def test_the_kl_is_taken_within_a_rounded_support(self):
        for seed in range(4):
            samples = [gaussian_rows(30, 4, 2 * seed + i) for i in (0, 1)]
            self.write("p", covariance(samples[0]))
            self.write("q", covariance(samples[1]))
            wanted = self.result("kl --cov-p p --cov-q q")
            p, q = (rounded_forms(covariance(with_sum(rows))) for rows in samples)
            for name in p:
                self.write("p", p[name])
                self.write("q", q[name])
                self.assert_prints("kl --cov-p p --cov-q q", wanted, 1e-3)

    def test_cov_of_float32_samples_feeds_kl(self):
        for seed, name in enumerate("pq"):
            rows = [[cell - math.fsum(row) / 8 for cell in row]
                    for row in gaussian_rows(1000, 8, seed)]
            self.write(name + "7", covariance([row[:7] for row in rows]))
            self.result(f"cov {self.write('x', as_npy(rows, '<f4'))} --out {name}")
        self.assert_prints("kl --cov-p p --cov-q q", self.result("kl --cov-p p7 --cov-q q7"), 1e-5)

    def test_few_samples_are_accepted_by_every_command(self):
        exact = covariance(gaussian_rows(5, 12))
        self.write("identity", diagonal([1] * 12))
        for content in rounded_forms(exact).values():
            self.write("a", content)
            root = self.result("sqrt a")
            self.assertIn("a: allowed for rounded input: the correlations have", self.notes)
            self.assert_close(product(root, root), exact, 1e-4)
            self.assertEqual(len(self.result("scale a --trace 1")), 12)
            self.assertEqual(self.result("distance --cov-p a --cov-q a"), [[0]])
            self.assertEqual(self.result("kl --cov-p a --cov-q identity"), [[math.inf]])
            self.assert_refused("sqrt a --tolerance 1e-15", "within the tolerance, 1e-15: the cor")

    def test_short_cells_beside_a_large_variance_are_accepted(self):
        for smallest, form in [(0.04, "%.6f"), (1e-4, "%.6f"), (1, "%.3f"), (1, "%.4g"),
                               (1, "%.3g"), (100, "%.0f")]:
            scales = [smallest / (1 + j) for j in range(9)] + [1000 * max(smallest, 1)]
            exact = covariance(product(gaussian_rows(5, 10), diagonal(scales)))
            with self.subTest(form, smallest=smallest):
                root = self.result("sqrt " + self.write("a", as_csv(exact, form)))
                self.assert_close(product(root, root), exact, 1e-2)

    def test_singular_text_of_three_or_four_digits_is_accepted(self):
        for text in ("73.82,0.1341,0.004361,73.96\n0.1341,0.06699,0.001361,0.2024\n"
                     "0.004361,0.001361,0.01987,0.02559\n73.96,0.2024,0.02559,74.18\n",
                     "3.044,-0.001,8.462\n-0.001,0.037,-0.002\n8.462,-0.002,23.521\n",
                     "0.587,0.271\n0.271,0.125\n", "0.0077,-0.0001\n-0.0001,0.0000\n"):
            self.write("a", text)
            root = self.result("sqrt a")
            self.assert_close(product(root, root), parse(text), 0.02)
            self.assert_prints("kl --cov-p a --cov-q a", [[0]])

    def test_six_decimals_are_rounded_however_they_are_written(self):
        for seed, scale in itertools.product(range(6), (1, 0.002)):
            rows = product(gaussian_rows(30, 4, seed), diagonal([1, 0.2, 0.1, 0.05]))
            exact = [[cell * scale for cell in row] for row in covariance(with_sum(rows))]
            stripped = [[round(cell, 6) for cell in row] for row in exact]
            for content in as_csv(exact, "%.6f"), as_csv(stripped):
                self.result("sqrt " + self.write("a", content) + " --power -1")
                self.assertIn("a: the numerical rank is 4 of 5", self.notes, (seed, scale))

    def test_small_samples_with_six_decimals_keep_their_rank(self):
        rows = with_sum(product(gaussian_rows(40, 3), diagonal([0.004] * 3)))
        self.result("spectrum " + self.write("x", as_csv(rows, "%.6f")))
        self.assertIn("rank is 3", self.notes)

    def test_a_conditioned_coordinate_is_called_a_constant(self):
        self.assert_prints("sqrt - --power -1", diagonal([0.25, 0]), stdin=b"4,1e-17\n0,-1e-16\n")
        self.assertIn("column 2, whose variance is -1e-16, is a constant", self.notes)

    def test_integers_and_short_text_are_exact(self):
        self.assert_prints("sqrt - --power -1", diagonal([1, 1e9]), stdin=b"1,0\n0,1e-9\n")
        nearly = [[10 ** 7, 10 ** 7 - 1], [10 ** 7 - 1, 10 ** 7]]
        inverse = [[cell / (2e7 - 1) for cell in row] for row in ([1e7, 1 - 1e7], [1 - 1e7, 1e7])]
        for content in (as_csv(nearly), as_csv(nearly, "%.1f"), as_npy(nearly, "<i4"),
                        as_npy(nearly, "<f4"), as_npy(nearly)):
            self.assert_prints("sqrt " + self.write("a", content) + " --power -1", inverse, 1e-7)
            self.assertEqual(self.notes, "")


class Refusals(ProgramTest):
    def test_the_size_and_the_place_are_named_in_any_unit(self):
        flaws = {"row 3, column 2 differs from its mirror image by 0.25": [[1, 0.25], [0.5, 1]],
                 "row 3, column 3 is a variance of -5": [[1, 0], [0, -5]],
                 "row 3, column 2 is a correlation of -1.8": [[1, -1.8], [-1.8, 1]],
                 "correlation of 1.01, which is beyond 1 by 0.01": [[1, 1.01], [1.01, 1]],
                 "column 2 has no variance, but a covariance of 0.5 with column 3":
                     [[0, 0.5], [0.5, 1]],
                 "an eigenvalue of -1, mostly along columns":
                     [[0.002, 0.002, -0.002], [0.002, 0.002, 0.002], [-0.002, 0.002, 0.002]],
                 "an eigenvalue of -0.2, mostly along columns":
                     [[1, -0.6, -0.6], [-0.6, 1, -0.6], [-0.6, -0.6, 1]]}
        for words, block in flaws.items():
            for first in 1e-6, 1, 1000000, 2500000.5:
                self.write("a", [[first] + [0] * len(block)] + [[0] + row for row in block])
                self.assert_refused("sqrt a", words)
                self.assert_refused("scale a --trace 1", words)

    def test_one_rounded_matrix_does_not_excuse_the_other(self):
        self.write("short", as_csv([[1, 0.123456], [0.123456, 1]]))
        self.write("exact", as_npy([[1, 1 + 1e-7], [1 + 1e-7, 1]]))
        for command in "kl", "distance", "kl --tolerance 1e-12", "distance --tolerance 1e-12":
            for p, q in ("short", "exact"), ("exact", "short"):
                self.assert_refused(f"{command} --cov-p {p} --cov-q {q}", "exact: the matrix")

    def test_the_limit_follows_the_digits(self):
        self.assert_prints("sqrt -", [[1, 0.5], [0.5, 1]], 1e-5, stdin=b"1.25,1.00001\n1,1.25\n")
        for content in b"1.25,1.001\n1,1.25\n", b"1.25,1.00001000001\n1,1.25\n":
            self.assert_refused("sqrt -", "not symmetric", stdin=content)
            self.assert_prints("sqrt - --tolerance 0.01", [[1, 0.5], [0.5, 1]], 1e-3, stdin=content)
        self.assert_refused("sqrt -", "not positive", stdin=b"1,1.001\n1.001,1\n")
        self.assert_refused("sqrt -", "its precision is 1.5e-08",
                            stdin=as_npy([[1, 1 + 1e-7], [1 + 1e-7, 1]]))
