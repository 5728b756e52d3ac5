"""aniso cov, merge and spectrum."""
import math

from harness import ProgramTest, as_csv, as_npy, covariance, diagonal, gaussian_rows, parse, product

X = gaussian_rows(12, 3)
WEIGHTS = [float(i % 4) for i in range(12)]


def diagonal_of(matrix):
    return [[row[i]] for i, row in enumerate(matrix)]


def trace(matrix):
    return sum(row[i] for i, row in enumerate(matrix))


class Covariance(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("x", X)
        self.write("column", [[w] for w in WEIGHTS])
        self.write("row", [WEIGHTS])

    def test_parts(self):
        for flags, expected in [("", covariance(X)), ("--ddof 0", covariance(X, 0)),
                                ("--weights column", covariance(X, 1, WEIGHTS)),
                                ("--weights row --ddof=0", covariance(X, 0, WEIGHTS))]:
            with self.subTest(flags):
                self.assert_prints(f"cov x {flags}", expected)
                self.assert_prints(f"cov x {flags} --only diagonal", diagonal_of(expected))
                self.assert_prints(f"cov x {flags} --only trace", [[trace(expected)]])

    def test_weights_keep_step_over_blocks(self):
        rows = [[i // 2 % 251, i // 1000] for i in range(140000)]
        weights = [i // 20000 for i in range(140000)]
        self.write("long", as_npy(rows, "|u1"))
        expected = covariance(rows, 1, weights)
        for shaped in [weights], [[w] for w in weights]:
            self.assert_prints("cov long --weights -", expected, stdin=as_npy(shaped, "|u1"))

    def test_the_diagonal_of_more_rows_than_are_held(self):
        rows = [[i // 2 % 251, i // 1000] for i in range(140000)]
        expected = covariance(rows)
        self.assert_prints("cov - --only diagonal", diagonal_of(expected),
                           stdin=as_npy(rows, "|u1"))
        self.assert_prints(f"cov {self.write('long', rows)} --only trace", [[trace(expected)]])
        self.assert_prints("cov long --only mean", [[sum(c) / len(rows)] for c in zip(*rows)])

    def test_two_results_cannot_share_a_file(self):
        for name in "new", "row":
            self.assert_refused(f"spectrum x --directions {name} --out ./{name}", "the same file",
                                status=2)
        self.assertEqual(self.result("spectrum x --directions u --out values"), [])

    def test_no_output_replaces_an_input(self):
        before = (self.folder / "x").read_bytes()
        (self.folder / "link").symlink_to("x")
        for line in ("cov x --out ./x", "cov x --out link", "cov column --weights x --out x",
                     "spectrum x --directions x", "fid column x --out x"):
            self.assert_refused(line, "is also an input")
        self.assertEqual((self.folder / "x").read_bytes(), before)

    def test_a_name_that_promises_another_format_is_refused(self):
        for line in ("cov x --out c.xlsx", "cov x --out c.csv.gz", "cov x --only mean --out c.npz",
                     "sqrt x --out c.NPZ", "spectrum x --directions c.npz"):
            self.assert_refused(line, "use .csv or .npy", status=2)
        self.assertEqual(list(self.folder.glob("c.*")), [])

    def test_faulty_weights(self):
        for weights, words in [([[1]] * 11, "there are fewer weights"),
                               ([[1] * 13], "there are more weights"),
                               ([[1, 1]] * 6, "expected one row or one column"),
                               ([[-1] + [1] * 11], "a weight is negative"),
                               ([[0]] * 12, "a weight is negative, or all weights are zero")]:
            self.write("w", weights)
            for flags in ("", "--shrink oas"):
                self.assert_refused(f"cov x --weights w {flags}", "w: " + words)

    def test_shrinkage(self):
        n, d, sample = len(X), len(X[0]), covariance(X, 0)
        mu, squares = trace(sample) / d, trace(product(sample, sample))
        mean = product([[1 / n] * n], X)[0]
        fourth = sum(math.dist(row, mean)**4 for row in X) / n
        spread = squares - d * mu**2
        for method, intensity in [("ledoit-wolf", (fourth - squares) / n / spread),
                                  ("oas", (squares + (d * mu)**2) / (n + 1) / spread)]:
            self.assertLess(intensity, 1)
            self.assert_prints(f"cov x --shrink {method}",
                               [[(1 - intensity) * cell + intensity * mu * (i == j)
                                 for j, cell in enumerate(row)] for i, row in enumerate(sample)])
            self.assertIn(f"intensity is {intensity:.6g}", self.notes)

    def test_shrinkage_with_weights(self):
        sample, total = covariance(X, 0, WEIGHTS), sum(WEIGHTS)
        size, mu = total**2 / sum(w * w for w in WEIGHTS), trace(sample) / 3
        squares = trace(product(sample, sample))
        intensity = (squares + (3 * mu)**2) / (size + 1) / (squares - 3 * mu**2)
        self.assertLess(intensity, 1)
        shrunk = [[(1 - intensity) * cell + intensity * mu * (i == j) for j, cell in enumerate(row)]
                  for i, row in enumerate(sample)]
        for weights in ([WEIGHTS], [[1e300 * w] for w in WEIGHTS]):
            self.assert_prints("cov x --shrink oas --weights " + self.write("w", weights), shrunk)
        self.write("gaps", "1,,2\n" + as_csv(X))
        self.write("w", [[5]] + [[w] for w in WEIGHTS])
        self.result("cov gaps --shrink oas --weights w --missing drop --header no --out s.npz")
        self.assert_prints("sqrt s.npz:sigma --power 1", shrunk)
        self.result("cov x --only mean --out mean.npy --weights " + self.write("w", [WEIGHTS]))
        self.assert_prints("distance --cov-p s.npz:sigma --cov-q s.npz:sigma --mean-p s.npz:mu "
                           "--mean-q mean.npy", [[0]])

    def test_shards_merge_to_the_whole(self):
        for name, rows in [("a.npy", X[:1]), ("b.csv", X[1:5]), ("c.npy", X[5:])]:
            self.result(f"cov {self.write('part', rows)} --only state --out {name}")
        self.result("merge a.npy b.csv --only state --out ab.npy")
        self.assert_prints("merge ab.npy c.npy", covariance(X))
        self.assert_prints("merge c.npy b.csv a.npy --ddof 0", covariance(X, 0))

    def test_a_state_of_format_1_stays_readable(self):
        state = [418464232303, 1, 2, 3874496605]
        state += [1, 3, 6, 0, 0.75, 0.75, 0, 0, 1, 0.5, 0.5, 0, 0, 1.5]
        self.write("old", [[cell] for cell in state])
        self.result("cov - --only state --out new", stdin=b"7,1\n")
        self.assert_prints("merge old new", covariance([[1, 2], [3, 5], [5, 2], [7, 1]]))

    def test_faulty_states(self):
        state = self.result("cov x --only state")
        self.write("good", state)
        self.result("cov column --only state --out narrow")
        self.assert_refused("merge good narrow", "narrow: the state has 1 columns")
        self.assert_refused("merge x", "x: this is not a state")
        self.assert_refused("merge " + self.write("s", state[:1] + [[99]] + state[2:]), "format 99")
        for damaged in state[:-1], state[:-1] + [[0.125]], state[:2] + [[-3]] + state[3:]:
            self.assert_refused("merge " + self.write("s", damaged), "s: the state is damaged")

    def test_spectrum_gives_the_covariance_back(self):
        for rows in X, gaussian_rows(3, 5):
            self.write("g", rows)
            values = sum(self.result("spectrum g --directions u"), [])
            self.assertIn(f"numerical rank is {min(len(rows) - 1, 3)}", self.notes)
            self.assertEqual(values, sorted(values, reverse=True))
            u = parse((self.folder / "u").read_text())
            self.assert_close(product(list(zip(*u)), product(diagonal(values), u)),
                              covariance(rows, 0))
            self.assert_prints("spectrum g --rank 1", [values[:1]])
        self.assert_prints("spectrum g --rank 5 --ddof 1", [[1.5 * v] for v in values + [0, 0]])
        self.assert_refused("spectrum g --rank 6", "--rank 6 exceeds the 5 columns")
