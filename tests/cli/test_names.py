"""Columns by name: choosing, aligning and labelling them, and missing cells."""
import csv
import io
import math

from harness import ProgramTest, as_csv, as_npy, covariance, gaussian_rows

X = gaussian_rows(12, 3)
NAMES = ["age", "bmi", "chol"]
TURNED = [2, 0, 1]


def pick(rows, order):
    return [[row[j] for j in order] for row in rows]


def table(rows, order=(0, 1, 2)):
    return ",".join(NAMES[j] for j in order) + "\n" + as_csv(pick(rows, order))


class Choosing(ProgramTest):
    def test_by_name_number_and_range(self):
        self.write("x", table(X))
        for flags, order in [("--columns chol,age", [2, 0]), ("--columns 2-3,1", [1, 2, 0]),
                             ("--index bmi", [0, 2]), ("--index 1,3", [1])]:
            self.assert_prints(f"cov x {flags}", covariance(pick(X, order)))

    def test_in_an_array(self):
        for fortran in False, True:
            self.write("x", as_npy([row + [math.nan] for row in X], fortran=fortran))
            self.assert_prints("cov x --columns 3,1", covariance(pick(X, [2, 0])))
            self.assert_prints("cov x --index 4", covariance(X))

    def test_a_column_of_weights_is_left_whole(self):
        weights = [1 + i % 3 for i in range(12)]
        self.write("x", table(X))
        for content in [[w] for w in weights], ",w\n" + as_csv(enumerate(weights)):
            self.assert_prints(f"cov x --columns bmi,3 --weights {self.write('w', content)}",
                               covariance(pick(X, [1, 2]), 1, weights))

    def test_faults(self):
        self.write("x", table(X, [0, 1, 1]))
        for flags, words in [("--columns size", "no column 'size'"), ("--index 4", "from 1 to 3"),
                             ("--columns 3-2", "no column '3-2'"), ("--columns age,1", "twice"),
                             ("--columns bmi", "2 columns are called 'bmi'"),
                             ("--index 1-3", "no column of numbers")]:
            self.assert_refused(f"cov x {flags}", words)
        self.assert_refused("merge x --columns 1", "merged whole", status=2)
        self.assert_refused("fid x x --missing maybe", "refuse, drop", status=2)


class Missing(ProgramTest):
    def test_rows_are_dropped_and_counted(self):
        self.write("x.csv", "a,b,c\n1,,2\n" + as_csv(X[:5]) + "NA,1,2\n#####,1,2\n1,2,nan\n"
                   + as_csv(X[5:]))
        self.write("x.npy", as_npy([[math.nan, 1, 2]] * 2 + X + [[1, 2, math.nan]] * 2))
        for name in "x.csv", "x.npy":
            self.assert_refused(f"cov {name}", "--missing drop")
            self.assert_prints(f"cov {name} --missing drop", covariance(X))
            self.assertIn("dropped 4 rows with missing cells, and kept 12", self.notes)
            self.assertEqual(self.result(f"spectrum {name} --missing drop"),
                             self.result("spectrum " + self.write("clean", X)))

    def test_a_dropped_row_takes_its_weight_along(self):
        weights = [1 + i % 3 for i in range(12)]
        self.write("x", [[1.5, math.nan, 2]] + X + [[7, 8, 9]])
        self.write("w", [[w] for w in [50] + weights + [math.nan]])
        self.assert_prints("cov x --weights w --missing drop", covariance(X, 1, weights))
        self.assertIn("dropped 2 rows", self.notes)

    def test_what_is_not_dropped(self):
        for line, content, words in [("cov", "1,2\n3,inf\n", "infinite"),
                                     ("cov", "1,2\n3,x\n", "'x' is not a number"),
                                     ("cov", "1,NA\nNA,2\n", "every row has a missing cell"),
                                     ("sqrt", "1,0\n0,1\n1,\n", "the cell is empty\n")]:
            self.assert_refused(f"{line} - --missing drop", words, stdin=content.encode())


