"""Training a preset and drawing it."""
import os
import xml.etree.ElementTree as xml

from harness import SMALL, LabTest

SPECTRA = "spectrum_means = 8\nspectrum_group = 2\nspectrum_index = 6\n"


class Figures(LabTest):
    def texts(self, name):
        """All the text that an SVG shows."""
        return ["".join(node.itertext()).strip() for node in xml.parse(self.folder / name).iter()
                if node.tag.endswith("}text")]

    def test_divergence_is_recorded_and_plotted(self):
        self.write("p.ini", f"[run]\n{SMALL}[run iso-h]\nnoise = iso\nscale = 1e60\n")
        self.lab("figures --preset p.ini --out out")
        summary = self.summary("out/runs/iso-h-1")
        self.assertEqual(summary["status"], "diverged")
        self.assertIn(f"Iso (diverged at step {summary['step']})", self.texts("out/fig2.svg"))
        self.assertIn("diverged", [row["mark"] for row in self.rows("out/fig2.csv")])
        self.assertEqual((self.folder / "out/fig2.png").read_bytes()[:4], b"\x89PNG")
        self.lab("run --preset p.ini --out out/runs")
        self.assertIn("already finished", self.notes)

    def test_names_and_paths_reach_gnuplot_as_text(self):
        names = ["it's `touch hit` \"x\"", "'; system('touch hit') @a \\", "=100%d <b>&_{x^2} é",
                 "-1''2 \\n"]
        self.write("`touch hit`'.ini", f"[run]\n{SMALL}" + "".join(f"[run {n}]\n" for n in names))
        out = "o'`touch hit`\"$(touch hit)"
        self.lab("figures --preset", "`touch hit`'.ini", "--out", out)
        self.assertEqual(list(self.folder.rglob("hit")), [])
        texts = self.texts(f"{out}/fig7.svg")
        self.assertLessEqual(set(names), set(texts))
        self.assertTrue(any(text.startswith("Preset `touch hit`'.ini") for text in texts))
        self.assertEqual({row["series"] for row in self.rows(f"{out}/fig7.csv")},
                         {*names[:2], *("'" + name for name in names[2:])})

    def test_a_curve_is_the_mean_and_95_percent_interval_of_its_seeds(self):
        self.replace_gnuplot()
        self.write("p.ini", f"[run]\n{SMALL}[run srec]\nseeds = 2\n")
        self.lab("figures --preset p.ini --runs runs --out out")
        ends = [self.rows(f"runs/srec-{seed}/metrics.csv")[-1] for seed in (1, 2)]
        gaps = sorted(float(row["test_loss"]) - float(row["train_loss"]) for row in ends)
        point = [row for row in self.rows("out/fig1.csv") if row["panel"] == "Loss gap"][-1]
        self.assertEqual((point["series"], point["x"], point["seeds"]), ("SREC", "8", "2"))
        mean, margin = sum(gaps) / 2, 12.706 * (gaps[1] - gaps[0]) / 2
        for column, expected in (("low", mean - margin), ("y", mean), ("high", mean + margin)):
            self.assertAlmostEqual(float(point[column]) / expected, 1, places=5)

    def test_figure_4_overlays_its_estimators_and_draws_their_spectra(self):
        self.replace_gnuplot()
        self.write("p.ini", f"[run]\n{SMALL}{SPECTRA}noise = none\nspectrum_every = 4\n"
                            "[run sgd]\nspectrum_roundoff = on\nexact_spectrum = on\n"
                            "[run early]\nsteps = 4\nexact_spectrum = on\n[run other]\n")
        self.lab("figures --preset p.ini --out out")
        exact = "16 per-example gradients, float64"
        expected = {("SGD, 6 means of 2 gradients, float64", "round-off"), (f"SGD, {exact}", ""),
                    ("SGD, 8 means of 2 gradients, float64", ""),
                    ("other, 8 means of 2 gradients, float64", "")}
        if self.summary("out/runs/sgd-1")["versions"]["backend"] == "openblas":
            expected.add(("SGD, 6 means of 2 gradients, float32", "round-off"))
        ratios = self.rows("out/fig4.csv")
        self.assertEqual({(row["series"], row["mark"]) for row in ratios}, expected)
        self.assertEqual([row["x"] for row in ratios if exact in row["series"]], ["4", "8"])

        stored = {row["index"]: abs(float(row["value"]))
                  for row in self.rows("out/runs/sgd-1/eigenvalues.csv") if row["means"] == "16"}
        drawn = [row for row in self.rows("out/fig4-extra.csv")
                 if (row["panel"], row["series"]) == ("Run sgd, step 8", exact)]
        self.assertEqual([float(row["y"]) for row in drawn], [stored[row["x"]] for row in drawn])
        self.assertEqual([(row["x"], row["mark"]) for row in (drawn[0], *drawn[-2:])],
                         [("1", ""), ("15", ""), ("16", "round-off")])

    def test_a_figure_has_one_legend_and_three_formats(self):
        self.write("p.ini", f"[run]\n{SMALL}[run srec-1x]\n[run srec-5x]\n")
        self.lab("figures --preset p.ini --out out")
        self.assertEqual(len({row["panel"] for row in self.rows("out/fig3.csv")}), 4)
        self.assertEqual(self.texts("out/fig3.svg").count("SREC"), 1)
        self.assertEqual(self.contents("out")["fig3.pdf"][:5], b"%PDF-")

    def test_a_figure_of_other_runs_is_kept_and_mentioned(self):
        self.replace_gnuplot()
        self.write("p.ini", f"[run]\n{SMALL}[run srec]\n")
        self.write("out/fig4.png", "earlier")
        self.lab("figures --preset p.ini --out out")
        self.assertEqual(self.notes.count("is from other runs"), 1)
        self.assertEqual(self.contents("out")["fig4.png"], b"earlier")

    def test_a_name_that_is_not_utf_8_is_refused_before_training(self):
        self.write("p.ini", f"[run]\n{SMALL}[run a]\n[run größe]\n".encode("latin-1"))
        odd = self.write(os.fsdecode(b"\xf6.ini"), f"[run]\n{SMALL}[run a]\n").name
        for command in "figures", "report":
            line = f"{command} --runs runs --out out --preset"
            self.assert_refused(f"{line} p.ini", "p.ini: the name of run 1 is not UTF-8")
            self.assert_refused(f"{line} {odd}", "file name is not UTF-8")
        self.assertFalse((self.folder / "runs").exists())
        self.assertEqual(len(self.lab("list --preset p.ini").splitlines()), 2)

    def test_without_gnuplot_nothing_is_trained(self):
        self.environment["PATH"] = str(self.folder)
        self.assert_refused("figures --preset smoke --out out", "apt-get install gnuplot-nox")
        self.assertFalse((self.folder / "out").exists())

    def test_without_a_folder_for_the_figures_nothing_is_trained(self):
        self.write("p.ini", f"[run]\n{SMALL}[run srec]\n")
        self.assert_refused("figures --preset p.ini --runs runs --out p.ini/out",
                            "cannot make the folder p.ini/out: Not a directory")
        self.assertFalse((self.folder / "runs").exists())

    def test_a_failed_drawing_keeps_the_earlier_figure(self):
        self.replace_gnuplot("grep -q multiplot || exit 0; echo part; echo 'no font' >&2; exit 1")
        self.write("p.ini", f"[run]\n{SMALL}[run srec]\n")
        self.write("out/fig1.svg", "earlier")
        self.assert_refused("figures --preset p.ini --runs runs --out out", "failed: no font")
        self.assertEqual(self.contents("out")["fig1.svg"], b"earlier")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), [".lock", "fig1.csv", "fig1.svg"])
