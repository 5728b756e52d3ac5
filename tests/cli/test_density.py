"""aniso matrix, draw and density."""
import math
import re

from harness import ProgramTest, as_npy, covariance, gaussian_rows, gram, product

COV = "x,y\n4,2\n2,10\n"
# c = a + b, and k is a constant.
SINGULAR = "a,b,c,k\n1,0,1,0\n0,1,1,0\n1,1,2,0\n0,0,0,0\n"


class Matrix(ProgramTest):
    def test_forms(self):
        self.write("c", COV)
        self.assert_prints("matrix c --to cholesky", [[2, 0], [1, 3]], 0)
        self.assert_prints("matrix c --to correlation", [[1, 0.1**0.5], [0.1**0.5, 1]])
        self.assert_prints("matrix c --to logdet", [[math.log(36)]])
        self.assert_prints("matrix c --to nearest", [[4, 2], [2, 10]], 0)
        self.assertEqual(self.aniso("matrix c --to cholesky --labels").stdout,
                         ',"x","y"\n"x",2,0\n"y",1,3\n')

    def test_singular_forms(self):
        self.write("s", SINGULAR)
        self.assert_prints("matrix s --to cholesky",
                           [[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0]])
        self.assert_prints("matrix s --to logdet", [[math.log(3)]])
        self.assertIn("rank is 2 of 4", self.notes)
        self.assertEqual(self.result("matrix s --to correlation")[3], [0, 0, 0, 1])

    def test_only_the_nearest_takes_any_matrix(self):
        self.write("a", [[1, 3], [1, 1]])
        self.assert_prints("matrix a --to nearest", [[1.5, 1.5], [1.5, 1.5]])
        self.assert_refused("matrix a --to cholesky", "not symmetric")
        self.assert_refused("matrix a --to nearest --tolerance 0.1", "no --tolerance", status=2)
        self.write("b", [[1, 2], [2, 1]])
        for line in ("matrix b --to logdet", "matrix b --to correlation --tolerance 1e-9",
                     "draw --cov b", "density b --cov b"):
            self.assert_refused(line, "semidefinite")

    def test_the_rank_follows_the_precision(self):
        rows = gaussian_rows(2, 5)
        self.write("f.npy", as_npy(gram(rows), "<f4"))
        (a, b), (_, c) = gram(list(zip(*rows)))
        self.assert_prints("matrix f.npy --to logdet", [[math.log(a * c - b * b)]], 1e-5)


class Gaussian(ProgramTest):
    def test_scores_pair_columns_by_name(self):
        line = "density x --mean m --cov " + self.write("c", COV)
        self.write("m", "y,x\n7,5\n")
        self.write("x", "y,x\n7,5\n22,11\n")
        peak = -math.log(2 * math.pi * 6)
        self.assert_prints(line, [[peak], [peak - 12.5]])
        self.assert_prints(line + " --only mahalanobis", [[0], [5]])
        self.assert_prints(line + " --only whitened", [[0, 0], [3, 4]])
        self.assertIn(',"x","y"\n', self.aniso(line + " --only whitened --labels").stdout)
        self.assert_refused("density c --cov " + self.write("s", SINGULAR), "has dimension 2")

    def test_off_the_support(self):
        line = "density x --cov " + self.write("s", SINGULAR)
        self.write("x", [[3, 4, 7, 0], [3, 4, 7.001, 0], [3, 4, 7, 1e-30]])
        on = -math.log(2 * math.pi) - math.log(3) / 2 - 12.5
        self.assert_prints(line, [[on], [-math.inf], [-math.inf]])
        self.assert_prints(line + " --only mahalanobis", [[5], [math.inf], [math.inf]])
        self.assert_close(self.result(line + " --only whitened")[:1], [[3, 4, 0, 0]])
        self.assertIn("2 of 3 samples, the first being number 2", self.notes)

    def test_draws_have_the_moments_and_repeat(self):
        line = "draw --cov " + self.write("c", COV) + " --mean " + self.write("m", [[5], [7]])
        n = 20000
        draws = self.result(f"{line} --draws {n} --seed 1")
        self.assert_close(product([[1 / n] * n], draws), [[5, 7]], 0.02)
        self.assert_close(covariance(draws), [[4, 2], [2, 10]], 0.05)
        self.assertEqual(len(set(map(tuple, draws))), n)
        self.assert_prints(f"{line} --draws 3 --seed 1", draws[:3])
        fresh = self.result(line)
        self.assert_prints(line + " " + re.search(r"--seed \d+", self.notes)[0], fresh, 0)
        self.assertTrue(self.aniso(line + " --labels").stdout.startswith(',"x","y"\n'))

    def test_draws_lie_on_the_support(self):
        self.write("s", SINGULAR)
        self.result("draw --cov s --draws 10000 --seed 2 --out x.npy")
        squares = [row[0]**2 for row in self.result("density x.npy --cov s --only mahalanobis")]
        self.assertAlmostEqual(sum(squares) / len(squares), 2, delta=0.1)
