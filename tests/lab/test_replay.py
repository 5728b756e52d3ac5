"""Short runs must give the metrics that aniso 1.0.0 gave, which replay.csv holds.

The network's paths and the BLAS kernels round differently, by under a hundredth of the tolerance.
Other draws or batches move the metrics by far more.
"""
import csv
from pathlib import Path

from harness import SMALL, LabTest

STORED = Path(__file__).with_name("replay.csv")
TOLERANCE = 1e-5
# The noise is strong, so that it moves the losses of a network that has barely started.
PRESET = "[run]\n" + SMALL + """
scale = 300
[run sgd]
noise = none
eta = 0.5
random_labels = 4
[run iso]
noise = iso
[run iso-h]
noise = iso
trace = hessian
scale = 1
[run iso-replay]
noise = iso
trace = replay
[run ec]
noise = ec
noise_every = 3
[run srec]
noise = srec
[run srec-root]
noise = srec
trace = root
[run srec-floor]
noise = srec
floor = true
bound = theorem-1
[run fixed-prior]
noise = fixed-prior
bound = proposition-1
"""


class Replay(LabTest):
    def test_every_kind_of_run_gives_its_stored_metrics(self):
        self.write("p.ini", PRESET)
        self.lab("run --preset p.ini --set steps=10 --set evaluate_every=10 --out runs")
        with open(STORED, newline="") as file:
            stored = {row.pop("run"): row for row in csv.DictReader(file)}
        self.assertEqual(set(stored), {path.name for path in (self.folder / "runs").iterdir()})
        for run, expected in stored.items():
            last = self.rows(f"runs/{run}/metrics.csv")[-1]
            for column, value in expected.items():
                with self.subTest(run=run, column=column):
                    self.assertAlmostEqual(float(last[column]), float(value),
                                           delta=TOLERANCE * float(value))
