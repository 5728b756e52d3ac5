"""The report and its verdicts, from made-up metrics written in stored format 1."""
import json

from harness import SMALL, LabTest, idx, write_data

METRICS = ("format,step,train_loss,train_error,test_loss,test_error,gradient_trace,noise_trace,"
           "realised_trace,top_share,kl,kl_error\n")
SPECTRA = "format,step,means,group,bits,rank,first,indexed,trace,root_trace,leading_share\n"
VERSIONS = {"aniso": "1.0.0", "backend": "openblas", "compiler": "12", "network": "avx2",
            "threads": 1}
STEPS = range(0, 20001, 2500)
BETTER = "Figure 1: SREC generalises better than Iso"
DIFFERS = "Figure 2: Iso (H) and EC train differently"
ALIKE = "Figure 1: SGD, Iso and SREC train alike"


def at(value, step):
    return value(step) if callable(value) else value


class ReportTest(LabTest):
    def setUp(self):
        super().setUp()
        self.preset = {}

    def store(self, name, gaps, loss=0.2, error=0.05, ratio=None, diverged=(), **settings):
        """A run for each of `gaps`. They and `loss` are constants or functions of the step, and
        `loss` may be a list with one for each seed."""
        settings.setdefault("noise", {"sgd": "none"}.get(name, name.split("-")[0]))
        if ratio and not settings.get("exact_spectrum"):
            settings["spectrum_every"] = 10000
        self.preset[name] = f"[run {name}]\nseeds = {len(gaps)}\n" + "".join(
            f"{key} = {value}\n" for key, value in settings.items())
        for seed, gap in enumerate(gaps, 1):
            steps = STEPS[:2] if seed in diverged else STEPS
            own = loss[seed - 1] if isinstance(loss, list) else loss
            rows = [f"1,{step},{at(own, step)},{error},{at(own, step) + at(gap, step)},"
                    f"{error + 0.1},90,0.02,0.02,0.1,{step / 2500},{step / 1e6}\n"
                    for step in steps]
            self.write(f"runs/{name}-{seed}/metrics.csv", METRICS + "".join(rows))
            self.write(f"runs/{name}-{seed}/run.json", json.dumps({
                "format": 1, "status": "diverged" if seed in diverged else "finished",
                "step": steps[-1], "settings": {**settings, "seed": seed}, "data_checksum": 7,
                "versions": VERSIONS}))
            if ratio:
                source = "10000,1" if settings.get("exact_spectrum") else "1000,10"
                self.write(f"runs/{name}-{seed}/spectra.csv", SPECTRA + "".join(
                    f"1,{step},{source},64,999,{ratio if step else 1},1,129,274,0.95\n"
                    for step in (0, 10000, 20000)[2 * (source == "10000,1"):]))

    def report(self):
        """The report's tables: for each first cell, the rows that start with it."""
        self.write("p.ini", "".join(self.preset.values()))
        self.lab("report --preset p.ini --runs runs --out out")
        self.page = (self.folder / "out/reproduction.md").read_text()
        tables = {}
        for line in self.page.splitlines():
            if line.startswith("| "):
                first, *rest = line[2:-2].split(" | ")
                tables.setdefault(first, []).append(rest)
        return tables

    def verdict(self, claim):
        """Our figure, its seeds and the verdict."""
        ours, seeds, verdict = self.report()[claim][0][-3:]
        return ours, int(seeds), verdict.strip("*")


