"""aniso scale, sqrt, kl and distance."""
import math

from harness import ProgramTest, diagonal, gaussian_rows, gram


class Matrices(ProgramTest):
    def test_scale_and_powers(self):
        self.write("a", [[5, 4], [4, 5]])
        self.assert_prints("scale a --trace 1", [[0.5, 0.4], [0.4, 0.5]])
        self.assert_prints("sqrt a", [[2, 1], [1, 2]])
        self.assert_prints("sqrt a --power -1", [[5 / 9, -4 / 9], [-4 / 9, 5 / 9]])
        self.assert_refused("sqrt -", "standard input: expected a square matrix", stdin=b"1,2\n")

    def test_a_tsv_has_tabs(self):
        self.result("sqrt " + self.write("a", "x,y\n5,4\n4,5\n") + " --labels --out b.tsv")
        self.assertEqual((self.folder / "b.tsv").read_text().splitlines()[0], '\t"x"\t"y"')
        self.assertNotIn(",", (self.folder / "b.tsv").read_text())
        self.assert_prints("sqrt b.tsv --power 2", [[5, 4], [4, 5]])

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
        self.assert_refused("kl --variances-p three --variances-q three",
                            "variance 2 is negative, at -1")

    def test_an_infinite_kl_says_why(self):
        for name, rows in [("x", diagonal([1, 0])), ("y", diagonal([0, 1])), ("off", [[0, 1]]),
                           ("both", diagonal([1, 1])), ("on", [[1, 0]]), ("ones", [[1, 1]])]:
            self.write(name, rows)
        for flags, why in [("--cov-p x --cov-q both", "different ranks"),
                           ("--cov-p x --cov-q both --tolerance 1e-9", "different ranks"),
                           ("--cov-p x --cov-q y", "different directions"),
                           ("--cov-p x --cov-q x --mean-p off", "the means differ"),
                           ("--variances-p on --variances-q ones", "variance 2 is zero in P alone"),
                           ("--variances-p ones --variances-q on", "variance 2 is zero in Q alone"),
                           ("--variances-p on --variances-q on --mean-q off", "zero in both")]:
            self.assert_prints("kl " + flags, [[math.inf]])
            self.assertIn(why, self.notes)
