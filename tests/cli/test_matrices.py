"""aniso scale, sqrt, kl and distance, and the tolerance that follows the input."""
import math

from harness import (ProgramTest, as_csv, as_npy, covariance, diagonal, gaussian_rows, gram,
                     product)


class Matrices(ProgramTest):
    def test_scale_and_powers(self):
        self.write("a", [[5, 4], [4, 5]])
        self.assert_prints("scale a --trace 1", [[0.5, 0.4], [0.4, 0.5]])
        self.assert_prints("sqrt a", [[2, 1], [1, 2]])
        self.assert_prints("sqrt a --power -1", [[5 / 9, -4 / 9], [-4 / 9, 5 / 9]])
        self.assert_refused("sqrt -", "standard input: expected a square matrix", stdin=b"1,2\n")

    def test_dense_and_diagonal_gaussians(self):
        p, q, gap = [1, 4], [9, 2], [3, -1]
        for name, rows in [("p", diagonal(p)), ("q", diagonal(q)), ("vp", [p]), ("vq", [q]),
                           ("mp", [[4, 1]]), ("mq", [[1], [2]])]:
            self.write(name, rows)
        kl = sum((a + g * g) / b - 1 + math.log(b / a) for a, b, g in zip(p, q, gap)) / 2
        means = "--mean-p mp --mean-q mq"
        self.assert_prints(f"kl --cov-p p --cov-q q {means}", [[kl]])
        self.assert_prints(f"kl --variances-p vp --variances-q vq {means}", [[kl]])
        self.assert_prints(f"distance --cov-p p --cov-q q {means}",
                           [[math.hypot(*gap, 2, 2 - math.sqrt(2))]])

    def test_low_rank_agrees_with_dense(self):
        for name, k, floor in [("p", 2, 0.5), ("q", 3, 2)]:
            factor = gaussian_rows(k, 5, seed=k)
            self.write("f" + name, factor)
            self.write(name, [[cell + floor * (i == j) for j, cell in enumerate(row)]
                              for i, row in enumerate(gram(factor))])
        self.write("iso", diagonal([2] * 5))
        self.assert_prints("kl --factor-p fp --floor-p 0.5 --factor-q fq --floor-q 2",
                           self.result("kl --cov-p p --cov-q q"))
        self.assert_prints("kl --factor-p fp --floor-p 0.5 --floor-q 2",
                           self.result("kl --cov-p p --cov-q iso"))

    def test_the_faulty_file_is_named(self):
        for name, rows in [("good", diagonal([1, 1])), ("bad", [[1, 2], [2, 1]]),
                           ("three", [[1, -1, 1]])]:
            self.write(name, rows)
        for command in "kl", "distance":
            for p, q in ("good", "bad"), ("bad", "good"):
                self.assert_refused(f"{command} --cov-p {p} --cov-q {q}",
                                    "bad: the matrix is not pos")
        self.assert_refused("kl --cov-p good --cov-q good --mean-q three", "three has dimension 3")
        self.assert_refused("kl --cov-p good --cov-q good --mean-q bad", "bad: expected one row")
        self.assert_refused("kl --variances-p three --variances-q three", "variance 2 is negative")


class Tolerance(ProgramTest):
    def test_rounded_singular_matrices_are_accepted(self):
        exact = covariance(gaussian_rows(5, 12))
        self.write("identity", diagonal([1] * 12))
        for content in (as_csv(exact, "%.6g"), as_csv(exact, "%.6f"), as_csv(exact, "%.12g"),
                        as_npy(exact, "<f4")):
            self.write("a", content)
            root = self.result("sqrt a")
            self.assertIn("allowed for rounded input", self.notes)
            self.assert_close(product(root, root), exact, 1e-4)
            self.assertEqual(len(self.result("scale a --trace 1")), 12)
            self.assertEqual(self.result("kl --cov-p a --cov-q identity"), [[math.inf]])
            self.assert_refused("sqrt a --tolerance 1e-15", "within the tolerance, 1e-15")

    def test_fixed_decimals_are_judged_by_the_smallest_variance(self):
        scales = [0.4 / (1 + j) for j in range(9)] + [1000]
        exact = covariance(product(gaussian_rows(5, 10), diagonal(scales)))
        self.write("identity", diagonal([1] * 10))
        self.assert_prints("kl --cov-p - --cov-q identity", [[math.inf]],
                           stdin=as_csv(exact, "%.6f").encode())
        self.assertIn("allowed for rounded input", self.notes)

    def test_one_rounded_matrix_does_not_excuse_the_other(self):
        self.write("short", diagonal([1, 1]))
        self.write("exact", as_npy([[1, 1 + 1e-7], [1 + 1e-7, 1]]))
        for command in "kl", "distance":
            for p, q in ("short", "exact"), ("exact", "short"):
                self.assert_refused(f"{command} --cov-p {p} --cov-q {q}", "exact: the matrix")

    def test_it_follows_the_digits(self):
        self.assert_prints("sqrt -", [[1, 0.5], [0.5, 1]], 1e-5, stdin=b"1.25,1.00001\n1,1.25\n")
        for content in b"1.25,1.001\n1,1.25\n", b"1.25,1.00001000001\n1,1.25\n":
            self.assert_refused("sqrt -", "not symmetric", stdin=content)
            self.assert_prints("sqrt - --tolerance 0.01", [[1, 0.5], [0.5, 1]], 1e-3, stdin=content)
        self.assert_refused("sqrt -", "not positive", stdin=b"1,1.001\n1.001,1\n")
        self.assert_refused("sqrt -", "not positive", stdin=as_npy([[1, 1 + 1e-9], [1 + 1e-9, 1]]))

    def test_few_digits_do_not_cost_a_small_eigenvalue(self):
        self.assert_prints("sqrt - --power -1", diagonal([1, 1e9]), stdin=b"1,0\n0,1e-9\n")