class Aligning(ProgramTest):
    def state(self, name, content):
        self.result(f"cov {self.write('part', content)} --only state --out {name}")

    def test_states(self):
        self.state("a.npy", table(X[:5]))
        self.state("b.csv", table(X[5:9], TURNED))
        self.state("c.npy", table(X[9:], [1, 0, 2]))
        self.result("merge b.csv c.npy --only state --out bc.npy")
        self.assert_prints("merge a.npy bc.npy", covariance(X))
        self.assertIn('"chol","age","bmi"', self.aniso("merge bc.npy a.npy --labels").stdout)
        self.state("plain", X[5:])
        self.assert_prints("merge plain a.npy", covariance(X))
        self.assert_refused("merge plain a.npy b.csv", "plain has no names")

    def test_different_names_are_refused(self):
        self.write("x", table(X))
        self.state("a", table(X))
        for header, words in [("age,bmi,size", "names 'chol', but"),
                              ("age,age,bmi", "'age' twice")]:
            self.state("b", header + "\n" + as_csv(X))
            self.assert_refused("merge a b", words)
            self.assert_refused("fid x part", words)
        self.assert_prints("fid x " + self.write("counted", "V1,V2,V3\n" + as_csv(X)),
                           self.result("fid x x"))

    def test_a_named_state_stays_readable(self):
        state = [418464232303, 2, 4, 1899140560, 120, 0, 121, 0, 418464232303, 1, 2, 3874496605]
        state += [1, 3, 6, 0, 0.75, 0.75, 0, 0, 1, 0.5, 0.5, 0, 0, 1.5]
        self.write("old", [[cell] for cell in state])
        self.state("new", "y,x\n1,7\n")
        self.assert_prints("merge old new", covariance([[1, 2], [3, 5], [5, 2], [7, 1]]))
        for place, cell in (2, 99), (2, 3), (4, 122), (4, 300), (5, 1):
            self.write("s", [[c] for c in state[:place] + [cell] + state[place + 1:]])
            self.assert_refused("merge s", "damaged")

    def test_gaussians(self):
        y = gaussian_rows(12, 3, seed=2)
        for name, content in ("p", table(X)), ("q", table(y)), ("turned", table(y, TURNED)):
            self.write("part", content)
            self.result(f"cov part --labels --out {name}")
            self.result(f"cov part --labels --only mean --out {name}.mean")
        self.result("cov part --only mean --out unnamed")
        for command in "kl", "distance":
            line = f"{command} --cov-p p --mean-p p.mean"
            expected = self.result(f"{line} --cov-q q --mean-q q.mean")
            for q, mean in ("turned", "q.mean"), ("q", "turned.mean"), ("turned", "unnamed"):
                self.assert_prints(f"{line} --cov-q {q} --mean-q {mean}", expected)

    def test_the_rows_of_a_matrix_follow_its_columns(self):
        self.assert_prints("scale - --trace 13", [[4, 1], [1, 9]], stdin=b",a,b\nb,1,9\na,4,1\n")

    def test_latin_1_matters_only_for_names_in_use(self):
        self.write("a", ("größe,b,c\n" + as_csv(X)).encode("latin-1"))
        self.write("b", ("c,größe,b\n" + as_csv(pick(X, TURNED))).encode("latin-1"))
        self.assert_prints("cov a", covariance(X))
        for line in ("cov a --labels", "cov a --only state", "cov a --columns größe", "fid a b",
                     "cov a --out s.npz"):
            self.assert_refused(line, "--encoding latin1")
            self.assertEqual(self.aniso(line + " --encoding latin1").returncode, 0)


class Labels(ProgramTest):
    def test_a_labelled_matrix_reads_back(self):
        for names, shown in [(['a, "b"', "größe", "2019"], None), (["25%", "NA", "1.5"], None),
                             (["第１期", "a\u2212b", "x\u00a0y"], None),
                             (["=1+1", "@x", "-y"], ["'=1+1", "'@x", "'-y"])]:
            with self.subTest(names):
                text = io.StringIO()
                csv.writer(text).writerows([names] + X)
                self.write("x", text.getvalue())
                first = self.aniso("cov x --header 1 --labels").stdout
                header, *rows = csv.reader(io.StringIO(first))
                self.assertEqual(header, [""] + (shown or names))
                self.assertEqual([row[0] for row in rows], shown or names)
                self.assert_close([list(map(float, row[1:])) for row in rows], covariance(X))
                again = self.aniso("scale - --trace 1 --labels", stdin=first.encode()).stdout
                self.assertEqual(again.splitlines()[0], first.splitlines()[0])

    def test_levels_are_joined(self):
        run = self.aniso("cov - --only mean --labels", stdin=b",g,g\n,19,20\n0,1.5,2\n1,2.5,4\n")
        self.assertEqual(run.stdout, ',"mean"\n"g 19",2\n"g 20",3\n')

    def test_numbers_stand_in_for_names(self):
        self.assertEqual(self.aniso("cov - --labels", stdin=b"1,2\n3,5\n5,2\n").stdout,
                         ",0,1\n0,4,0\n1,0,3\n")

    def test_only_csv_results_take_labels(self):
        self.assert_refused("cov x --labels --out c.npy", "--labels needs CSV", status=2)
        self.assert_refused("cov x --out c.npz:key", "a key can only be read", status=2)
        self.assert_refused("cov x --labels --only state", "without --labels", status=2)
