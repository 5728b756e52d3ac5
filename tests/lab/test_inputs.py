"""Configurations, data folders and flags: what is accepted, and what a refusal says."""
import gzip
import math
import os
import resource
import unittest
from pathlib import Path

from harness import PARAMETERS, SMALL, LabTest, idx, read_floats

COMMANDS = ("train", "figures", "gradients", "list", "run", "merge", "report")
MANUAL = Path(__file__).parents[2] / "man/aniso-lab.1"


class Configurations(LabTest):
    def test_files_as_people_save_them_give_the_clean_files_settings(self):
        clean = f"[run]\n{SMALL}noise = ec\nfloor = true\neta = 0.05\n".replace("= 8", "= 0", 1)
        forms = {
            "clean": clean,
            "windows": ("\ufeff" + clean.replace("\n", "\r\n")).encode(),
            "utf-16": clean.encode("utf-16"),
            "indented": clean.replace("\n", "\n\t  "),
            "comments": "; a run\n" + clean.replace("\n", "  # why\n\n") + "#" * 500,
            "colons": clean.replace(" = ", ": ").rstrip(),
            "quotes": clean.replace("= ec", '= "EC"').replace("true", "'Yes'"),
            "capitals": clean.replace("[run]", "[Run]").replace("noise", "NOISE"),
            "copied": clean.replace(" ", "\u00a0"),
            "latin-1": ("# größe\n" + clean).encode("latin-1"),
            "spaced": clean.replace("[run]", " [ run ] ; one"),
            "exponent": clean.replace("0.05", "5e-2") + "format = 1"}
        for name, text in forms.items():
            with self.subTest(name):
                self.write("run.ini", text)
                self.lab(f"train run.ini --out {name}")
                self.assertEqual(self.summary(name), self.summary("clean"))
        settings = self.summary("clean")["settings"]
        self.assertEqual([settings[key] for key in ("noise", "floor", "eta")], ["ec", True, 0.05])

    def test_a_fault_names_its_line(self):
        for text, words in (
                ("[run]\n\nstesp = 5", "ini: line 3: unknown key 'stesp'; did you mean 'steps'"),
                ("[run]\nnoise = sreck", "did you mean 'srec'"),
                ("[rnu]", "did you mean 'run'"),
                ("steps = 5", "needs a [run] line above it"),
                ("", "has no [run] section"),
                ("[run]\n[run]", "[run] is given twice"),
                ("[run]\nseed = 1\nSeed = 2", "line 3: seed is given twice"),
                ("[run]\nsteps\nstesp = 1", "line 2: not of the form key = value"),
                ("[run", "does not end with ]"),
                ("[run]\nsteps = 20,000", "must be a whole number"),
                ("[run]\nbatch = 0", "must be 'all' or a whole number from 1"),
                ("[run]\neta = 0,07", "positive number, such as 0.07"),
                ("[run]\nformat = 2", "reads format 1"),
                ("[run]\nseed = " + "0" * 200, "longer than")):
            with self.subTest(text):
                self.write("run.ini", text)
                self.assert_refused("train run.ini --out run", words)
        self.assertFalse((self.folder / "run").exists())

    def test_settings_that_contradict_each_other_are_refused(self):
        for settings, words in (
                ("batch=17", "batch is 17, more than train_examples (16)"),
                ("means=9", "means × group is 18"),
                ("noise=none trace=root", "needs noise"),
                ("floor=on rank=all", "a floor needs rank below"),
                ("prior_scale=0.5", "prior_scale of at least 1"),
                ("exact_spectrum=on", "a spectrum has 16 eigenvalues"),
                ("stop_at_bound=on", "needs a bound"),
                ("bound=theorem-1", "full-rank noise"),
                ("bound=theorem-1 noise=iso random_labels=1", "holds neither"),
                ("bound=theorem-1 noise=iso", "divisible by 10"),
                ("train_examples=49", "needs 49 training images, but the data has 48"),
                ("test_examples=9", "has 8 test images")):
            with self.subTest(settings):
                flags = " ".join(f"--set {setting}" for setting in settings.split())
                self.assert_refused(f"train small.ini {flags} --out run", words)

    def test_own_runs_start_from_the_included_presets_shared_keys(self):
        self.write("p.ini", "[preset]\ninclude = smoke\n[run]\neta = 0.01\n[run own]\n")
        index = self.lab("list --preset p.ini --set Seeds=1").splitlines()[-1].split()[0]
        small = [f"--set={line.replace(' ', '').capitalize()}" for line in SMALL.splitlines()
                 if line.split()[0] != "steps"] + ["--set=spectrum_every=0"]
        self.lab(f"run --preset p.ini --index {index} --out runs", *small)
        settings = self.summary("runs/own-1")["settings"]
        self.assertEqual((settings["steps"], settings["eta"], settings["rank"]), (200, 0.01, 3))

    def test_a_run_may_have_no_keys_and_a_long_name(self):
        names = ["a" * 126 + last for last in "bc"] + ["x] = y"]
        self.write("p.ini", "".join(f"[run {name}]\n" for name in names))
        self.assertEqual(self.lab("list --preset p.ini"),
                         "".join(f"{i}\t{name}-1\n" for i, name in enumerate(names)))

    def test_faults_of_a_preset(self):
        for text, words in (
                ("[run]\nsteps = 1", "no [run NAME] section"),
                ("[run a]\n[Run a]", "run 'a' is given twice"),
                ("[run ../a]", "no slash or leading dot"),
                ("[run a]\n[run]", "must come before"),
                ("[run a]\nseeds = 0", "from 1 to 1000"),
                ("[run a]\nseed = 9223372036854775807\nseeds = 2", "last seed"),
                ("[run a]\nbatch = 10001", "run a: batch is 10001"),
                ("[preset]\ninclude = papre", "did you mean 'paper'"),
                ("[preset]\ninclde = paper", "did you mean 'include'"),
                ("[run]\n[preset]\ninclude = paper", "include must come before"),
                ("[run a]\n[preset]\ninclude = paper", "include must come before"),
                ("[run a]\nseds = 3", "did you mean 'seeds'"),
                ("[run a]\nseed = x", "seed is 'x'"),
                ("[presets]", "did you mean 'preset'")):
            with self.subTest(text):
                self.write("p.ini", text)
                self.assert_refused("list --preset p.ini", words)