class Verdicts(ReportTest):
    def setUp(self):
        super().setUp()
        self.replace_gnuplot()

    def test_the_whole_interval_must_agree_and_then_the_mean(self):
        self.store("srec", [0.3, 0.4, 0.5])
        # Paired differences with deviation 0.1 give a margin of 4.303 × 0.1 / √3.
        for gaps, expected in (([0.5, 0.7, 0.9], ("0.300 ± 0.248", 3, "reproduced")),
                               ([0.4, 0.6, 0.8], ("0.200 ± 0.248", 3, "partly")),
                               ([0.1, 0.3, 0.5], ("-0.100 ± 0.248", 3, "not reproduced")),
                               ([9.3], ("9.00", 1, "partly"))):
            self.store("iso", gaps)
            self.assertEqual(self.verdict(BETTER), expected)
        self.assertEqual(self.verdict(ALIKE), ("–", 0, "no data"))

    def test_final_values_take_the_last_quarter_and_the_papers_range_the_second_half(self):
        def gap(step):
            return 9 if step <= 10000 else 0.1 if step <= 15000 else 0.2
        for name in ("sgd", "iso", "srec"):
            self.store(name, [gap, gap])
        self.assertEqual(self.verdict("Figure 1: the size of the gap"),
                         ("0.150 ± 0.000", 2, "reproduced"))
        self.assertEqual(self.report()["sgd"][0][:3], ["2", "0.200 ± 0.000", "0.200 ± 0.000"])

    def test_a_tiny_mean_is_written_to_the_precision_of_its_interval(self):
        for gaps, expected in (([-0.01, 0.011], "0.0005 ± 0.1334"),
                               ([0.0005, 0.00052], "5.10e-04 ± 1.3e-04"),
                               ([0.0005, 0.0005], "5.00e-04 ± 0")):
            self.store("sgd", gaps)
            self.assertEqual(self.report()["sgd"][0][2], expected)

    def test_a_spread_is_the_range_over_its_midpoint(self):
        self.store("sgd", [0.5, 0.5], loss=0.19)
        self.store("iso", [0.9, 0.9], loss=0.2)
        for loss, expected in ((0.2, ("0.051 ± 0.000", 2, "reproduced")),
                               (0.23, ("0.190 ± 0.000", 2, "partly")),
                               (0.38, ("0.667 ± 0.000", 2, "not reproduced"))):
            self.store("srec", [0.4, 0.4], loss=loss)
            self.assertEqual(self.verdict(ALIKE), expected)
        self.assertEqual(self.verdict("Figure 1: SREC follows SGD more closely than Iso"),
                         ("0.300 ± 0.000", 2, "reproduced"))

    def test_divergence_counts_against_training_alike(self):
        self.store("iso-5x", [0.9] * 3, diverged=[1])
        self.store("srec-5x", [0.4] * 3)
        self.store("ec", [0.4] * 2)
        self.store("iso-h", [0.4] * 2, diverged=[1], trace="hessian")
        self.assertEqual(self.verdict("Figure 3, 5×: Iso and SREC train alike")[1:],
                         (3, "not reproduced"))
        self.assertEqual(self.verdict("Figure 3, 5×: SREC generalises better than Iso")[1], 2)
        self.assertEqual(self.verdict(DIFFERS), ("0.475 ± 6.035", 2, "partly"))
        self.assertEqual(self.report()["iso-5x"][0][0], "3, 1 diverged")

    def test_a_training_loss_is_matched_when_first_reached_and_whenever_met(self):
        def loss(step):
            return {0: 2.3, 2500: 0.6, 5000: 0.2}.get(step, 0.3)
        self.store("srec", [0.1] * 2, loss=loss)
        self.store("iso", [lambda step: step / 10000] * 2, loss=loss)
        first, whenever = self.report()["iso − srec"]
        # The loss passes 0.5, 0.4, 0.3 and 0.2 in even strides, as Iso's gap goes from 0.25 to 0.5.
        for cell, expected in zip(first[:4], (0.2125, 0.275, 0.3375, 0.4), strict=True):
            self.assertAlmostEqual(float(cell.split()[0]), expected, delta=0.001)
        self.assertEqual([first[4], *whenever[:2]], ["– (0)"] * 3)
        self.assertAlmostEqual(float(whenever[2].split()[0]), 1.275, delta=0.01)

    def test_a_diverged_run_has_no_matched_loss_and_no_ratio(self):
        self.store("iso", [0.9] * 3, loss=lambda step: 0.2 if step else 2.3, ratio=1e7,
                   diverged=[2])
        first, whenever = (row for row in self.report()["iso"] if row[0].endswith(")"))
        self.assertEqual([first[3], whenever[3]], ["0.900 ± 0.000 (2)"] * 2)
        self.assertEqual(self.verdict("Figure 4: λ₁/λ₅₀₀ along Iso")[1], 2)

    def test_the_eigenvalue_ratio_is_judged_by_its_order_of_magnitude(self):
        for ratio, ours, verdict in ((1e7, "7.00", "reproduced"), (2e5, "5.30", "partly"),
                                     (1e3, "3.00", "not reproduced")):
            self.store("sgd", [0.5, 0.5], ratio=ratio)
            self.assertEqual(self.verdict("Figure 4: λ₁/λ₅₀₀ along SGD"),
                             (f"{ours} ± 0.00", 2, verdict))

    def test_no_claim_rests_on_a_network_at_chance(self):
        self.store("srec", [0.3] * 2)
        self.store("sgd", [0.3] * 2, error=0.8, ratio=1e7)
        self.store("iso-tenth", [0.15] * 2, error=0.8, noise_every=10)
        for error, examples, expected in ((0.61, 10000, "reproduced"), (0.63, 10000, "at chance"),
                                          (0.5, 8, "at chance")):
            self.store("iso", [0.9] * 2, error=error, test_examples=examples)
            self.assertEqual(self.verdict(BETTER)[2], expected)
        tables = self.report()
        for row in ALIKE, "Figure 4: Σ is highly anisotropic", "iso-tenth":
            self.assertEqual(tables[row][0][-1], "**at chance**")

    def test_iso_h_may_differ_either_way_but_must_learn(self):
        self.store("ec", [0.1] * 2, error=0.1)
        for error, diverged, expected in ((0.15, (), "reproduced"), (0.05, (), "reproduced"),
                                          (0.09, (), "partly"), (0.85, (), "at chance"),
                                          (0.15, (1, 2), "at chance")):
            self.store("iso-h", [0.1] * 2, error=error, diverged=diverged, trace="hessian")
            self.assertEqual(self.verdict(DIFFERS)[2], expected)

    def test_a_method_trains_like_itself(self):
        # Each seed of the claim meets the losses 0.18, 0.2 and 0.22, as each run's own seeds do.
        losses = [0.18, 0.2, 0.22]
        for turn, name in enumerate(("sgd", "iso", "srec")):
            self.store(name, [0.5] * 3, loss=losses[turn:] + losses[:turn])
        self.assertEqual(self.report()["sgd, iso, srec"][0][1:], ["0.200", "partly", "reproduced"])
        self.assertAlmostEqual(float(self.verdict(ALIKE)[0].split()[0]), 0)

    def test_a_reading_is_judged_on_its_own_runs_beside_the_first_verdict(self):
        self.store("iso", [0.9] * 2)
        self.store("srec", [0.3] * 2)
        self.store("srec-floor", [1.0] * 2, floor=True)
        for name, noise in ("sgd-200", "none"), ("iso-zhu", "iso"), ("srec-zhu", "srec"):
            self.store(name, [0.9], noise=noise)
        tables = self.report()
        self.assertEqual(tables["B"][1][2:],
                         ["-0.100 ± 0.000", "2", "**not reproduced**", "reproduced"])
        self.assertEqual(tables["A"][4][1:], ["their mean error gap, second half", "0.100", "1",
                                              "**partly**", "no data"])

    def test_guessing_the_commonest_label_of_other_data_is_chance(self):
        write_data(self.folder / "my_*set*")
        self.write("my_*set*/train-labels-idx1-ubyte", idx((48,), [3] * 48))
        self.write("my_*set*/t10k-labels-idx1-ubyte", idx((8,), [3] * 7 + [4]))
        self.preset["all"] = f"[run]\n{SMALL}[run srec]\n[run iso]\nnoise = iso\n"
        self.write("p.ini", self.preset["all"])
        self.lab("run --preset p.ini --data my_*set* --out trained")
        self.lab("merge trained --preset p.ini --out runs")
        self.assertEqual(self.column("runs/iso-1/metrics.csv", "test_error")[-1], 0.125)
        self.assertEqual(self.verdict(BETTER)[2], "at chance")
        self.assertIn(r"16 training and 8 test images of the data in the folder my\_\*set\* (",
                      self.page)
        self.assertNotIn("Fashion", self.page)

    def test_data_that_a_record_does_not_name_is_known_by_its_checksum(self):
        self.store("iso", [0.9], train_examples=20000)
        self.store("srec", [0.9])
        self.report()
        self.assertIn("10000 to 20000 training and 10000 test images of the data (checksum 7)",
                      self.page)

    def test_findings_come_only_from_the_folder_of_runs(self):
        self.store("iso", [0.9])
        self.write("runs/findings.md", "## Mine\n@claims\n")
        self.write("runs/summary.md", "- It holds.\n")
        self.report()
        self.assertEqual(self.page.splitlines()[2], "- It holds.")
        self.assertIn("\n\n## Mine\n@claims\n\n## Other readings", self.page)
        self.write("runs/findings.md", b"\xf6")
        self.assert_refused("report --preset p.ini --runs runs --out out", "is not UTF-8")

    def test_the_papers_range_is_drawn_over_its_own_steps_only(self):
        self.replace_gnuplot("cat")
        self.store("iso", [0.9])
        self.report()
        script = (self.folder / "out/reproduction/fig1.svg").read_text()
        self.assertIn("$guide << END\n10000\n20000\nEND\n", script)
        self.store("iso", [0.9], diverged=[1])
        self.report()
        self.assertNotIn("$guide using", (self.folder / "out/reproduction/fig1.svg").read_text())

    def test_missing_runs_make_the_report_provisional(self):
        self.store("iso", [0.9, 0.9])
        self.report()
        self.assertNotIn("Provisional", self.page)
        (self.folder / "runs/iso-2").rename(self.folder / "elsewhere")
        self.assertEqual(self.report()["iso"][0][0], "1 of 2")
        self.assertIn("**Provisional.** 1 of the 2 runs", self.page)
        self.assert_refused("report --preset p.ini --runs data --out out", "no finished run")

    def test_damaged_or_newer_records_are_refused(self):
        for file, old, new, words in (("run.json", '"format": 1', '"format": 2', "format 2"),
                                      ("run.json", '"step"', '"stop"', "not found: step"),
                                      ("run.json", "{", "[", "run.json"),
                                      ("run.json", ": 7", ": 8", "other data"),
                                      ("metrics.csv", "\n1,0,", "\n2,0,", "columns of format 1"),
                                      ("metrics.csv", "kl_error", "other", "columns of format 1"),
                                      ("metrics.csv", "1,20000", "1,19000", "ends before")):
            with self.subTest(words):
                self.store("iso", [0.9, 0.9])
                self.write("p.ini", self.preset["iso"])
                path = self.folder / "runs/iso-2" / file
                path.write_text(path.read_text().replace(old, new, 1))
                self.assert_refused("report --preset p.ini --runs runs --out out", words)


