"""What a run's folder records beside its metrics."""
import json
import platform
import re
from pathlib import Path

from harness import LabTest

TRAIN = "train small.ini --out run"
SPECTRA = (" --set spectrum_every=4 --set spectrum_means=8 --set spectrum_group=2"
           " --set spectrum_index=6 --set exact_spectrum=on")


class Records(LabTest):
    def test_a_run_names_its_processor(self):
        self.lab(TRAIN)
        models = re.findall(r"(?m)^model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        self.assertEqual(self.summary("run")["versions"]["processor"],
                         (models or [platform.machine()])[0])

    def test_eigenvalues_are_those_that_the_last_spectra_summarise(self):
        self.lab(TRAIN + SPECTRA)
        summaries = [row for row in self.rows("run/spectra.csv") if row["step"] == "8"]
        rows = self.rows("run/eigenvalues.csv")
        self.assertEqual([(row["step"], row["means"], int(row["index"])) for row in rows],
                         [("8", str(n), i + 1) for n in (8, 16) for i in range(n)])
        for summary in summaries:
            values = [float(row["value"]) for row in rows if row["means"] == summary["means"]]
            expected = {"first": values[0], "indexed": values[5], "trace": sum(values)}
            for column, value in expected.items():
                self.assertAlmostEqual(value / float(summary[column]), 1, places=4)

    def test_eigenvalues_outlast_a_kill_after_the_last_checkpoint(self):
        self.lab(TRAIN + SPECTRA)
        whole = self.contents("run")
        self.write("run/run.json", json.dumps({**self.summary("run"), "status": "unfinished"}))
        self.lab(TRAIN + SPECTRA)
        self.assertEqual(self.contents("run"), whole)