class Usage(LabTest):
    def test_every_command_has_help_with_an_example(self):
        self.assertRegex(self.lab("--version"), r"aniso-lab \d+\.\d+\.\d+")
        for command in COMMANDS:
            self.assertRegex(self.lab(f"{command} --help"), rf"(?s)xample.*aniso-lab {command} ")

    def test_wrong_usage_suggests_the_right_word(self):
        for line, words in (("train small.ini --out r --set sed=1", "did you mean 'seed'"),
                            ("train small.ini --out r --set seed", "takes key=value"),
                            ("train small.ini --otu r", "--out"),
                            ("figures --preset quik --out r", "did you mean 'quick'"),
                            ("figures --preset quick --out r --jobs 0", "--jobs"),
                            ("list --preset quick --set rnak=2", "did you mean 'rank'")):
            self.assert_refused(line, words, status=2)

    def test_the_manual_page_lists_every_key(self):
        self.lab("train small.ini --set steps=0 --out run")
        for key in self.summary("run")["settings"]:
            self.assertRegex(MANUAL.read_text(), rf"(?m)^\.BR? {key}\b")

    @unittest.skipIf(os.environ.get("ANISO_VARIANT") == "sanitize", "ASan needs the address space")
    def test_a_job_that_cannot_fit_is_refused_before_it_starts(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        self.lab("train small.ini --threads 32 --out fits", preexec_fn=limit)
        self.assertIn("leaves room for 2 threads", self.notes)
        self.assertEqual(self.summary("fits")["versions"]["threads"], 2)
        self.assert_refused("train small.ini --set steps=100000000 --set evaluate_every=1 --out r",
                            "of memory, but the process's limit", preexec_fn=limit)
        self.assertFalse((self.folder / "r").exists())


class Data(LabTest):
    def test_missing_data_says_how_to_get_it(self):
        self.assert_refused("train small.ini --data none --out run", "none has no train-images")
        for advice in ("apt-get install dataset-fashion-mnist", "--data", "ANISO_DATA"):
            self.assertIn(advice, self.notes)

    def test_compressed_and_renamed_files_are_the_same_data(self):
        for name, data in self.contents("data").items():
            self.write(f"packed/data/{name.replace('-idx', '.idx')}.gz", gzip.compress(data))
        self.lab("train small.ini --out plain")
        self.lab("train small.ini --data packed/data/ --out run")
        self.assertEqual(self.contents("run"), self.contents("plain"))

    def test_data_of_another_kind_is_refused(self):
        for name, content, words in (
                ("labels-idx1", idx((8,), [10] * 8), "label 1 of t10k is 10"),
                ("labels-idx1", idx((7,), [0] * 7), "8 images but 7 labels"),
                ("images-idx3", idx((8, 2, 2), [0] * 32), "does not hold 28×28 images")):
            self.write(f"data/t10k-{name}-ubyte", content)
            self.assert_refused("train small.ini --out run", words)

    @unittest.skipIf(os.environ.get("ANISO_VARIANT"), "too slow without optimisation")
    def test_srec_learns_fashion_mnist(self):
        del self.environment["ANISO_DATA"]
        self.write("real.ini", "[run]\nsteps = 1200\nbatch = 20\nmeans = 20\ntest_examples = 1000\n"
                               "train_examples = 2000\nevaluate_every = 1200\n")
        self.lab("train real.ini --out run")
        first, last = self.rows("run/metrics.csv")
        self.assertAlmostEqual(float(first["train_loss"]), math.log(10), delta=0.01)
        self.assertLess(float(last["test_error"]), 0.5)


class Gradients(LabTest):
    def test_at_zero_weights_only_the_last_bias_has_a_gradient(self):
        self.write("zero.csv", "0\n" * PARAMETERS)
        self.lab("gradients --parameters zero.csv --count 3 --out G.npy")
        cells = read_floats(self.folder / "G.npy")
        self.assertEqual(len(cells), 3 * PARAMETERS)
        for label in range(3):
            row = cells[label * PARAMETERS:(label + 1) * PARAMETERS]
            self.assertFalse(any(row[:-10]))
            for c, cell in enumerate(row[-10:]):
                self.assertAlmostEqual(cell, 0.1 - (c == label), places=6)

    def test_a_full_batch_step_follows_their_mean(self):
        line = "train small.ini --set noise=none --set batch=all"
        self.lab(f"{line} --set steps=0 --out before")
        self.lab(f"{line} --set steps=1 --out after")
        self.lab("gradients --parameters before/parameters.npy --count 16 --out G.npy")
        before, after, cells = (read_floats(self.folder / name) for name in
                                ("before/parameters.npy", "after/parameters.npy", "G.npy"))
        worst = max(abs(before[i] - 0.07 * sum(cells[i::PARAMETERS]) / 16 - after[i])
                    for i in range(PARAMETERS))
        self.assertLess(worst, 1e-8)

    def test_the_count_tells_a_first_parameter_of_0_from_a_header(self):
        self.write("W.csv", "0\n" + "0.015625\n" * (PARAMETERS - 1))
        self.lab("gradients --parameters W.csv --count 1 --out G.npy")
        self.write("W.csv", "0\n" + "0.015625\n" * PARAMETERS)
        self.assert_refused("gradients --parameters W.csv --count 1 --out G.npy", "is 11331×1")

    def test_no_input_is_overwritten(self):
        self.write("W.csv", "0\n" * PARAMETERS)
        (self.folder / "link.npy").symlink_to("W.csv")
        before = self.contents(".")
        for out in "W.csv", "link.npy", "data/t10k-labels-idx1-ubyte":
            self.assert_refused(f"gradients --parameters W.csv --count 1 --out {out}",
                                f"{out} is also an input")
        self.assertEqual(self.contents("."), before)

    def test_refusals_leave_no_file(self):
        for cell, length, count, words in (("0", 5, 1, "flat vector of 11330"),
                                           ("1e39", PARAMETERS, 1, "too large for float32"),
                                           ("1e30", PARAMETERS, 1, "overflows"),
                                           ("0", PARAMETERS, 49, "has 48 training images")):
            self.write("W.csv", f"{cell}\n" * length)
            self.assert_refused(f"gradients --parameters W.csv --count {count} --out G.npy", words)
            self.assertFalse((self.folder / "G.npy").exists())