class WholeReport(ReportTest):
    def test_a_run_that_never_learns_does_not_set_the_scale_of_figure_7(self):
        self.store("srec-rank-20", [0.3, 0.4])
        for loss, cut in ((2.4, True), (2.2, False)):
            self.store("iso", [20, 30], loss=loss)
            self.report()
            figure = (self.folder / "out/reproduction/fig7.svg").read_text()
            self.assertEqual(("never learns" in figure, ">25<" in figure), (cut, not cut))

    def test_every_table_and_figure(self):
        self.store("sgd", [0.5, 0.5], ratio=800)
        self.store("iso", [0.9, 0.9], ratio=900)
        for name in ("srec", "ec", "iso-1x", "srec-1x", "iso-5x", "srec-5x"):
            self.store(name, [0.3, 0.3])
        self.store("iso-replay", [1.1, 1.1], trace="replay")
        self.store("iso-tenth", [0.6, 0.6], noise_every=10)
        self.store("srec-labels", [0.4, 0.4], random_labels=200)
        self.store("srec-rank-20", [0.35, 0.35], rank=20)
        for step in (2000, 10000, 20000):
            self.store(f"exact-{step}", [0.5], ratio=609, noise="none", exact_spectrum=True)
        self.store("iso-a|*b*", [0.9], bound="proposition-1")
        self.store("srec-full", [0.3], bound="theorem-1", floor=True, batch=10000)
        tables = self.report()

        self.assertEqual(tables["iso-replay"][0][-1], "0.800 ± 0.000")
        self.assertEqual(tables["iso − srec"][1], ["– (0)"] * 3 + ["0.600 ± 0.000 (2)", "– (0)"])
        self.assertEqual(tables["srec-rank-20"][0][-1], "0.050 ± 0.000")
        self.assertEqual(tables["iso-tenth"][0][-2:], ["0.300 ± 0.000", "**yes**"])
        self.assertEqual(tables["srec-labels"][0][-2:], ["-0.100 ± 0.000", "**no**"])
        self.assertEqual(tables["20000"][0], ["1", "609", "999", "129", "274", "0.950"])
        self.assertEqual(tables["Figure 4: Σ's energy lies in under 5% of the dimensions"][0][-1],
                         "**reproduced**")
        # The KL is 2 at step 5,000 and 8 at the end, so the bound √(KL/2) is 1 and then 2. Two
        # standard errors there are 0.01, which the KL gains in 25 steps.
        self.assertEqual(tables[r"iso-a\|\*b\*"][0],
                         ["1", "200", "4990 ± 30", "0.150", "20000", "2.000 ± 0.005", "0.100"])
        self.assertNotRegex(self.page, r"(?m)^@")
        for number in *range(1, 8), "1-extra", "2-extra", "3-extra":
            self.assertIn(f"(reproduction/fig{number}.png)", self.page)
            image = self.folder / f"out/reproduction/fig{number}.png"
            self.assertEqual(image.read_bytes()[:4], b"\x89PNG")
