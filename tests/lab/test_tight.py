"""The bound with hidden batches: its preset, its keys, and the table that averages its seeds."""
import json
import math
import statistics
import unittest

from harness import LabTest, read_floats

TINY = " ".join(f"--set {setting}" for setting in (
    "steps=20", "evaluate_every=10", "train_examples=16", "test_examples=8", "batch=4", "means=6",
    "group=2", "rank=2", "refresh=10", "early_steps=6", "scale=1e4", "eta=0.001"))
THREE = "[run]\nseeds = 3\nbound = proposition-1\nbatches = poisson\nredraw_split = on\n[run a]\n"


def binary_kl(p, q):
    return sum(a * math.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a)


class Preset(LabTest):
    def test_it_draws_its_figure_and_table_alone(self):
        self.lab(f"figures --preset tight {TINY} --set seeds=1 --set steps=10 --out out")
        self.assertEqual(sorted(path.name for path in (self.folder / "out").glob("[!.]*")),
                         ["runs", "tight-bound.csv", "tight-bound.pdf", "tight-bound.png",
                          "tight-bound.svg", "tight.csv"])
        rows = self.rows("out/tight.csv")
        self.assertEqual(list(rows[0]), "noise seeds steps test_error gap bound risk".split())
        self.assertEqual([row["noise"] for row in rows[:3]], ["iso", "srec", "kronecker"])
        self.assertTrue(all(0 < float(row["bound"]) < math.inf for row in rows))


class Table(LabTest):
    def setUp(self):
        super().setUp()
        self.replace_gnuplot()
        self.write("three.ini", THREE + "noise = iso\n")
        self.redraw()

    def redraw(self):
        self.lab(f"figures --preset three.ini {TINY} --out out")
        row, = self.rows("out/tight.csv")
        return {name: float(cell) for name, cell in row.items() if name != "noise"}

    def end_with(self, seed, **cells):
        name = f"out/runs/a-{seed}/metrics.csv"
        rows = self.rows(name)
        rows[-1].update({column: str(cell) for column, cell in cells.items()})
        self.write(name, "".join(",".join(row) + "\n"
                                 for row in [rows[0], *(row.values() for row in rows)]))

    def test_the_kl_is_averaged_before_the_root(self):
        kls = (0.001, 0.002, 0.06)
        for seed, kl in enumerate(kls, 1):
            self.end_with(seed, kl=kl, train_error=0.1 * seed, test_error=0.15 * seed)
        row = self.redraw()
        self.assertEqual((row["seeds"], row["steps"]), (3, 20))
        self.assertEqual((row["test_error"], row["gap"]), (0.3, 0.1))
        self.assertAlmostEqual(row["bound"], math.sqrt(statistics.mean(kls) / 2), places=5)
        self.assertGreater(row["risk"], 0.2)
        self.assertAlmostEqual(binary_kl(0.2, row["risk"]), statistics.mean(kls), places=5)

    def test_a_seed_that_diverged_is_not_left_out(self):
        self.write("out/runs/a-2/run.json",
                   json.dumps({**self.summary("out/runs/a-2"), "status": "diverged"}))
        row = self.redraw()
        self.assertEqual((row["seeds"], row["bound"], row["risk"]), (3, math.inf, math.inf))

    def test_an_infinite_kl_gives_no_bound(self):
        self.end_with(1, kl="inf")
        self.assertEqual(self.redraw()["bound"], math.inf)


class Keys(LabTest):
    def weights(self, name, *settings):
        self.lab(f"train small.ini --out {name}", *(f"--set={setting}" for setting in settings))
        return read_floats(self.folder / name / "parameters.npy")

    def test_the_output_is_the_running_average(self):
        first, second, third = (self.weights(f"at-{n}", f"steps={n}") for n in (1, 2, 3))
        average = self.weights("average", "steps=3", "average=2")
        self.assertLess(max(abs(mean - ((a + b) / 4 + c / 2))
                            for mean, a, b, c in zip(average, first, second, third)), 1e-7)
        self.assertNotEqual(self.column("average/metrics.csv", "test_loss")[-1],
                            self.column("at-3/metrics.csv", "test_loss")[-1])

    def test_the_first_weights_have_the_deviation(self):
        usual, wide = self.weights("a", "steps=0"), self.weights("b", "steps=0", "deviation=0.1")
        self.assertLess(max(abs(5 * a - b) for a, b in zip(usual, wide)), 1e-7)

    def test_early_refreshes_add_to_the_usual_ones(self):
        self.weights("run", "steps=13", "early_steps=7", "early_refresh=3")
        self.assertEqual(len(self.rows("run/schedule.csv")), len([0, 3, 4, 6, 8, 12]))

    def test_what_would_void_the_bound_is_refused(self):
        for settings, words in (
                ("batches=poisson", "needs a bound"),
                ("batches=poisson bound=theorem-1 noise=iso stop_at_bound=on", "a fixed last step"),
                ("noise=kronecker trace=root", "covariance or replay, not root"),
                ("noise=kronecker trace=hessian", "covariance or replay, not hessian")):
            with self.subTest(settings):
                self.assert_refused("train small.ini --out run --set "
                                    + " --set ".join(settings.split()), words)


if __name__ == "__main__":
    unittest.main()
